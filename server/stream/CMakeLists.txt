boids_library(stream
  SOURCES broadcaster.cpp selector.cpp sieve.cpp streams.cpp throttle.cpp view.cpp
  PUBLIC boids_sim boids_wire
  PRIVATE hwy::hwy Threads::Threads)
set_source_files_properties(sieve.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
