boids_library(sim
  SOURCES
    assignments.cpp edits.cpp engine.cpp measures.cpp parameter_table.cpp parameters.cpp
    population.cpp state_hash.cpp
    things.cpp transfer.cpp workers.cpp
    kernel/models.cpp kernel/neighbours.cpp kernel/row_index.cpp kernel/row_sort.cpp
    phases/edges.cpp phases/flee.cpp phases/flocking.cpp phases/noise.cpp phases/predators.cpp
    phases/twins.cpp
  PUBLIC boids_core
  PRIVATE hwy::hwy Threads::Threads)

if(BOIDS_SANITIZE STREQUAL "thread")
  # ThreadSanitizer cannot see the synchronisation inside a prebuilt TBB, and reports false races.
  target_compile_definitions(boids_sim PRIVATE BOIDS_PLAIN_THREADS)
else()
  target_link_libraries(boids_sim PRIVATE TBB::tbb)
endif()
