boids_library(gateway
  PUBLIC boids_auth boids_directory
  PRIVATE boids_tracing boids_scenario PkgConfig::prometheus spdlog::spdlog ZLIB::ZLIB)
