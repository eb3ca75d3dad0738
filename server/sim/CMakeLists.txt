boids_library(sim
  SOURCES
    assignments.cpp capsule.cpp edits.cpp engine.cpp inspection.cpp measures.cpp obstacles.cpp
    parameter_table.cpp parameters.cpp population.cpp state_hash.cpp structure.cpp things.cpp
    transfer.cpp workers.cpp
    kernel/models.cpp kernel/neighbours.cpp kernel/row_index.cpp kernel/row_sort.cpp
    phases/attraction.cpp phases/avoidance.cpp phases/collisions.cpp phases/deaths.cpp
    phases/flee.cpp phases/flocking.cpp phases/home.cpp phases/hunger.cpp phases/leaders.cpp
    phases/motion.cpp phases/noise.cpp phases/predators.cpp phases/twins.cpp phases/vision.cpp
  PUBLIC boids_core
  PRIVATE hwy::hwy Threads::Threads)

if(BOIDS_SANITIZE STREQUAL "thread")
  # ThreadSanitizer cannot see the synchronisation inside a prebuilt TBB, and reports false races.
  target_compile_definitions(boids_sim PRIVATE BOIDS_PLAIN_THREADS)
else()
  target_link_libraries(boids_sim PRIVATE TBB::tbb)
endif()

# Highway includes each of these several times over, so they cannot share a translation unit.
set_source_files_properties(kernel/models.cpp kernel/neighbours.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
