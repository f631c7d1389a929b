# Everything but the recorder needs no SystemC, so the command line can share it.
warploom_library(statistics
  SOURCES
    counter_table.cpp
    diagnosis.cpp
    figures.cpp
    kernel_profile.cpp
    names.cpp
    output_file.cpp
    run_options.cpp
    sp_choice.cpp
    statistics.cpp
    summary.cpp
    summary_rows.cpp
    text.cpp
    trace_options.cpp
  PUBLIC warploom_config
  PRIVATE Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
set_property(SOURCE statistics.cpp
  PROPERTY COMPILE_DEFINITIONS WARPLOOM_VERSION="${PROJECT_VERSION}")

warploom_library(report
  SOURCES progress_line.cpp recorder.cpp
  PUBLIC warploom_statistics
  PRIVATE warploom_gpu fmt::fmt)
