#pragma once

#include <coroutine>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

// Lets code on the loop's thread wait for a callback with co_await, without including Asio.

namespace boids::net {

/// The return type of a coroutine that starts at once, and that nobody waits for.
struct Detached {
  struct promise_type {  // NOLINT(readability-identifier-naming): the language chooses the name.
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

/// co_await calls `start(callback)`, and gives the value that the callback is called with, at once
/// or later. If `is_cancelled()` by then, or the callback is dropped, the coroutine is destroyed
/// instead of resumed.
template <class Value>
class CallbackResult {
 public:
  using Start = std::function<void(std::function<void(const Value&)>)>;

  CallbackResult(Start start, std::function<bool()> is_cancelled)
      : start_(std::move(start)), is_cancelled_(std::move(is_cancelled)) {}

  bool await_ready() const { return false; }
  Value await_resume() { return std::move(*value_); }

  void await_suspend(std::coroutine_handle<> coroutine) {
    // A copy, because a callback that comes at once may finish the coroutine, and this with it.
    const Start start = start_;
    const auto waiting = std::make_shared<Suspended>(coroutine.address(), &destroy);
    start([this, waiting](const Value& value) {
      if (is_cancelled_()) return;
      value_ = value;
      std::coroutine_handle<>::from_address(waiting->release()).resume();
    });
  }

 private:
  /// Owns the coroutine, by its address, until it is resumed.
  using Suspended = std::unique_ptr<void, void (*)(void*)>;
  static void destroy(void* address) { std::coroutine_handle<>::from_address(address).destroy(); }

  Start start_;
  std::function<bool()> is_cancelled_;
  std::optional<Value> value_;
};

}  // namespace boids::net
