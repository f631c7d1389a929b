pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)

warploom_library(sweep
  SOURCES
    digest.cpp
    grid.cpp
    jobs.cpp
    local_launcher.cpp
    processes.cpp
    progress.cpp
    results.cpp
    results_csv.cpp
    run_task.cpp
    scenes.cpp
    slurm.cpp
    slurm_launcher.cpp
    study.cpp
    study_file.cpp
    surroundings.cpp
    sweep.cpp
    sweep_folder.cpp
    task.cpp
  PUBLIC warploom_statistics
  PRIVATE
    Boost::headers fmt::fmt nlohmann_json::nlohmann_json PkgConfig::XxHash
    tomlplusplus::tomlplusplus warploom_compiler warploom_pages)

# It spends its time waiting, and is slow to compile with optimisation.
target_compile_options(warploom_sweep PRIVATE -O0)
