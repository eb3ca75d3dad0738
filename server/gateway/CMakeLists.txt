file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp http/*.cpp requests/*.cpp)
boids_library(gateway SOURCES ${sources}
  PUBLIC boids_auth boids_decoding boids_directory
  PRIVATE boids_scenario PkgConfig::prometheus spdlog::spdlog ZLIB::ZLIB)
