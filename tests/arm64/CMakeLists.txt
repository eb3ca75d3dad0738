# The simulation and its tests alone, which need few libraries. scripts/test-arm64 cross-compiles them.
cmake_minimum_required(VERSION 3.25)
project(boids-simulation VERSION 0 LANGUAGES CXX)
get_filename_component(PROJECT_SOURCE_DIR ../.. ABSOLUTE)
set(root ${PROJECT_SOURCE_DIR})
include(${root}/cmake/compiler.cmake)
include(${root}/cmake/embed.cmake)
include(GoogleTest)

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
foreach(name fmt GTest hwy TBB tomlplusplus)
  find_package(${name} CONFIG REQUIRED)
endforeach()
foreach(folder common/core common/tracing server/sim server/scenario)
  add_subdirectory(${root}/${folder} ${folder})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS ../unit/sim/*_test.cpp ../unit/formula/*_test.cpp)
boids_program(boids-simulation-tests
  SOURCES ${sources} ../flights/hashes_test.cpp ../support/sandbox.cpp ../support/worlds.cpp
  PRIVATE boids_scenario GTest::gmock GTest::gtest_main hwy::hwy)
target_compile_definitions(boids-simulation-tests PRIVATE BOIDS_SOURCE_DIR="${root}" BOIDS_BIN_DIR="")
target_compile_options(boids-simulation-tests PRIVATE -Og)
enable_testing()
gtest_discover_tests(boids-simulation-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
