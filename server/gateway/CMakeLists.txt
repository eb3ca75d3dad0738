boids_library(gateway
  SOURCES access.cpp connection.cpp requests/decoder.cpp gateway.cpp hello.cpp requests/hosting.cpp limits.cpp
          requests/message_format.cpp http/metrics.cpp http/origin_policy.cpp requests/permissions.cpp http/server_paths.cpp
          requests/step_decoder.cpp http/web_page.cpp
  PUBLIC boids_auth boids_directory
  PRIVATE boids_scenario PkgConfig::prometheus spdlog::spdlog ZLIB::ZLIB)
