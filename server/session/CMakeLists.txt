boids_library(session
  SOURCES commands.cpp describe.cpp editing.cpp inbox.cpp journal.cpp ledger.cpp limits.cpp pacer.cpp
          reading.cpp recovery.cpp roster.cpp runner.cpp session.cpp state.cpp stored_world.cpp
  PUBLIC boids_sim boids_stream boids_wire Threads::Threads
  PRIVATE boids_scenario spdlog::spdlog)
