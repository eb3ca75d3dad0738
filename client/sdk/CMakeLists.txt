boids_library(sdk PUBLIC boids_net boids_wire PRIVATE boids_tracing Threads::Threads)
