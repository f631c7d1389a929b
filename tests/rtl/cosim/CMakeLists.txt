warploom_test(rtl_sp SYSTEMC
  SOURCES rtl_sp_test.cpp
  LIBRARIES warploom_cosimulation warploom_sm_bench)
target_compile_definitions(rtl_sp_test PRIVATE WARPLOOM_LIBRARIES="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
add_dependencies(rtl_sp_test warploom_prebuilt_rtl)

file(GLOB names CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cu)
list(TRANSFORM names REPLACE "^.*/(.*)\\.cu$" "\"\\1\"")
list(JOIN names "," names)

warploom_test(cosim SOURCES cosim_test.cpp LIBRARIES warploom_command_test)
target_compile_definitions(cosim_test PRIVATE
  WARPLOOM_EXAMPLES=${names}
  WARPLOOM_VARIANTS="${PROJECT_SOURCE_DIR}/examples/variants")
