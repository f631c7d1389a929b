# An installation has the build folder's layout, by which the command and the runtime find their
# parts, and adds the package that find_package(Warploom) reads.
include(CMakePackageConfigHelpers)

install(TARGETS warploom EXPORT Warploom DESTINATION bin)
install(TARGETS warploom_boot warploom_cudart warploom_render warploom_shaders DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/warploom DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share)

# The paths of the manual's commands hold in share/warploom, and its links in share/doc/warploom.
install(DIRECTORY examples DESTINATION share/warploom)
install(DIRECTORY firmware/programs DESTINATION share/warploom/firmware
  PATTERN CMakeLists.txt EXCLUDE)
install(FILES README.md DESTINATION share/doc/warploom)
install(DIRECTORY docs DESTINATION share/doc/warploom)
file(CREATE_LINK ../../warploom/examples ${PROJECT_BINARY_DIR}/examples-link SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/examples-link DESTINATION share/doc/warploom RENAME examples)

foreach(part gpu driver)
  set_target_properties(warploom_${part} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS warploom_${part} EXPORT Warploom DESTINATION lib/warploom
    INCLUDES DESTINATION include)
endforeach()
target_compile_features(warploom_gpu INTERFACE cxx_std_20)
foreach(part base chosen_policy config frontend graphics io isa memory policy spa warp)
  set_target_properties(warploom_${part} PROPERTIES EXPORT_NAME detail_${part})
  install(TARGETS warploom_${part} EXPORT Warploom DESTINATION lib/warploom)
endforeach()

# Includes start from the repository's root, so each installed header is a copy with others.
function(warploom_install_header source name)
  set(copy ${PROJECT_BINARY_DIR}/include/warploom/${name})
  cmake_path(GET copy PARENT_PATH folder)
  add_custom_command(OUTPUT ${copy} DEPENDS ${PROJECT_SOURCE_DIR}/${source} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND sed -E
      -e [[s,^#include "firmware/include/(.*)",#include <\1>,]]
      -e [[s,^#include "tlm/policy/(.*)",#include <warploom/policy/\1>,]]
      -e [[s,^#include "tlm/.*/(.*)",#include <warploom/detail/\1>,]]
      ${PROJECT_SOURCE_DIR}/${source} > ${copy})
  cmake_path(GET name PARENT_PATH subfolder)
  install(FILES ${copy} DESTINATION include/warploom/${subfolder})
  set(installed_headers ${installed_headers} ${copy} PARENT_SCOPE)
endfunction()

warploom_install_header(tlm/gpu.hpp gpu.hpp)
warploom_install_header(tlm/config/load.hpp config.hpp)
warploom_install_header(tlm/policy/policy.hpp policy.hpp)
foreach(kind address_map block_scheduler dram_scheduler replacement warp_scheduler)
  warploom_install_header(tlm/policy/${kind}.hpp policy/${kind}.hpp)
endforeach()
foreach(header base/counters base/mode base/probe config/config isa/instruction isa/launch)
  cmake_path(GET header FILENAME name)
  warploom_install_header(tlm/${header}.hpp detail/${name}.hpp)
endforeach()
file(GLOB headers CONFIGURE_DEPENDS firmware/include/warploom/*.h)
foreach(header IN LISTS headers)
  cmake_path(GET header FILENAME name)
  warploom_install_header(firmware/include/warploom/${name} ${name})
endforeach()
add_custom_target(warploom_headers ALL DEPENDS ${installed_headers})
add_dependencies(warploom warploom_headers)  # --policy compiles against them

set(package ${PROJECT_BINARY_DIR}/package)
write_basic_package_version_file(${package}/WarploomConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(EXPORT Warploom NAMESPACE Warploom:: FILE WarploomTargets.cmake
  DESTINATION lib/cmake/Warploom)
install(FILES cmake/WarploomConfig.cmake ${package}/WarploomConfigVersion.cmake
  DESTINATION lib/cmake/Warploom)
