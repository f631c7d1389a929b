# Gives Warploom::gpu, Warploom::driver and the command, Warploom::warploom.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74)
find_dependency(fmt)
find_dependency(PkgConfig)
find_dependency(tomlplusplus)

pkg_check_modules(SystemC QUIET IMPORTED_TARGET systemc)
if(NOT SystemC_FOUND)
  set(Warploom_FOUND FALSE)
  set(Warploom_NOT_FOUND_MESSAGE "Warploom needs SystemC, which pkg-config does not find")
  return()
endif()
# SystemC checks at link time that its users name the C++ standard it was built with.
set_property(TARGET PkgConfig::SystemC APPEND PROPERTY
  INTERFACE_COMPILE_DEFINITIONS SC_CPLUSPLUS=201703L)

include("${CMAKE_CURRENT_LIST_DIR}/WarploomTargets.cmake")
