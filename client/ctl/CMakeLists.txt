boids_program(boidsctl
  SOURCES access_verbs.cpp bookmark_verbs.cpp cursor_verb.cpp flock_verbs.cpp load_verb.cpp main.cpp
          member_verbs.cpp osc_verb.cpp output.cpp recording_verbs.cpp
          scenario_verbs.cpp session_verbs.cpp species_verbs.cpp status.cpp thing_verbs.cpp verbs.cpp
          world_verbs.cpp
  PRIVATE boids_cli boids_csv boids_load_generator boids_osc boids_recording fmt::fmt
          nlohmann_json::nlohmann_json)
set_target_properties(boidsctl PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)

# A library, so that the benchmarks can use it too.
boids_library(load_generator SOURCES load_generator.cpp PUBLIC boids_sdk PRIVATE Threads::Threads)
