boids_library(stream
  SOURCES broadcaster.cpp region_filter.cpp selector.cpp streams.cpp throttle.cpp view.cpp
  PUBLIC boids_sim boids_wire
  PRIVATE hwy::hwy Threads::Threads)
set_source_files_properties(region_filter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
