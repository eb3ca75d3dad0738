boids_library(gateway
  SOURCES access.cpp connection.cpp decoder.cpp dialect.cpp door.cpp gateway.cpp hosting.cpp limits.cpp
          metrics.cpp permissions.cpp
  PUBLIC boids_auth boids_directory
  PRIVATE boids_scenario PkgConfig::prometheus spdlog::spdlog)
