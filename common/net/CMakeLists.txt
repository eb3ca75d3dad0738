boids_library(net PUBLIC boids_core PRIVATE Boost::headers Boost::url OpenSSL::SSL Threads::Threads)

if(BOIDS_SANITIZE STREQUAL "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Asio uses atomic_thread_fence, of which g++ warns that ThreadSanitizer does not model it.
  target_compile_options(boids_net PRIVATE -Wno-tsan)
endif()
