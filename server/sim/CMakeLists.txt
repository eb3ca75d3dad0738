boids_library(sim PUBLIC boids_core PRIVATE hwy::hwy Threads::Threads)

# Lets a loop with a choice in it vectorise. Results do not change.
target_compile_options(boids_sim PRIVATE -fno-trapping-math)

if(BOIDS_SANITIZE STREQUAL "thread")
  # ThreadSanitizer cannot see the synchronisation inside a prebuilt TBB, and reports false races.
  target_compile_definitions(boids_sim PRIVATE BOIDS_PLAIN_THREADS)
else()
  target_link_libraries(boids_sim PRIVATE TBB::tbb)
endif()

# Highway includes each of these several times over, so they cannot share a translation unit.
set_source_files_properties(index/reorder.cpp index/row_sort.cpp index/survey.cpp
  interpreter/arithmetic.cpp steering/steering.cpp kernel/neighbours.cpp
  world/ray_fan.cpp measures/nearest_distance.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Its ranges have names, such as `speed`, that other files use for variables.
set_source_files_properties(parameters/parameter_table.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
