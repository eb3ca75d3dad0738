boids_library(sdk
  SOURCES client.cpp credentials.cpp kept_tokens.cpp playback.cpp replica.cpp transfer.cpp
  PUBLIC boids_net boids_wire)
