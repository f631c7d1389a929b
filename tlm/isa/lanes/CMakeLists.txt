target_sources(warploom_isa PRIVATE
  atomic.cpp
  cross_lane.cpp
  exact_number.cpp
  lanes.cpp
  scalar.cpp)

# The vector code is compiled once for each kind of host vector; see vector/path.hpp.
set(paths BASELINE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND paths AVX2 AVX512)
  target_compile_definitions(warploom_isa PRIVATE WARPLOOM_X86_PATHS)
endif()

foreach(path IN LISTS paths)
  string(TOLOWER warploom_lanes_${path} objects)
  add_library(${objects} OBJECT
    vector/conversion.cpp
    vector/double.cpp
    vector/float.cpp
    vector/functions.cpp
    vector/half.cpp
    vector/integer.cpp
    vector/row_moves.cpp
    vector/special.cpp)
  target_include_directories(${objects} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${objects} PRIVATE WARPLOOM_PATH_${path})
  target_compile_options(${objects} PRIVATE -fno-math-errno)
  target_sources(warploom_isa PRIVATE $<TARGET_OBJECTS:${objects}>)
endforeach()
