warploom_library(frontend
  SOURCES
    block_placer.cpp
    burst_port.cpp
    command_processor.cpp
    compute_distributor.cpp
    copy_engine.cpp
    dma_transfer.cpp
    front_end.cpp
    host_interface.cpp
    host_link.cpp
    launch_check.cpp
    names.cpp
    packet_decoder.cpp
    realigner.cpp
    register_file.cpp
  PUBLIC warploom_base)
