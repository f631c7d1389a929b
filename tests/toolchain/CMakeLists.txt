add_subdirectory(backend)
add_subdirectory(glsl)
add_subdirectory(ptx)
add_subdirectory(random)
