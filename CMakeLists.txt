cmake_minimum_required(VERSION 3.25)
project(boids VERSION 0.3.0 LANGUAGES CXX)

option(BOIDS_PROGRAMS "Build the programs. Without them there is only the Python module, as for its wheel" ON)
option(BOIDS_VIEWER "Build boids-viewer, which needs SFML and Dear ImGui" ON)
option(BOIDS_TESTS "Build the tests and benchmarks" ON)
option(BOIDS_PYTHON_ENGINE "Build the engine as a Python module, which needs pybind11" OFF)
option(BOIDS_WERROR "Treat warnings as errors" OFF)
set(BOIDS_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined or thread")

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(server)
if(NOT BOIDS_PROGRAMS)
  return()
endif()
add_subdirectory(client)
add_subdirectory(packaging)

if(BOIDS_SANITIZE AND NOT BOIDS_SANITIZE MATCHES "fuzzer")
  # Optimising under a sanitizer takes long, and these have no inner loops.
  foreach(target boids_auth boids_cli boids_decoding boids_directory boids_gateway boids_load_generator boids_net boids_osc
          boids_recording boids_scenario boids_session boids_store boids-server boidsctl)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
  target_compile_options(boids_proto PRIVATE -fno-sanitize=undefined,float-cast-overflow)  # It is generated.
endif()

if(BOIDS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
