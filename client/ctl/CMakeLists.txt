set(generator load/load_generator.cpp load/reader.cpp)
boids_program(boidsctl EXCEPT ${generator}
  PRIVATE boids_cli boids_csv boids_load_generator boids_osc boids_recording fmt::fmt
          nlohmann_json::nlohmann_json)

# A library, so that the benchmarks can use it too.
boids_library(load_generator SOURCES ${generator} PUBLIC boids_sdk PRIVATE Threads::Threads)
