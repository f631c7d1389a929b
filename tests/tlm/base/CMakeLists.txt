warploom_test(base SYSTEMC SOURCES base_test.cpp LIBRARIES warploom_base)
