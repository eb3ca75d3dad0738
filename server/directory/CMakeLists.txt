boids_library(directory PUBLIC boids_net boids_session PRIVATE spdlog::spdlog)
set_target_properties(boids_directory PROPERTIES UNITY_BUILD ON)
