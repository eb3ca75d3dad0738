boids_library(session
  SOURCES describe.cpp editing.cpp pacer.cpp reading.cpp runner.cpp session.cpp
  PUBLIC boids_sim boids_stream boids_wire Threads::Threads
  PRIVATE boids_scenario spdlog::spdlog)
