add_library(warploom_rtl_bench STATIC bench.cpp cases.cpp)
target_link_libraries(warploom_rtl_bench PUBLIC warploom_datapath warploom_lane_bench fmt::fmt)
target_compile_definitions(warploom_rtl_bench PRIVATE
  WARPLOOM_LIBRARY_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
  WARPLOOM_TEST_CACHE="${PROJECT_BINARY_DIR}/tests/cache")
target_compile_options(warploom_rtl_bench PRIVATE -O1)  # It makes and checks millions of cases.
add_dependencies(warploom_rtl_bench warploom_prebuilt_rtl)

warploom_test(rtl_array SOURCES array_test.cpp LIBRARIES warploom_rtl_bench)

warploom_cuda_program(sums.cu)
warploom_test(rtl_mutant SOURCES mutant_test.cpp LIBRARIES warploom_rtl_bench warploom_command_test)
target_compile_definitions(rtl_mutant_test PRIVATE
  WARPLOOM_RTL_SOURCES="${PROJECT_SOURCE_DIR}/rtl/sv")
add_dependencies(rtl_mutant_test sums_program)

add_executable(rtl_soak soak.cpp)
target_link_libraries(rtl_soak PRIVATE warploom_rtl_bench GTest::gtest_main)
