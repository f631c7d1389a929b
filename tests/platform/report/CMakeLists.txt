warploom_test(report
  SOURCES figures_test.cpp files_test.cpp frames_test.cpp launches_test.cpp summary_test.cpp
  LIBRARIES warploom_statistics fmt::fmt nlohmann_json::nlohmann_json)
target_compile_definitions(report_test PRIVATE WARPLOOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
