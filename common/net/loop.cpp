#include "common/net/loop.hpp"

#include <csignal>
#include <utility>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

namespace boids::net {

namespace asio = boost::asio;

struct Loop::State {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_running{context.get_executor()};
  asio::signal_set signals{context};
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
  state_->signals.add(SIGINT);
  state_->signals.add(SIGTERM);
  state_->signals.async_wait(
      [this, callback = std::move(callback)](boost::system::error_code error, int /*signal*/) {
        if (error) return;
        state_->signals.clear();
        callback();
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
