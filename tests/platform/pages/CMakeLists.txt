warploom_cuda_program(profiled.cu)
warploom_test(pages
  SOURCES browser.cpp frame_page_test.cpp run_page_test.cpp sweep_page_test.cpp
  LIBRARIES warploom_command_test warploom_pages)
target_compile_definitions(pages_test PRIVATE WARPLOOM_PAGES_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(pages_test profiled_program)
if(WARPLOOM_HAS_FIRMWARE)
  target_compile_definitions(pages_test PRIVATE
    WARPLOOM_LAUNCH_FIRMWARE="${PROJECT_BINARY_DIR}/firmware/launch.elf")
  add_dependencies(pages_test warploom_ladder)
endif()
