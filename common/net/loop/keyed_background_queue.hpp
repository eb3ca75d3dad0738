#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "common/net/loop/background_queue.hpp"

namespace boids::net {

/// Runs slow jobs for a loop: those with the same key in order, and those with different keys side
/// by side. A key has a thread for as long as it has jobs. Belongs to the loop's thread.
class KeyedBackgroundQueue {
 public:
  explicit KeyedBackgroundQueue(Loop& loop) : loop_(loop) {}

  /// As BackgroundQueue::run().
  template <class Work, class Then>
  void run(const std::string& key, Work work, Then then) {
    Line& line = lines_.try_emplace(key, loop_).first->second;
    ++line.jobs;
    line.queue.run(std::move(work), [this, key, then = std::move(then)](const auto& result) {
      then(result);
      if (--lines_.at(key).jobs == 0) lines_.erase(key);
      if (lines_.empty() && when_idle_) std::exchange(when_idle_, nullptr)();
    });
  }

  /// Calls `then` once no job is left, which may be at once.
  void when_idle(std::function<void()> then) {
    if (lines_.empty()) {
      then();
    } else {
      when_idle_ = std::move(then);
    }
  }

 private:
  struct Line {
    explicit Line(Loop& loop) : queue(loop) {}

    BackgroundQueue queue;
    int jobs = 0;
  };

  Loop& loop_;
  std::map<std::string, Line> lines_;
  std::function<void()> when_idle_;
};

}  // namespace boids::net
