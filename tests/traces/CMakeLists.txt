warploom_test(dump SYSTEMC
  SOURCES dump_test.cpp
  LIBRARIES warploom_dump warploom_command_test warploom_vcd_reader)

warploom_cuda_program(traced.cu)
warploom_test(tracing
  SOURCES timeline_test.cpp trace_files_test.cpp
  LIBRARIES warploom_command_test warploom_host warploom_tracing warploom_vcd_reader)

add_subdirectory(watchers)
