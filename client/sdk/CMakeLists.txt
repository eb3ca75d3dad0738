boids_library(sdk
  SOURCES client.cpp credentials.cpp kept_tokens.cpp load.cpp lookout.cpp playback.cpp replica.cpp route.cpp
          scene.cpp server_clock.cpp transfer.cpp
  PUBLIC boids_cli boids_net boids_wire
  PRIVATE Threads::Threads)
