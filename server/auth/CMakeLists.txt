boids_library(auth
  SOURCES access.cpp guess_limiter.cpp keyring.cpp owner_token.cpp secret.cpp
  PUBLIC boids_net boids_store_interfaces boids_wire
  PRIVATE OpenSSL::Crypto spdlog::spdlog)
