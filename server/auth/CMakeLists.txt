boids_library(auth
  SOURCES guesses.cpp keyring.cpp owner_token.cpp secret.cpp
  PUBLIC boids_wire
  PRIVATE OpenSSL::Crypto)
