boids_library(directory
  SOURCES cluster_directory.cpp directory.cpp launch.cpp local_directory.cpp residents.cpp survey.cpp
  PUBLIC boids_net boids_session
  PRIVATE spdlog::spdlog)
set_target_properties(boids_directory PROPERTIES UNITY_BUILD ON)
