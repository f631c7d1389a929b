warploom_test(package SOURCES package_test.cpp LIBRARIES warploom_command_test)
add_dependencies(package_test warploom_headers)
target_compile_definitions(package_test PRIVATE
  WARPLOOM_HAS_FIRMWARE=$<BOOL:${WARPLOOM_HAS_FIRMWARE}>
  WARPLOOM_CMAKE="${CMAKE_COMMAND}"
  WARPLOOM_GENERATOR="${CMAKE_GENERATOR}"
  WARPLOOM_CXX="${CMAKE_CXX_COMPILER}"
  WARPLOOM_CXX_FLAGS="${CMAKE_CXX_FLAGS} ${WARPLOOM_SANITIZER_FLAGS}"
  WARPLOOM_BUILD="${PROJECT_BINARY_DIR}"
  WARPLOOM_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")

# Compiled here as well, so that warnings and the linter reach it.
add_library(warploom_embedding_example OBJECT ${PROJECT_SOURCE_DIR}/examples/embedding/two_gpus.cpp)
add_dependencies(warploom_embedding_example warploom_headers)
target_include_directories(warploom_embedding_example PRIVATE ${PROJECT_BINARY_DIR}/include)
target_compile_definitions(warploom_embedding_example PRIVATE IMAGE_FOLDER=".")
target_link_libraries(warploom_embedding_example PRIVATE PkgConfig::SystemC)
