# Everything but the recorder needs no SystemC, so the command line can share it.
warploom_library(statistics
  SOURCES
    comparison.cpp
    cost.cpp
    counter_table.cpp
    diagnosis.cpp
    environment.cpp
    figures.cpp
    frame_diagnosis.cpp
    frame_figures.cpp
    frame_profile.cpp
    frame_rows.cpp
    kernel_choice.cpp
    kernel_profile.cpp
    launch_archive.cpp
    launch_totals.cpp
    names.cpp
    occupancy_advice.cpp
    progress_line.cpp
    run_options.cpp
    saved_run.cpp
    sp_choice.cpp
    spill_file.cpp
    statistics.cpp
    summary.cpp
    summary_rows.cpp
    text.cpp
    trace_options.cpp
  PUBLIC warploom_config warploom_io
  PRIVATE warploom_policy_loader Boost::headers fmt::fmt nlohmann_json::nlohmann_json)
set_property(SOURCE statistics.cpp
  PROPERTY COMPILE_DEFINITIONS WARPLOOM_VERSION="${PROJECT_VERSION}")

warploom_library(report
  SOURCES recorder.cpp work_tally.cpp
  PUBLIC warploom_statistics
  PRIVATE warploom_gpu warploom_spa fmt::fmt)
