boids_program(boids-server
  SOURCES listings.cpp main.cpp options.cpp outputs.cpp progress.cpp serve.cpp simulate.cpp
  PRIVATE boids_cli boids_csv boids_gateway boids_scenario nlohmann_json::nlohmann_json spdlog::spdlog)
