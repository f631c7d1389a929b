# The Debian package, which `./dev package` builds.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME warploom)
set(CPACK_PACKAGE_CONTACT "The Warploom project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "SystemC/TLM-2.0 model of a graphics and compute GPU")
set(CPACK_PACKAGE_DESCRIPTION [[
Warploom runs unmodified CUDA programs and GLSL shaders on cycle-counting
models of GPUs from Tesla to Hopper, co-simulates a SystemVerilog datapath,
and boots drivers on a RISC-V board. It needs no GPU and no NVIDIA software.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What no library list shows: the compiler, and the ASTC codec, which is loaded when first used.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, libastcenc3d")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "gcc-riscv64-unknown-elf, picolibc-riscv64-unknown-elf, verilator, g++, libomp-19-dev")
set(viewers "gtkwave, gdb-multiarch, slurm-client")
set(embedding "cmake, pkgconf, libsystemc-dev, libboost-dev, libfmt-dev, libtomlplusplus-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "${viewers}, ${embedding}")
include(CPack)
