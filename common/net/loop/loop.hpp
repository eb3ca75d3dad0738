#pragma once

#include <functional>
#include <memory>

#include "common/core/clock.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace boids::net {

/// Runs the callbacks of sockets and timers, on whichever single thread calls a run function.
class Loop {
 public:
  Loop();
  ~Loop();

  /// Until stop().
  void run();
  /// Everything that is ready, and then whatever comes before the deadline.
  void run_until(Time deadline);
  /// At most one callback.
  void run_one_until(Time deadline);
  /// From any thread.
  void stop();
  /// From any thread: runs the callback on the loop's.
  void post(std::function<void()> callback);

  /// Calls back at the first Ctrl-C, SIGTERM or SIGHUP. For ten seconds, further ones do nothing.
  void on_stop_signal(std::function<void()> callback);

  /// For the rest of this folder.
  boost::asio::io_context& context();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Belongs to the loop's thread. Starting it again or destroying it cancels the callback.
class Timer {
 public:
  explicit Timer(Loop& loop);
  ~Timer();

  void start(Duration delay, std::function<void()> callback);
  void cancel();

 private:
  struct Wait;
  Loop& loop_;
  std::shared_ptr<Wait> wait_;
};

}  // namespace boids::net
