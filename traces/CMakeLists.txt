# GTKWave's FST library comes, as source, with Verilator. It is not ours to warn about or lint.
pkg_get_variable(verilator_include verilator includedir)
find_path(WARPLOOM_FST_DIR fstapi.c HINTS ${verilator_include} PATH_SUFFIXES gtkwave REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
add_library(warploom_fst STATIC
  ${WARPLOOM_FST_DIR}/fastlz.c ${WARPLOOM_FST_DIR}/fstapi.c ${WARPLOOM_FST_DIR}/lz4.c)
target_include_directories(warploom_fst SYSTEM PUBLIC ${WARPLOOM_FST_DIR})
target_compile_definitions(warploom_fst PRIVATE FST_CONFIG_INCLUDE="fst_config.h")
target_compile_options(warploom_fst PRIVATE -w $<$<BOOL:${WARPLOOM_SANITIZE}>:-fno-sanitize=undefined>)
target_link_libraries(warploom_fst PUBLIC ZLIB::ZLIB)
set_target_properties(warploom_fst PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# The files, which know no GPU.
warploom_library(dump
  SOURCES
    dump.cpp
    event_file.cpp
    fst_writer.cpp
    hierarchy.cpp
    recording.cpp
    signal_values.cpp
    stream_file.cpp
    vcd_writer.cpp
  PUBLIC warploom_base warploom_io
  PRIVATE warploom_fst fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(warploom_dump PRIVATE WARPLOOM_VERSION="${PROJECT_VERSION}")

warploom_library(frame_phases
  SOURCES frame_phases.cpp
  PRIVATE warploom_gpu warploom_graphics)

warploom_library(timeline
  SOURCES frame_timeline.cpp slice_file.cpp timeline.cpp utilisation.cpp
  PUBLIC warploom_dump warploom_gpu
  PRIVATE warploom_frame_phases warploom_graphics fmt::fmt)

# The GPU's signals, and GTKWave's layout.
warploom_library(waves
  SOURCES
    gpu_signals.cpp
    layout.cpp
    view.cpp
    watchers/dram.cpp
    watchers/front_end.cpp
    watchers/graphics.cpp
    watchers/memory.cpp
    watchers/queues.cpp
    watchers/rtl.cpp
    watchers/spa.cpp
  PUBLIC warploom_dump warploom_gpu
  PRIVATE warploom_frame_phases warploom_frontend warploom_graphics warploom_memory warploom_spa fmt::fmt)
