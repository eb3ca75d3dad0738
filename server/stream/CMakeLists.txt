boids_library(stream
  SOURCES broadcaster.cpp selector.cpp streams.cpp throttle.cpp view.cpp
  PUBLIC boids_sim boids_wire Threads::Threads)
