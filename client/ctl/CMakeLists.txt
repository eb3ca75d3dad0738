boids_program(boidsctl EXCEPT load_generator.cpp
  PRIVATE boids_cli boids_csv boids_load_generator boids_osc boids_recording fmt::fmt
          nlohmann_json::nlohmann_json)

# A library, so that the benchmarks can use it too.
boids_library(load_generator SOURCES load_generator.cpp PUBLIC boids_sdk PRIVATE Threads::Threads)
