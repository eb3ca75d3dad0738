boids_library(wire
  SOURCES boids.cpp compact.cpp messages.cpp planes.cpp
  PUBLIC boids_core boids_proto
  PRIVATE PkgConfig::zstd)
