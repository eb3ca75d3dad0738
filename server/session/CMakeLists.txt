boids_library(session
  PUBLIC boids_sim boids_store_interfaces boids_stream boids_wire Threads::Threads
  PRIVATE boids_csv boids_scenario spdlog::spdlog)
