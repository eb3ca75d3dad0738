boids_library(csv SOURCES boid_reader.cpp boid_writer.cpp records.cpp PUBLIC boids_core)
