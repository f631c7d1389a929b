warploom_test(driver SOURCES driver_test.cpp manual_test.cpp LIBRARIES warploom_driver)
target_compile_definitions(driver_test PRIVATE
  WARPLOOM_FRONT_END_MANUAL="${PROJECT_SOURCE_DIR}/docs/front-end.md")
