boids_program(boidsctl EXCEPT load_generator.cpp
  PRIVATE boids_cli boids_csv boids_load_generator boids_osc boids_recording fmt::fmt
          nlohmann_json::nlohmann_json)
set_target_properties(boidsctl PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)

# A library, so that the benchmarks can use it too.
boids_library(load_generator SOURCES load_generator.cpp PUBLIC boids_sdk PRIVATE Threads::Threads)
