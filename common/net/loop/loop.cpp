#include "common/net/loop/loop.hpp"

#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "common/core/os/signals.hpp"

namespace boids::net {

namespace asio = boost::asio;

struct Loop::State {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_running{context.get_executor()};
  /// Asio's signal_set would restore the default action when it goes, and a signal would then kill
  /// a program that is still cleaning up.
  asio::posix::stream_descriptor stop_request{context};
};

Loop::Loop() : state_(std::make_unique<State>()) {}
Loop::~Loop() = default;

void Loop::run() { state_->context.run(); }

void Loop::run_until(Time deadline) {
  state_->context.poll();
  state_->context.run_until(deadline);
}

void Loop::run_one_until(Time deadline) { state_->context.run_one_until(deadline); }
void Loop::stop() { state_->context.stop(); }
void Loop::post(std::function<void()> callback) {
  asio::post(state_->context, std::move(callback));
}
asio::io_context& Loop::context() { return state_->context; }

void Loop::on_stop_signal(std::function<void()> callback) {
  // Longer than a server may take to store its sessions and close its connections.
  catch_stop_signals(std::chrono::seconds(10));
  state_->stop_request.assign(open_stop_descriptor());
  state_->stop_request.async_wait(
      asio::posix::descriptor_base::wait_read,
      [callback = std::move(callback)](boost::system::error_code error) {
        if (!error) callback();
      });
}

struct Timer::Wait {
  asio::steady_timer timer;
};

Timer::Timer(Loop& loop) : loop_(loop) {}
Timer::~Timer() = default;

void Timer::start(Duration delay, std::function<void()> callback) {
  wait_ = std::make_shared<Wait>(Wait{asio::steady_timer(loop_.context(), delay)});
  // Asio cannot cancel a wait that has already expired, so the callback checks that it is wanted.
  wait_->timer.async_wait(
      [wanted = std::weak_ptr(wait_), callback = std::move(callback)](boost::system::error_code) {
        if (!wanted.expired()) callback();
      });
}

void Timer::cancel() { wait_.reset(); }

}  // namespace boids::net
