boids_library(sdk
  SOURCES client.cpp credentials.cpp kept_tokens.cpp load.cpp lookout.cpp playback.cpp replica.cpp scene.cpp
          transfer.cpp
  PUBLIC boids_net boids_wire
  PRIVATE Threads::Threads)
