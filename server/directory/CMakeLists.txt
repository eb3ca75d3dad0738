boids_library(directory
  SOURCES cluster_directory.cpp cluster_state.cpp directory.cpp launch.cpp loaded_sessions.cpp
          local_directory.cpp membership.cpp placement.cpp
  PUBLIC boids_net boids_session
  PRIVATE spdlog::spdlog)
set_target_properties(boids_directory PROPERTIES UNITY_BUILD ON)
