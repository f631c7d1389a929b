warploom_cuda_program(every_unit.cu)
warploom_test(waves
  SOURCES layout_test.cpp signals_test.cpp
  LIBRARIES warploom_command_test warploom_vcd_reader)
