boids_library(csv PUBLIC boids_core PRIVATE fmt::fmt)
