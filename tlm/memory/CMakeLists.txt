warploom_library(memory
  SOURCES
    access_order.cpp
    crossbar.cpp
    dram_channel.cpp
    dram_controller.cpp
    dram_scheduler.cpp
    dram_store.cpp
    fr_fcfs_scheduler.cpp
    memory_system.cpp
    mmu.cpp
    page_walker.cpp
    partition.cpp
    translation.cpp
    untimed_mmu.cpp
    video_memory.cpp
  PUBLIC warploom_base)
