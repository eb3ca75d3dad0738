boids_library(net
  SOURCES address.cpp datagrams.cpp loop/loop.cpp machine.cpp owner_note.cpp
          websocket/channel.cpp websocket/connector.cpp websocket/direct_writer.cpp
          websocket/handshake.cpp websocket/listener.cpp websocket/tls.cpp websocket/transport.cpp
  PUBLIC boids_core
  PRIVATE Boost::headers Boost::url OpenSSL::SSL Threads::Threads)

if(BOIDS_SANITIZE STREQUAL "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Asio uses atomic_thread_fence, of which g++ warns that ThreadSanitizer does not model it.
  target_compile_options(boids_net PRIVATE -Wno-tsan)
endif()
