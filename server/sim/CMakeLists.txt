boids_library(sim
  SOURCES
    engine.cpp tick/mixed_flock.cpp workers.cpp
    edits/change.cpp edits/depth.cpp edits/edits.cpp edits/population.cpp edits/things.cpp
    edits/timeline.cpp edits/transfer.cpp edits/undo.cpp
    formula/examples.cpp formula/lexer.cpp formula/parser.cpp formula/vocabulary.cpp
    index/grid.cpp index/row_index.cpp index/row_sort.cpp
    interpreter/arithmetic.cpp interpreter/evaluator.cpp interpreter/graph.cpp interpreter/lowering.cpp
    interpreter/program.cpp
    kernel/neighbours.cpp kernel/search_plan.cpp
    measures/correlation.cpp measures/forces.cpp measures/inspection.cpp measures/measure_table.cpp
    measures/measures.cpp measures/spacing.cpp measures/state_hash.cpp
    parameters/assignments.cpp parameters/model_table.cpp parameters/parameter_table.cpp
    parameters/parameters.cpp
    phases/actions.cpp phases/attraction.cpp phases/avoidance.cpp phases/collisions.cpp phases/deaths.cpp
    phases/flee.cpp phases/flocking.cpp phases/formulas.cpp phases/home.cpp phases/hunger.cpp
    phases/leaders.cpp phases/motion.cpp phases/noise.cpp phases/predators.cpp phases/twins.cpp
    phases/vision.cpp
    steering/species_rules.cpp steering/steering.cpp
    world/actions.cpp world/capsule.cpp world/circles.cpp world/obstacles.cpp world/world.cpp
  PUBLIC boids_core
  PRIVATE hwy::hwy Threads::Threads)

# Lets a loop with a choice in it vectorise. Results do not change.
target_compile_options(boids_sim PRIVATE -fno-trapping-math)

if(BOIDS_SANITIZE STREQUAL "thread")
  # ThreadSanitizer cannot see the synchronisation inside a prebuilt TBB, and reports false races.
  target_compile_definitions(boids_sim PRIVATE BOIDS_PLAIN_THREADS)
else()
  target_link_libraries(boids_sim PRIVATE TBB::tbb)
endif()

# Highway includes each of these several times over, so they cannot share a translation unit.
set_source_files_properties(interpreter/arithmetic.cpp steering/steering.cpp kernel/neighbours.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Its ranges have names, such as `speed`, that other files use for variables.
set_source_files_properties(parameters/parameter_table.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
