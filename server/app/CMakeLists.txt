boids_program(boids-server
  SOURCES config_file.cpp listings.cpp main.cpp migrate.cpp offline_run.cpp options.cpp outputs.cpp
          serve.cpp serve_options.cpp simulate.cpp
  PRIVATE boids_cli boids_csv boids_gallery boids_gateway boids_scenario boids_store boids_web
          nlohmann_json::nlohmann_json spdlog::spdlog)
