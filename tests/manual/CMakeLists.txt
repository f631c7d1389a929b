file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
list(JOIN pages "\",\"" pages)

warploom_test(manual SOURCES manual_test.cpp LIBRARIES warploom_command_test)
add_dependencies(manual_test vector_add_program warploom_ladder)
target_compile_definitions(manual_test PRIVATE
  WARPLOOM_PAGES="${pages}"
  WARPLOOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  WARPLOOM_BUILD="${PROJECT_BINARY_DIR}")
