if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The model is linked into the CUDA runtime, a shared library that exports only CUDA's calls.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(WARPLOOM_CCACHE ccache)
if(WARPLOOM_CCACHE)
  set(launcher ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${WARPLOOM_CCACHE})
  set(CMAKE_C_COMPILER_LAUNCHER ${launcher})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${launcher})
endif()

# The sanitizers' library is shared, so that the CUDA runtime can bring it into any program.
set(WARPLOOM_SANITIZER_FLAGS "")
if(WARPLOOM_SANITIZE)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir
    OUTPUT_VARIABLE clang_resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(linking -shared-libasan -Wl,-rpath,${clang_resources}/lib/linux)
  add_link_options(${linking})
  string(JOIN " " WARPLOOM_SANITIZER_FLAGS -fsanitize=address,undefined ${linking})
  foreach(language C CXX)
    string(APPEND CMAKE_${language}_FLAGS " -fsanitize=address,undefined -fno-sanitize-recover=all")
    set(CMAKE_${language}_FLAGS_RELEASE "-O1 -gline-tables-only")
  endforeach()
endif()

# No contraction: lane arithmetic must give the same bits on every host.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off $<$<BOOL:${WARPLOOM_WERROR}>:-Werror>)

# warploom_library(<part> SOURCES ... [PUBLIC ...] [PRIVATE ...]) makes the target warploom_<part>.
function(warploom_library part)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(warploom_${part} STATIC ${ARG_SOURCES})
  target_include_directories(warploom_${part} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(warploom_${part} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()
