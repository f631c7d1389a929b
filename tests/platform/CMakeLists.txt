add_subdirectory(host)
add_subdirectory(report)
add_subdirectory(cli)
