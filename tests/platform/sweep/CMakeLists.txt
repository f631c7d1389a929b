warploom_cuda_program(sweep_probe.cu)

add_library(warploom_sweep_test STATIC sweep_test.cpp)
target_include_directories(warploom_sweep_test PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(warploom_sweep_test PUBLIC warploom_command_test)
add_dependencies(warploom_sweep_test sweep_probe_program)

warploom_test(sweep
  SOURCES results_test.cpp resume_test.cpp scenes_test.cpp study_test.cpp
  LIBRARIES warploom_sweep_test warploom_sweep)
target_compile_definitions(sweep_test PRIVATE WARPLOOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Not for ctest, as it needs Slurm: ./dev test-slurm unpacks that and runs this.
add_executable(slurm_test cluster.cpp slurm_test.cpp)
target_link_libraries(slurm_test PRIVATE warploom_sweep_test GTest::gmock_main)
target_compile_definitions(slurm_test PRIVATE
  WARPLOOM_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}"
  WARPLOOM_SLURM_ROOT="${PROJECT_BINARY_DIR}/slurm")
