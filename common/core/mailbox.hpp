#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <utility>
#include <vector>

namespace boids {

/// Carries items from any thread to one.
template <class Item>
class Mailbox {
 public:
  void post(Item item) {
    const std::lock_guard lock(mutex_);
    items_.push_back(std::move(item));
    wake_.notify_one();
  }

  /// Waits for an item or a stop request, and takes all there are.
  std::vector<Item> take(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, stop, [this] { return !items_.empty(); });
    return std::exchange(items_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<Item> items_;
};

}  // namespace boids
