boids_library(wire SOURCES boids.cpp messages.cpp PUBLIC boids_core boids_proto)
