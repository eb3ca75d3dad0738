find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

if(BOIDS_SANITIZE AND NOT BOIDS_SANITIZE MATCHES "fuzzer")
  # Optimising GoogleTest's macros under a sanitizer takes minutes, and gains nothing.
  add_compile_options(-O0)
endif()

boids_library(test_support
  SOURCES
    support/clients.cpp support/process.cpp support/redis.cpp support/sandbox.cpp support/screen.cpp
    support/server.cpp support/session_rig.cpp support/tcp.cpp support/worlds.cpp
  PUBLIC boids_directory boids_scenario boids_sdk boids_store GTest::gmock nlohmann_json::nlohmann_json
  PRIVATE hwy::hwy spdlog::spdlog)
set_source_files_properties(support/sandbox.cpp PROPERTIES COMPILE_DEFINITIONS
  "BOIDS_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BOIDS_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

# boids_tests(SUITE ...) makes boids-SUITE-tests, whose tests have the label SUITE.
function(boids_tests suite)
  boids_program(boids-${suite}-tests ${ARGN} boids_test_support GTest::gtest_main)
  # Most of a test file's build is GoogleTest's headers, and optimising its macros.
  set_target_properties(boids-${suite}-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
  if(NOT BOIDS_SANITIZE)
    target_compile_options(boids-${suite}-tests PRIVATE -Og)
  endif()
  gtest_discover_tests(boids-${suite}-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${suite})
endfunction()

boids_tests(unit
  SOURCES
    unit/common/csv_test.cpp
    unit/common/text_test.cpp
    unit/recording/recording_test.cpp
    unit/scenario/builtin_test.cpp
    unit/scenario/files_test.cpp
    unit/sdk/playback_test.cpp
    unit/sim/edits_test.cpp
    unit/sim/faults_test.cpp
    unit/sim/hunting_test.cpp
    unit/sim/influences_test.cpp
    unit/sim/inspection_test.cpp
    unit/sim/kernel_test.cpp
    unit/sim/measures_test.cpp
    unit/sim/models_test.cpp
    unit/sim/motion_test.cpp
    unit/sim/obstacles_test.cpp
    unit/sim/repeat_test.cpp
    unit/stream/streams_test.cpp
    unit/stream/throttle_test.cpp
  PRIVATE boids_csv boids_recording)

# All that has threads, sockets or storage. CI also runs these under the sanitizers.
boids_tests(session
  SOURCES
    e2e/abuse_test.cpp
    e2e/cluster_test.cpp
    e2e/failover_test.cpp
    e2e/protocol_test.cpp
    e2e/roles_test.cpp
    e2e/sessions_test.cpp
    e2e/storage_test.cpp
    e2e/streaming_test.cpp
    e2e/tls_test.cpp
    unit/session/recovery_test.cpp
    unit/session/session_test.cpp
    unit/store/contract_test.cpp
  PRIVATE)
add_dependencies(boids-session-tests boids-server boidsctl)

boids_tests(e2e
  SOURCES e2e/behaviours_test.cpp e2e/commands_test.cpp e2e/outside_test.cpp e2e/recording_test.cpp
  PRIVATE boids_csv boids_recording)
add_dependencies(boids-e2e-tests boids-server boidsctl)

boids_program(boids-bench
  SOURCES bench/baseline.cpp bench/cases.cpp bench/cluster.cpp bench/codec.cpp bench/live.cpp bench/main.cpp
          bench/recording.cpp bench/scale.cpp bench/ticks.cpp
  PRIVATE boids_test_support fmt::fmt hwy::hwy)
add_dependencies(boids-bench boids-server boidsctl)

if(BOIDS_VIEWER)
  boids_tests(viewer
    SOURCES viewer/feed_test.cpp viewer/figures_test.cpp viewer/panel_test.cpp viewer/replay_test.cpp
            viewer/sound_test.cpp viewer/tools_test.cpp viewer/window_test.cpp
    PRIVATE boids_viewer)
  add_dependencies(boids-viewer-tests boids-server boidsctl boids-viewer)

  target_sources(boids-bench PRIVATE bench/viewer.cpp)
  target_link_libraries(boids-bench PRIVATE boids_viewer)
  set_source_files_properties(bench/main.cpp PROPERTIES COMPILE_DEFINITIONS BOIDS_VIEWER)
  add_dependencies(boids-bench boids-viewer)
endif()

# Only the fuzz preset can link these. Other builds compile them, so that they do not go stale.
foreach(name checkpoint commands csv recording scenario snapshots)
  if(BOIDS_SANITIZE MATCHES "fuzzer")
    set(libraries boids_csv boids_gateway boids_test_support)
    if(name STREQUAL "recording")
      set(libraries boids_recording)
    endif()
    boids_program(boids-fuzz-${name} SOURCES fuzz/${name}.cpp PRIVATE ${libraries})
    target_link_options(boids-fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    boids_library(fuzz_${name} SOURCES fuzz/${name}.cpp PRIVATE boids_gateway)
  endif()
endforeach()
