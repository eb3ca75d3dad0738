boids_program(boidsctl
  SOURCES flock_verbs.cpp main.cpp output.cpp status.cpp thing_verbs.cpp verbs.cpp world_verbs.cpp
  PRIVATE boids_cli boids_csv boids_sdk fmt::fmt nlohmann_json::nlohmann_json)
