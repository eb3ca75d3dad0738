boids_library(analysis PUBLIC boids_csv boids_sim PRIVATE fmt::fmt)
