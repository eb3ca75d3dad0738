boids_library(store
  SOURCES data_file.cpp database.cpp redis.cpp redis_store.cpp redis_url.cpp sqlite_store.cpp
  PUBLIC boids_net boids_store_interfaces
  PRIVATE boids_auth Boost::url PkgConfig::hiredis spdlog::spdlog SQLite::SQLite3)
