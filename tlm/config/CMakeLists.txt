# The presets are compiled in, so that the library needs no files. The first is the default.
set(presets g80 gt200 fermi gtx480 v100 a100 h100 mobile)
foreach(preset IN LISTS presets)
  file(READ presets/${preset}.toml text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS presets/${preset}.toml)
  string(APPEND preset_rows "{\"${preset}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT presets.inc CONTENT "@preset_rows@" @ONLY)

warploom_library(config
  SOURCES features.cpp gpcs.cpp instances.cpp keys.cpp load.cpp occupancy.cpp presets.cpp setting.cpp
    validate.cpp
  PUBLIC warploom_policy
  PRIVATE warploom_io Boost::boost fmt::fmt tomlplusplus::tomlplusplus)
target_include_directories(warploom_config PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
