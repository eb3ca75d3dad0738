boids_library(gateway
  SOURCES connection.cpp gateway.cpp hello.cpp limits.cpp
          http/metrics.cpp http/origin_policy.cpp http/server_paths.cpp http/web_page.cpp
          requests/decoder.cpp requests/hosting.cpp requests/message_format.cpp
          requests/permissions.cpp requests/step_decoder.cpp
  PUBLIC boids_auth boids_directory
  PRIVATE boids_scenario PkgConfig::prometheus spdlog::spdlog ZLIB::ZLIB)
