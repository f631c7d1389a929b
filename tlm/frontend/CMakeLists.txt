warploom_library(frontend
  SOURCES
    access_checker.cpp
    block_placer.cpp
    burst_port.cpp
    cache_checker.cpp
    channel.cpp
    command_processor.cpp
    compute_distributor.cpp
    copy_engine.cpp
    dma_transfer.cpp
    engine_queue.cpp
    front_end.cpp
    grid_walker.cpp
    host_interface.cpp
    host_link.cpp
    launch_check.cpp
    mistakes.cpp
    names.cpp
    packet_decoder.cpp
    realigner.cpp
    register_file.cpp
    sm_ledger.cpp
  PUBLIC warploom_base warploom_chosen_policy
  PRIVATE fmt::fmt)
