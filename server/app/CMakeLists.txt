boids_program(boids-server
  PRIVATE boids_analysis boids_tracing boids_cli boids_csv boids_gallery boids_gateway boids_recording_format
          boids_scenario boids_store boids_web nlohmann_json::nlohmann_json spdlog::spdlog)
