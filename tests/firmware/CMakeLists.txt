warploom_test(driver SOURCES driver_test.cpp manual_test.cpp LIBRARIES warploom_driver)
target_compile_definitions(driver_test PRIVATE
  WARPLOOM_PROGRAMMING_MANUAL="${PROJECT_SOURCE_DIR}/docs/programming.md")

warploom_test(image SOURCES image_test.cpp LIBRARIES warploom_compiler warploom_host)

if(WARPLOOM_HAS_FIRMWARE)
  warploom_test(firmware SOURCES programs_test.cpp LIBRARIES warploom_command_test)
  target_compile_definitions(firmware_test PRIVATE WARPLOOM_LADDER="${PROJECT_BINARY_DIR}/firmware"
    WARPLOOM_LADDER_SOURCES="${PROJECT_SOURCE_DIR}/firmware/programs")
  add_dependencies(firmware_test warploom_ladder)
endif()
