warploom_test(base SYSTEMC
  SOURCES agenda_test.cpp base_test.cpp containers_test.cpp
  LIBRARIES warploom_base)
