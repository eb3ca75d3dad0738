boids_library(recording PUBLIC boids_csv boids_sdk PRIVATE Boost::headers fmt::fmt PkgConfig::zstd)
