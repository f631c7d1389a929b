warploom_library(driver
  SOURCES
    driver/commands.c driver/device.c driver/memory.c driver/page_tables.c driver/ring.c
    driver/image_check.c driver/loader.c driver/shaders.c)
# On the native host, an error in the simulation unwinds through the driver's frames.
target_compile_options(warploom_driver PRIVATE -ffreestanding -fexceptions)

if(WARPLOOM_HAS_FIRMWARE)
  # build/firmware is for the finished programs.
  add_subdirectory(board ${PROJECT_BINARY_DIR}/firmware-parts/board)
endif()
