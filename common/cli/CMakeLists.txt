boids_library(cli PUBLIC boids_core PRIVATE CLI11::CLI11 fmt::fmt)
# Most of each file's build is CLI11's header.
set_target_properties(boids_cli PROPERTIES UNITY_BUILD ON)
