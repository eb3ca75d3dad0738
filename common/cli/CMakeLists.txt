boids_library(cli PUBLIC boids_core PRIVATE CLI11::CLI11 fmt::fmt)
