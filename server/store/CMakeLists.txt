boids_library(store
  SOURCES database.cpp sqlite_store.cpp
  PUBLIC boids_core
  PRIVATE boids_auth SQLite::SQLite3)
