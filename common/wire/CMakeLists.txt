boids_library(wire PUBLIC boids_core boids_proto PRIVATE PkgConfig::zstd)
