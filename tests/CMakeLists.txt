find_package(GTest REQUIRED)
include(GoogleTest)

# Test code is compiled more often than it is run hot.
add_compile_options(-O0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_library(warploom_systemc_test_main OBJECT support/systemc_main.cpp)
target_link_libraries(warploom_systemc_test_main PUBLIC PkgConfig::SystemC GTest::gmock)

add_library(warploom_kernel_runner STATIC support/kernel_runner.cpp)
target_link_libraries(warploom_kernel_runner PUBLIC warploom_warp)

add_library(warploom_vcd_reader STATIC support/vcd_reader.cpp)
target_include_directories(warploom_vcd_reader PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(warploom_vcd_reader PRIVATE -O1)  # it reads megabytes

pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr>=4.2)
add_library(warploom_lane_bench STATIC support/lane_bench.cpp support/lane_reference.cpp)
target_link_libraries(warploom_lane_bench PUBLIC warploom_isa PkgConfig::MPFR GTest::gtest)
# It moves millions of lanes, and has few assertions to compile.
target_compile_options(warploom_lane_bench PRIVATE -O1)

pkg_check_modules(OSMesa REQUIRED IMPORTED_TARGET osmesa)
add_library(warploom_mesa_renderer STATIC
  support/image_comparison.cpp support/mesa_program.cpp support/mesa_renderer.cpp)
target_link_libraries(warploom_mesa_renderer PUBLIC warploom_scene PRIVATE PkgConfig::OSMesa)
set_source_files_properties(support/image_comparison.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_library(warploom_fat_binaries STATIC support/fat_binaries.cpp)
target_include_directories(warploom_fat_binaries PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(warploom_fat_binaries PRIVATE PkgConfig::Compression)

find_package(Threads REQUIRED)
add_library(warploom_spawn STATIC support/spawn.cpp)
target_include_directories(warploom_spawn PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(warploom_spawn PUBLIC Threads::Threads)

add_library(warploom_command_test STATIC support/command.cpp)
target_include_directories(warploom_command_test PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(warploom_command_test PUBLIC GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(warploom_command_test PUBLIC WARPLOOM_COMMAND="$<TARGET_FILE:warploom>")
add_dependencies(warploom_command_test warploom)

# warploom_cuda_program(<source> [HEADERS...]) makes the target <stem>_program, which compiles it to
# tests/programs/<stem>. Programs load the model as a shared library, so a changed model rebuilds none.
# The caller may set WARPLOOM_CUDA_FLAGS, and WARPLOOM_PROGRAM_PREFIX to go before the stem.
set(WARPLOOM_PROGRAMS ${PROJECT_BINARY_DIR}/tests/programs)
file(MAKE_DIRECTORY ${WARPLOOM_PROGRAMS})
target_compile_definitions(warploom_command_test PUBLIC WARPLOOM_PROGRAMS="${WARPLOOM_PROGRAMS}")
function(warploom_cuda_program source)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET source STEM name)
  string(PREPEND name "${WARPLOOM_PROGRAM_PREFIX}")
  get_target_property(headers warploom_cuda_headers FILES)
  add_custom_command(OUTPUT ${WARPLOOM_PROGRAMS}/${name} VERBATIM
    COMMAND warploom cc ${WARPLOOM_CUDA_FLAGS} -I ${PROJECT_SOURCE_DIR} ${source}
      -o ${WARPLOOM_PROGRAMS}/${name}
    DEPENDS ${source} ${ARGN} ${headers} warploom_compiler)
  add_custom_target(${name}_program ALL DEPENDS ${WARPLOOM_PROGRAMS}/${name})
  add_dependencies(${name}_program warploom)
endfunction()

set(test_seconds 300)
if(WARPLOOM_SANITIZE)
  set(test_seconds 1500)
  add_library(thread_stacks MODULE support/thread_stacks.c)
  set_target_properties(thread_stacks PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(thread_stacks PRIVATE -fno-sanitize=all -Wno-unused-parameter)
  target_link_options(thread_stacks PRIVATE -fno-sanitize=all)
endif()

# warploom_test(<name> [SYSTEMC] SOURCES ... LIBRARIES ...) makes the executable <name>_test.
# SystemC elaborates once per process, so ctest gives every case a process of its own.
function(warploom_test name)
  cmake_parse_arguments(ARG "SYSTEMC" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name}_test PRIVATE ${ARG_LIBRARIES} GTest::gmock
    $<IF:$<BOOL:${ARG_SYSTEMC}>,warploom_systemc_test_main,GTest::gmock_main>)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
    PROPERTIES TIMEOUT ${test_seconds} ENVIRONMENT SC_COPYRIGHT_MESSAGE=DISABLE)
endfunction()

add_subdirectory(bench)
add_subdirectory(timing)
add_subdirectory(silicon)
add_subdirectory(effects)
add_subdirectory(tlm/config)
add_subdirectory(tlm/isa)
add_subdirectory(tlm/base)
add_subdirectory(tlm/memory)
add_subdirectory(tlm/spa)
add_subdirectory(tlm/frontend)
add_subdirectory(tlm/graphics)
add_subdirectory(tlm/component)
add_subdirectory(tlm/policies)
add_subdirectory(rtl/sv)
add_subdirectory(firmware)
add_subdirectory(toolchain)
add_subdirectory(traces)
add_subdirectory(platform)
add_subdirectory(examples)
add_subdirectory(tensor)
add_subdirectory(configurations)
add_subdirectory(fuzz)
add_subdirectory(io)
add_subdirectory(manual)
add_subdirectory(package)
add_subdirectory(rtl/cosim)
