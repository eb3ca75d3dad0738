boids_library(directory
  SOURCES directory.cpp launch.cpp
  PUBLIC boids_net boids_session
  PRIVATE spdlog::spdlog)
