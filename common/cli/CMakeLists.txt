boids_library(cli SOURCES command_line.cpp progress.cpp PUBLIC boids_core PRIVATE CLI11::CLI11 fmt::fmt)
