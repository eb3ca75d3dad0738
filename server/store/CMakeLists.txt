boids_library(store
  PUBLIC boids_net boids_store_interfaces
  PRIVATE boids_wire Boost::url OpenSSL::Crypto PkgConfig::hiredis spdlog::spdlog PkgConfig::sqlite)
if(hiredis_ssl_FOUND)
  target_link_libraries(boids_store PRIVATE PkgConfig::hiredis_ssl OpenSSL::SSL)
  set_source_files_properties(redis_tls.cpp PROPERTIES COMPILE_DEFINITIONS BOIDS_HAS_HIREDIS_SSL)
endif()
