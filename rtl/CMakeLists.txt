set(WARPLOOM_RTL_DIR "" CACHE PATH "A folder of RTL, with a sources.f, to use instead of rtl/sv")

warploom_library(datapath
  SOURCES control_word.cpp datapath_library.cpp file_set.cpp module_builder.cpp
  PUBLIC warploom_isa
  PRIVATE warploom_io Boost::headers ${CMAKE_DL_LIBS})

warploom_library(cosimulation
  SOURCES cosimulation.cpp rtl_sp.cpp sp_job.cpp
  PUBLIC warploom_datapath warploom_spa
  PRIVATE fmt::fmt)

# The runtime looks for the shim, the RTL and the prebuilt module where an installation has them.
set(shim)
foreach(file rtl/shim.cpp rtl/registers.vlt rtl/datapath.hpp
    tlm/base/rtl_signals.hpp tlm/base/cycle.hpp tlm/base/probe.hpp)
  set(copy ${PROJECT_BINARY_DIR}/share/warploom/rtl_shim/${file})
  add_custom_command(OUTPUT ${copy} DEPENDS ${PROJECT_SOURCE_DIR}/${file} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${file} ${copy})
  list(APPEND shim ${copy})
endforeach()

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/sv)
if(WARPLOOM_RTL_DIR)
  cmake_path(ABSOLUTE_PATH WARPLOOM_RTL_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
    OUTPUT_VARIABLE folder)
endif()
if(NOT EXISTS "${folder}/sources.f")
  message(FATAL_ERROR "WARPLOOM_RTL_DIR: ${folder} has no sources.f")
endif()
file(GLOB sources CONFIGURE_DEPENDS LIST_DIRECTORIES false "${folder}/*")

add_executable(warploom_prebuild_rtl prebuild.cpp)
target_link_libraries(warploom_prebuild_rtl PRIVATE warploom_config warploom_datapath)
set_target_properties(warploom_prebuild_rtl PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(OUTPUT prebuilt.stamp VERBATIM
  COMMAND warploom_prebuild_rtl "${folder}" ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}
  COMMAND ${CMAKE_COMMAND} -E touch prebuilt.stamp
  DEPENDS warploom_prebuild_rtl ${shim} ${sources}
  COMMENT "Verilating ${folder}")
add_custom_target(warploom_prebuilt_rtl ALL DEPENDS prebuilt.stamp)
