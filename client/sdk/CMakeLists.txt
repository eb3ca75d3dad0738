boids_library(sdk
  SOURCES client.cpp credentials.cpp kept_tokens.cpp playback.cpp qr_code.cpp replica.cpp route.cpp
          scene.cpp server_clock.cpp transfer.cpp view_predictor.cpp
  PUBLIC boids_net boids_wire
  PRIVATE Threads::Threads)
if(qrencode_FOUND)
  target_link_libraries(boids_sdk PRIVATE PkgConfig::qrencode)
  set_source_files_properties(qr_code.cpp PROPERTIES COMPILE_DEFINITIONS BOIDS_HAS_QRENCODE)
endif()
