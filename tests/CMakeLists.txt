find_package(GTest CONFIG REQUIRED)
find_package(nanoflann CONFIG REQUIRED)  # Only as the benchmarks' baseline.
include(GoogleTest)

if(BOIDS_SANITIZE AND NOT BOIDS_SANITIZE MATCHES "fuzzer")
  # Optimising GoogleTest's macros under a sanitizer takes minutes. It pays only where a test works
  # out the expected answer by brute force.
  add_compile_options(-O0)
  set_source_files_properties(unit/formula/random_formulas_test.cpp unit/formula/reach_test.cpp
    unit/sim/crowds_test.cpp unit/sim/kernel_test.cpp
    PROPERTIES COMPILE_OPTIONS -O2)
endif()

boids_library(test_support
  SOURCES
    support/clients.cpp support/manual.cpp support/needs.cpp support/process.cpp support/redis.cpp
    support/sandbox.cpp support/screen.cpp support/server.cpp support/session_rig.cpp support/network/tcp.cpp
    support/worlds.cpp
  PUBLIC boids_directory boids_scenario boids_sdk boids_store GTest::gmock nlohmann_json::nlohmann_json
  PRIVATE hwy::hwy spdlog::spdlog)
set_target_properties(boids_test_support PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
if(NOT BOIDS_SANITIZE)
  target_compile_options(boids_test_support PRIVATE -O1)
endif()
# This file alone has the clone's path, so that ccache serves the others to every clone.
set_source_files_properties(support/sandbox.cpp PROPERTIES COMPILE_DEFINITIONS
  "BOIDS_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BOIDS_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")

# An end-to-end test runs under one sanitizer at most, and only if it gains from that.
if(BOIDS_SANITIZE MATCHES "address")
  # These take in what strangers send, or have callbacks that may outlive a connection or a session.
  set(e2e_filter Abuse.* Bookmarks.* Cluster.* Disk.* Fairness.Json* FormulasInPrograms.* Invite.* Limits.* Names.*
      Host.* Memory.Clients* Osc.* Pace.AGlide* Protocol.* Reconnection.* RedisTrouble.* Roles.* Sessions.* Tls.* Trust.* *Sample* ZoneTracing.*)
elseif(BOIDS_SANITIZE STREQUAL "thread")
  # These keep several of a session's threads busy at once. JSON is left out, because this sanitizer changes
  # the layout of protobuf's maps, which the system's library does not expect.
  set(e2e_filter Failover.* Fairness.* FullDisk.* HeavyWorld.* Pace.AGlide* Room.* Storage.* Streaming.* Timelines.* Work.ACommand* -Fairness.Json*)
endif()
list(JOIN e2e_filter ":" e2e_filter)

# boids_tests(SUITE [libraries]) makes boids-SUITE-tests from every *_test.cpp in the folder SUITE,
# and gives its tests the label SUITE.
function(boids_tests suite)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${suite}/*_test.cpp)
  boids_program(boids-${suite}-tests SOURCES ${sources} PRIVATE ${ARGN} boids_test_support GTest::gtest_main)
  # Most of a test file's build is GoogleTest's headers, and optimising its macros.
  set_target_properties(boids-${suite}-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 8)
  if(NOT BOIDS_SANITIZE)
    target_compile_options(boids-${suite}-tests PRIVATE -Og)
  endif()
  if(BOIDS_SANITIZE AND suite STREQUAL "unit")
    # Starting a process under a sanitizer takes longer than most of these tests, so they share a few.
    # Those are long: the cost makes them start first.
    foreach(shard RANGE 9)
      add_test(NAME unit.shard${shard} COMMAND boids-unit-tests)
      set_tests_properties(unit.shard${shard} PROPERTIES
        LABELS unit COST 100 ENVIRONMENT "GTEST_TOTAL_SHARDS=10;GTEST_SHARD_INDEX=${shard}")
    endforeach()
  else()
    gtest_discover_tests(boids-${suite}-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
      TEST_FILTER "${${suite}_filter}" PROPERTIES LABELS ${suite})
  endif()
endfunction()

# Suites start in this order. The one that waits most goes first, so that no core idles at the end.
boids_tests(e2e boids_csv boids_recording PNG::PNG)
add_subdirectory(web)
add_dependencies(boids-e2e-tests boids-python boids-server boidsctl boids-web-tests)
target_compile_definitions(boids-e2e-tests PRIVATE BOIDS_SANITIZE="${BOIDS_SANITIZE}")
boids_tests(unit boids_csv boids_gateway boids_osc boids_recording boids_tracing fmt::fmt JPEG::JPEG PNG::PNG ZLIB::ZLIB)
boids_tests(flights boids_tracing PNG::PNG)
boids_tests(session boids_gateway spdlog::spdlog)

# The benchmark and the fuzzers are built only when they are asked for by name.
boids_program(boids-bench
  SOURCES bench/baseline.cpp bench/cases.cpp bench/cluster.cpp bench/codec.cpp bench/depth.cpp bench/fairness.cpp
          bench/files.cpp bench/formulas.cpp bench/games.cpp bench/laboratory.cpp bench/live.cpp bench/main.cpp
          bench/recording.cpp bench/scale.cpp bench/ticks.cpp bench/web.cpp bench/zones.cpp
  PRIVATE boids_load_generator boids_test_support boids_tracing PNG::PNG fmt::fmt hwy::hwy nanoflann::nanoflann)
set_target_properties(boids-bench PROPERTIES EXCLUDE_FROM_ALL ON)
add_dependencies(boids-bench boids-python boids-server boidsctl boids-web-tests)

if(BOIDS_PYTHON_ENGINE)
  add_dependencies(boids-e2e-tests boids-engine)
  add_dependencies(boids-bench boids-engine)
endif()

if(BOIDS_VIEWER)
  boids_tests(viewer boids_viewer)
  add_dependencies(boids-viewer-tests boids-server boidsctl boids-viewer)

  target_sources(boids-bench PRIVATE bench/viewer.cpp)
  target_link_libraries(boids-bench PRIVATE boids_viewer)
  set_source_files_properties(bench/main.cpp PROPERTIES COMPILE_DEFINITIONS BOIDS_VIEWER)
  add_dependencies(boids-bench boids-viewer)
endif()

# Only the fuzz preset can link these. CI compiles them as libraries, so that they do not go stale.
add_custom_target(boids-fuzzers)
foreach(name checkpoint commands csv formula json picture recording scenario snapshots tracks)
  if(BOIDS_SANITIZE MATCHES "fuzzer")
    set(libraries boids_csv boids_gateway boids_test_support)
    if(name STREQUAL "recording")
      set(libraries boids_recording)
    elseif(name STREQUAL "picture")
      set(libraries boids_tracing ZLIB::ZLIB)
    elseif(name MATCHES "^(csv|tracks)$")
      set(libraries boids_csv)
    endif()
    boids_program(boids-fuzz-${name} SOURCES fuzz/${name}.cpp PRIVATE ${libraries})
    target_link_options(boids-fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    boids_library(fuzz_${name} SOURCES fuzz/${name}.cpp PRIVATE boids_gateway)
    set_target_properties(boids_fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON COMPILE_OPTIONS -O0)
    add_dependencies(boids-fuzzers boids_fuzz_${name})
  endif()
endforeach()
