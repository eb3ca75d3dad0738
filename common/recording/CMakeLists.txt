boids_library(recording_format PUBLIC boids_wire PRIVATE Boost::headers PkgConfig::zstd)
