boids_library(sdk
  SOURCES client.cpp credentials.cpp kept_tokens.cpp playback.cpp replica.cpp route.cpp
          scene.cpp server_clock.cpp transfer.cpp view_predictor.cpp
  PUBLIC boids_net boids_wire
  PRIVATE Threads::Threads)
