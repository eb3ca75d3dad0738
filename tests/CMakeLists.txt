find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

if(BOIDS_SANITIZE AND NOT BOIDS_SANITIZE MATCHES "fuzzer")
  # Optimising GoogleTest's macros under a sanitizer takes minutes, and gains nothing.
  add_compile_options(-O0)
endif()

boids_library(test_support
  SOURCES
    support/clients.cpp support/process.cpp support/sandbox.cpp support/screen.cpp support/server.cpp
    support/session_rig.cpp support/tcp.cpp support/worlds.cpp
  PUBLIC boids_directory boids_scenario boids_sdk boids_store GTest::gmock nlohmann_json::nlohmann_json
  PRIVATE hwy::hwy spdlog::spdlog)
set_source_files_properties(support/sandbox.cpp PROPERTIES COMPILE_DEFINITIONS
  "BOIDS_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BOIDS_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

# boids_tests(SUITE ...) makes boids-SUITE-tests, whose tests have the label SUITE.
function(boids_tests suite)
  boids_program(boids-${suite}-tests ${ARGN} boids_test_support GTest::gtest_main)
  gtest_discover_tests(boids-${suite}-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${suite})
endfunction()

boids_tests(unit
  SOURCES
    unit/common/csv_test.cpp
    unit/common/text_test.cpp
    unit/scenario/builtin_test.cpp
    unit/scenario/files_test.cpp
    unit/sdk/playback_test.cpp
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
    unit/stream/streams_test.cpp
    unit/stream/throttle_test.cpp
  PRIVATE boids_csv)

# All that has threads, sockets or storage. CI also runs these under the sanitizers.
boids_tests(session
  SOURCES
    e2e/abuse_test.cpp
    e2e/protocol_test.cpp
    e2e/roles_test.cpp
    e2e/sessions_test.cpp
    e2e/storage_test.cpp
    e2e/streaming_test.cpp
    e2e/tls_test.cpp
    unit/session/recovery_test.cpp
    unit/session/session_test.cpp
  PRIVATE)
add_dependencies(boids-session-tests boids-server boidsctl)

boids_tests(e2e SOURCES e2e/behaviours_test.cpp e2e/commands_test.cpp PRIVATE boids_csv)
add_dependencies(boids-e2e-tests boids-server boidsctl)
if(BOIDS_VIEWER)
  target_sources(boids-e2e-tests PRIVATE e2e/viewer_test.cpp)
  add_dependencies(boids-e2e-tests boids-viewer)
endif()

boids_program(boids-bench
  SOURCES bench/baseline.cpp bench/cases.cpp bench/codec.cpp bench/live.cpp bench/main.cpp bench/scale.cpp
          bench/ticks.cpp
  PRIVATE boids_test_support fmt::fmt hwy::hwy)
add_dependencies(boids-bench boids-server boidsctl)

# Only the fuzz preset can link these. Other builds compile them, so that they do not go stale.
foreach(name checkpoint commands csv scenario snapshots)
  if(BOIDS_SANITIZE MATCHES "fuzzer")
    boids_program(boids-fuzz-${name} SOURCES fuzz/${name}.cpp PRIVATE boids_csv boids_gateway boids_test_support)
    target_link_options(boids-fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    boids_library(fuzz_${name} SOURCES fuzz/${name}.cpp PRIVATE boids_gateway)
  endif()
endforeach()
