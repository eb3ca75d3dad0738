#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <utility>

#include "common/net/loop/background_queue.hpp"
#include "server/store/interfaces/registry.hpp"

namespace boids::directory {

/// A server's place in a cluster: it keeps the lease renewed, and puts other calls to the registry
/// between the renewals. Belongs to the network thread, as do its callbacks.
class Membership {
 public:
  struct Hooks {
    std::function<v1::ServerInfo()> report;
    /// After each renewal, also one that failed. It gets the last good renewal before this one.
    std::function<void(const store::Registry::Renewal& before)> on_renewal;
  };

  Membership(net::Loop& loop, store::Registry& registry, Duration lease_length, Hooks hooks);

  /// Takes the first lease, and waits for the registry to do so.
  Result<> join();
  /// Ends the lease now, so that the others take over at once.
  void resign(std::function<void()> then);

  /// Calls `work()` on a background thread, and `then` with its Result. Answers come in the order
  /// in which the registry gave them. Calls go to that thread one at a time, so a renewal waits for
  /// one at most. During an outage they fail at once.
  template <class Work, class Then>
  void ask(Work work, Then then) {
    using Answer = decltype(work());
    if (outage_) return then(Answer(*outage_));
    calls_.emplace_back([this, work = std::move(work), then = std::move(then)] {
      background_.run(
          [this, work]() -> Answer {
            if (failed_call_) return *failed_call_;
            Answer answer = work();
            if (answer.failed_with(Error::Code::unavailable)) failed_call_ = answer.error();
            return answer;
          },
          [this, then](const Answer& answer) {
            then(answer);
            calls_.pop_front();
            if (!calls_.empty()) calls_.front()();
          });
    });
    if (calls_.size() == 1) calls_.front()();
  }

  const store::Registry::Renewal& latest() const { return latest_; }
  /// Why the last renewal failed, if it did.
  const std::optional<Error>& outage() const { return outage_; }
  /// When our sessions must stop, unless a renewal comes first.
  Time safe_until() const { return safe_until_; }
  /// After an outage every lease has lapsed, so the others get some time to renew theirs.
  bool is_in_grace_period() const { return Clock::now() < in_touch_since_ + lease_length_ * 3 / 8; }

 private:
  Duration renewal_interval() const { return lease_length_ / 8; }
  Result<> wait_for_own_url();
  void renew();
  void on_renewal(Time asked, const Result<store::Registry::Renewal>& renewal);

  store::Registry& registry_;
  const Duration lease_length_;
  Hooks hooks_;
  store::Registry::Renewal latest_;
  Time safe_until_{};
  Time in_touch_since_{};
  bool has_resigned_ = false;
  std::optional<Error> outage_;
  std::optional<Error> failed_call_;  ///< Since the last renewal. Belongs to the background thread.
  std::deque<std::function<void()>> calls_;  ///< The first is under way.
  net::Timer timer_;
  net::BackgroundQueue background_;
};

}  // namespace boids::directory
