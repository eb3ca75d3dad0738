boids_library(gateway
  SOURCES connection.cpp decoder.cpp gateway.cpp
  PUBLIC boids_net boids_session
  PRIVATE boids_scenario)
