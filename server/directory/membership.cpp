#include "server/directory/membership.hpp"

#include <algorithm>
#include <thread>

#include <spdlog/spdlog.h>

namespace boids::directory {

Membership::Membership(net::Loop& loop, store::Registry& registry, Duration lease_length,
                       Hooks hooks)
    : registry_(registry),
      lease_length_(lease_length),
      hooks_(std::move(hooks)),
      timer_(loop),
      background_(loop) {}

Result<> Membership::join() {
  TRY(wait_for_own_url());
  const Time asked = Clock::now();
  on_renewal(asked, TRY(registry_.renew(hooks_.report(), lease_length_)));
  return Done{};
}

/// A lease under our URL may be left over from this server's last run, so wait for it to expire.
Result<> Membership::wait_for_own_url() {
  const std::string url = hooks_.report().url();
  bool has_waited = false;
  for (const Time end = Clock::now() + lease_length_ + renewal_interval(); Clock::now() < end;
       std::this_thread::sleep_for(renewal_interval() / 5)) {
    const auto reports = TRY(registry_.records()).reports;
    if (std::ranges::none_of(reports, [&](const auto& each) { return each.url() == url; }))
      return Done{};
    if (!std::exchange(has_waited, true))
      spdlog::info("waiting for an earlier lease of {} to expire", url);
  }
  return Error{"another server of the cluster advertises " + url +
               "; give each its own --advertise, and a load balancer's address as --link-url"};
}

void Membership::resign(std::function<void()> then) {
  has_resigned_ = true;
  ask([this] { return registry_.resign(); }, [then = std::move(then)](const Result<>&) { then(); });
}

void Membership::renew() {
  if (has_resigned_) return;
  background_.run(
      [this, self = hooks_.report()] {
        const Time asked = Clock::now();
        auto renewal = registry_.renew(self, lease_length_);
        failed_call_ = renewal ? std::nullopt : std::optional(renewal.error());
        return std::pair(asked, std::move(renewal));
      },
      [this](const auto& answer) { on_renewal(answer.first, answer.second); });
}

void Membership::on_renewal(Time asked, const Result<store::Registry::Renewal>& renewal) {
  timer_.start(renewal_interval(), [this] { renew(); });
  if (!renewal) {
    if (!std::exchange(outage_, renewal.error()))
      spdlog::error("edits are refused, and sessions will freeze: {}", renewal.error().message);
    hooks_.on_renewal(latest_);
    return;
  }
  if (outage_) spdlog::info("Redis is back");
  if (std::exchange(outage_, std::nullopt) || asked > safe_until_) in_touch_since_ = Clock::now();
  // The last quarter is a margin, in case the clocks run at different rates.
  safe_until_ = asked + lease_length_ * 3 / 4;
  hooks_.on_renewal(std::exchange(latest_, *renewal));
}

}  // namespace boids::directory
