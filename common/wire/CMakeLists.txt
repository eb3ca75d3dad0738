boids_library(wire
  SOURCES boids.cpp compact.cpp compact_axis.cpp compact_depth.cpp json.cpp measures.cpp messages.cpp
          picture_delta.cpp planes.cpp request_table.cpp
  PUBLIC boids_core boids_proto
  PRIVATE PkgConfig::zstd)
