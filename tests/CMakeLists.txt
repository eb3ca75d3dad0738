find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

boids_library(test_support
  SOURCES support/process.cpp support/sandbox.cpp support/worlds.cpp
  PUBLIC boids_scenario boids_sim GTest::gmock
  PRIVATE hwy::hwy)
set_source_files_properties(support/sandbox.cpp PROPERTIES COMPILE_DEFINITIONS
  "BOIDS_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BOIDS_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

function(boids_tests name)
  boids_program(${name} ${ARGN} boids_test_support GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

boids_tests(boids-unit-tests
  SOURCES
    unit/common/csv_test.cpp
    unit/common/text_test.cpp
    unit/scenario/builtin_test.cpp
    unit/scenario/files_test.cpp
    unit/sdk/playback_test.cpp
    unit/session/session_test.cpp
    unit/sim/edits_test.cpp
    unit/sim/faults_test.cpp
    unit/sim/hunting_test.cpp
    unit/sim/influences_test.cpp
    unit/sim/kernel_test.cpp
    unit/sim/measures_test.cpp
    unit/sim/models_test.cpp
    unit/sim/motion_test.cpp
    unit/sim/obstacles_test.cpp
    unit/sim/repeat_test.cpp
  PRIVATE boids_csv boids_sdk boids_session spdlog::spdlog)

set(e2e_sources e2e/behaviours_test.cpp e2e/commands_test.cpp e2e/protocol_test.cpp support/server.cpp)
if(BOIDS_VIEWER)
  list(APPEND e2e_sources e2e/viewer_test.cpp support/screen.cpp)
endif()
boids_tests(boids-e2e-tests SOURCES ${e2e_sources} PRIVATE boids_csv boids_sdk nlohmann_json::nlohmann_json)
add_dependencies(boids-e2e-tests boids-server boidsctl)
if(BOIDS_VIEWER)
  add_dependencies(boids-e2e-tests boids-viewer)
endif()

boids_program(boids-bench
  SOURCES bench/baseline.cpp bench/main.cpp
  PRIVATE boids_scenario fmt::fmt hwy::hwy)
