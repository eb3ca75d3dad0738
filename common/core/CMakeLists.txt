boids_library(core
  SOURCES destination.cpp files.cpp require.cpp signals.cpp system.cpp text.cpp version.cpp
  PRIVATE fmt::fmt ICU::uc)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS BOIDS_VERSION="${PROJECT_VERSION}")
