add_executable(warploom
  child_process.cpp
  disasm.cpp
  gpus.cpp
  keys.cpp
  main.cpp
  nvidia_software.cpp
  options.cpp
  outputs.cpp
  program.cpp
  run.cpp
  sweep.cpp
  sweep_options.cpp)
target_link_libraries(warploom PRIVATE
  warploom_compiler warploom_policy_files warploom_statistics warploom_sweep warploom_toolchain
  Boost::headers CLI11::CLI11 fmt::fmt)

# It starts the board, and what it compiles needs the runtime, so this one target is the whole product.
add_dependencies(warploom
  warploom_boot warploom_cudart warploom_loader_audit warploom_prebuilt_rtl warploom_render
  warploom_shaders warploom_stand_in)
if(WARPLOOM_HAS_FIRMWARE)
  add_dependencies(warploom warploom_firmware_kit)
endif()

# The parser runs once, and is slow to compile with optimisation.
set_source_files_properties(main.cpp options.cpp sweep.cpp sweep_options.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPLOOM_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -O0)
