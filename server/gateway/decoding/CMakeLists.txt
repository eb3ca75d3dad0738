# A target of its own, so that the Python module has it without the network.
boids_library(decoding PUBLIC boids_session PRIVATE boids_scenario boids_tracing)
