#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "common/core/clock.hpp"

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

  std::size_t size() const {
    const std::lock_guard lock(mutex_);
    return items_.size();
  }

  /// Waits for an item, the deadline or a stop request, and takes all there are.
  std::vector<Item> take(const std::stop_token& stop, std::optional<Time> deadline = std::nullopt) {
    std::unique_lock lock(mutex_);
    const auto any = [this] { return !items_.empty(); };
    if (deadline) {
      wake_.wait_until(lock, stop, *deadline, any);
    } else {
      wake_.wait(lock, stop, any);
    }
    return std::exchange(items_, {});
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<Item> items_;
};

}  // namespace boids
