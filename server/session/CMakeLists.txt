boids_library(session
  SOURCES
    known_clients.cpp state.cpp tick_clock.cpp
    commands/checks.cpp commands/editing.cpp commands/limits.cpp
    protocol/describe.cpp protocol/panels.cpp protocol/read_handler.cpp
    room/hosting.cpp room/room.cpp
    simulation/commands.cpp simulation/simulation.cpp simulation/undo_history.cpp
    storage/journal.cpp storage/recovery.cpp storage/stored_stage.cpp storage/stored_world.cpp
    threads/inbox.cpp threads/runner.cpp
  PUBLIC boids_sim boids_store_interfaces boids_stream boids_wire Threads::Threads
  PRIVATE boids_scenario spdlog::spdlog)
