warploom_test(io SOURCES io_test.cpp LIBRARIES warploom_io tomlplusplus::tomlplusplus)
