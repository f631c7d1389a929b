warploom_cuda_program(experiments.cu)
warploom_test(timing SOURCES timing_test.cpp LIBRARIES warploom_command_test)
