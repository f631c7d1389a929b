# A project of its own: configure it with -DCMAKE_PREFIX_PATH=<where Warploom is installed>.
cmake_minimum_required(VERSION 3.25)
project(TwoGpus LANGUAGES CXX)

find_package(Warploom 0.1 REQUIRED)

foreach(chip g80 gt200)
  add_custom_command(OUTPUT ${chip}.wlk DEPENDS kernel.cu VERBATIM
    COMMAND Warploom::warploom cc --image --gpu ${chip} ${PROJECT_SOURCE_DIR}/kernel.cu
      -o ${chip}.wlk)
endforeach()

add_executable(two_gpus two_gpus.cpp g80.wlk gt200.wlk)
target_link_libraries(two_gpus PRIVATE Warploom::gpu Warploom::driver)
target_compile_definitions(two_gpus PRIVATE IMAGE_FOLDER="${PROJECT_BINARY_DIR}")
