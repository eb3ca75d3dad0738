boids_library(stream
  SOURCES broadcaster.cpp snapshot.cpp
  PUBLIC boids_sim boids_wire
  PRIVATE Threads::Threads)
