warploom_test(config SOURCES config_test.cpp LIBRARIES warploom_config)
