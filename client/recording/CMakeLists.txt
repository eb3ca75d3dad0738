boids_library(recording
  SOURCES format.cpp frames.cpp player.cpp reader.cpp recorder.cpp summary.cpp
  PUBLIC boids_sdk
  PRIVATE PkgConfig::zstd)
set_target_properties(boids_recording PROPERTIES UNITY_BUILD ON)
