boids_library(session
  SOURCES
    roster.cpp session.cpp state.cpp tick_clock.cpp
    commands/bookmarks.cpp commands/commands.cpp commands/editing.cpp commands/limits.cpp
    commands/reply_cache.cpp commands/room.cpp commands/undo_history.cpp commands/undoing.cpp
    protocol/describe.cpp protocol/panels.cpp protocol/read_handler.cpp
    storage/journal.cpp storage/recovery.cpp storage/stored_stage.cpp storage/stored_world.cpp
    threads/inbox.cpp threads/runner.cpp
  PUBLIC boids_sim boids_store_interfaces boids_stream boids_wire Threads::Threads
  PRIVATE boids_scenario spdlog::spdlog)
