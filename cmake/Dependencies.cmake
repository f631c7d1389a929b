find_package(PkgConfig REQUIRED)
find_package(astcenc REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
# Version 3, as in Debian's libjs-chart.js. Every page gets a copy.
find_file(WARPLOOM_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED)

pkg_check_modules(Compression REQUIRED IMPORTED_TARGET liblz4 libzstd)
pkg_check_modules(Elf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)
# SystemC checks at link time that its users name the C++ standard it was built with.
set_property(TARGET PkgConfig::SystemC APPEND PROPERTY
  INTERFACE_COMPILE_DEFINITIONS SC_CPLUSPLUS=201703L)
