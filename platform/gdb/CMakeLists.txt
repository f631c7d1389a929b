find_package(Threads REQUIRED)

# The protocol, which needs neither a socket nor a simulation.
warploom_library(gdb_protocol
  SOURCES
    channel_view.cpp
    commands.cpp
    framing.cpp
    hex.cpp
    session.cpp
    target_description.cpp
    transfers.cpp
  PRIVATE warploom_driver warploom_hart Boost::headers fmt::fmt)

warploom_library(gdb
  SOURCES connection.cpp monitor.cpp server.cpp
  PRIVATE warploom_gdb_protocol warploom_gpu warploom_simulation warploom_spa Boost::headers
    fmt::fmt Threads::Threads)

# They wait on a person, and are slow to compile with optimisation.
set_source_files_properties(connection.cpp monitor.cpp server.cpp PROPERTIES COMPILE_OPTIONS -O0)
