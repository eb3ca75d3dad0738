boids_library(directory PUBLIC boids_net boids_session PRIVATE spdlog::spdlog)
