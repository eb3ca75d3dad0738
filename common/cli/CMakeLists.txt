boids_library(cli SOURCES command_line.cpp PUBLIC boids_core PRIVATE CLI11::CLI11)
