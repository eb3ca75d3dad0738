boids_library(core SOURCES files.cpp require.cpp system.cpp text.cpp version.cpp PRIVATE fmt::fmt ICU::uc)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS BOIDS_VERSION="${PROJECT_VERSION}")
