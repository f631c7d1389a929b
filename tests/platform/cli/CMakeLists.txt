set(sample ${CMAKE_CURRENT_BINARY_DIR}/sample)
add_custom_command(OUTPUT ${sample}
  COMMAND warploom cc ${CMAKE_CURRENT_SOURCE_DIR}/sample.cu -o ${sample}
  DEPENDS warploom sample.cu
  VERBATIM)

warploom_test(cli
  SOURCES command.cpp commands_test.cpp run_test.cpp ${sample}
  LIBRARIES nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE
  WARPLOOM_COMMAND="$<TARGET_FILE:warploom>"
  WARPLOOM_SAMPLE="${sample}"
  WARPLOOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
