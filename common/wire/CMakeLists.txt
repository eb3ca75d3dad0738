boids_library(wire
  SOURCES boids.cpp compact.cpp json.cpp messages.cpp planes.cpp turnover.cpp
  PUBLIC boids_core boids_proto
  PRIVATE PkgConfig::zstd)
