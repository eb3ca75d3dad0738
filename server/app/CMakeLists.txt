boids_program(boids-server
  SOURCES main.cpp options.cpp serve.cpp simulate.cpp
  PRIVATE boids_cli boids_csv boids_gateway boids_scenario nlohmann_json::nlohmann_json spdlog::spdlog)
