boids_library(auth PUBLIC boids_net boids_store_interfaces boids_wire PRIVATE OpenSSL::Crypto spdlog::spdlog)
