add_executable(warploom
  child_process.cpp
  chip.cpp
  command_line.cpp
  completion.cpp
  disasm.cpp
  doctor.cpp
  gpus.cpp
  help.cpp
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
set_source_files_properties(
  command_line.cpp completion.cpp help.cpp options.cpp sweep.cpp sweep_options.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPLOOM_VERSION="${PROJECT_VERSION}"
  COMPILE_OPTIONS -O0)
set_source_files_properties(doctor.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPLOOM_ASTCENC="$<TARGET_SONAME_FILE:astcenc::astcenc>")

# Where man and the shells look, under a prefix.
set(share ${PROJECT_BINARY_DIR}/share)
configure_file(shells/warploom.bash ${share}/bash-completion/completions/warploom COPYONLY)
configure_file(shells/warploom.fish ${share}/fish/vendor_completions.d/warploom.fish COPYONLY)
configure_file(shells/warploom.zsh ${share}/zsh/vendor-completions/_warploom COPYONLY)
file(MAKE_DIRECTORY ${share}/man/man1)
add_custom_command(TARGET warploom POST_BUILD VERBATIM
  COMMAND warploom manual-page > ${share}/man/man1/warploom.1)
