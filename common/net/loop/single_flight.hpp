#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace boids::net {

/// Keeps at most one call in flight for each key. Whoever asks while it is under way shares the
/// next one, so an answer is never older than its question. Belongs to the loop's thread.
template <class Answer>
class SingleFlight {
 public:
  using Then = std::function<void(const Answer&)>;
  /// Starts the call, and hands its answer to the argument, at once or later.
  using Call = std::function<void(Then)>;

  /// A key must always come with the same call.
  void run(const std::string& key, const Call& call, Then then) {
    const auto [waiting, is_idle] = waiting_.try_emplace(key);
    waiting->second.push_back(std::move(then));
    if (is_idle) start(key, call);
  }

  /// For a call that is repeated regularly, and that nobody waits for.
  void run_if_idle(const std::string& key, const Call& call) {
    if (waiting_.try_emplace(key).second) start(key, call);
  }

 private:
  void start(const std::string& key, const Call& call) {
    call([this, key, call, served = std::exchange(waiting_[key], {})](const Answer& answer) {
      for (const Then& then : served) then(answer);
      if (waiting_[key].empty()) {
        waiting_.erase(key);
      } else {
        start(key, call);
      }
    });
  }

  /// For each key whose call is under way: those who wait for the next.
  std::map<std::string, std::vector<Then>> waiting_;
};

}  // namespace boids::net
