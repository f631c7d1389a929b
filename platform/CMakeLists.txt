add_subdirectory(host)
add_subdirectory(report)
add_subdirectory(compiler)
add_subdirectory(cli)
