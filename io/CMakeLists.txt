warploom_library(io
  SOURCES input_file.cpp output_file.cpp temporary_directory.cpp toml.cpp tool.cpp
  PRIVATE Boost::boost fmt::fmt tomlplusplus::tomlplusplus)
