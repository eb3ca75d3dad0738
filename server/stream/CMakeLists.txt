boids_library(stream PUBLIC boids_sim boids_wire Threads::Threads)
