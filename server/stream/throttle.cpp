#include "server/stream/throttle.hpp"

#include <algorithm>
#include <utility>

namespace boids::stream {
namespace {

/// A little under three snapshots: a probe for each would double the packets of a large audience.
constexpr Duration probe_interval = std::chrono::milliseconds(140);
/// Pongs cost the server more than small snapshots do, so a large audience is probed less often.
constexpr Duration probe_interval_per_viewer = std::chrono::milliseconds(1);
/// When all get a keyframe at once, the server itself is late with their pongs. If it took that for
/// slow links, it would probe them all more often, and so stay late.
constexpr Duration lateness_per_viewer = std::chrono::microseconds(150);
constexpr std::uint64_t bytes_per_probe = 32768;
constexpr Duration adjustment_interval = std::chrono::milliseconds(600);
/// Stalls that come closer together than this are taken for a slow link.
constexpr Duration calm_before_lone_stall = std::chrono::seconds(5);
constexpr double wanted_use = 0.65;
/// Between these multiples of the ideal the budget stays, so that boids do not come and go.
constexpr double least_of_ideal = 0.72;
constexpr double most_of_ideal = 1.25;

}  // namespace

std::uint32_t Throttle::probe(Time now, Link link) {
  last_sent_ = {last_sent_.number + 1, now, bytes_, link};
  unanswered_.push_back(last_sent_);
  return last_sent_.number;
}

Throttle::Turn Throttle::begin_turn(Time now, std::size_t audience) {
  if (draining_) {
    if (!unanswered_.empty()) return {};
    adjust(now);
    draining_ = false;
    return {.send = true, .probe = probe(now, Link::idle)};
  }
  const Duration patience =
      round_trip_ + max_lateness + static_cast<std::int64_t>(audience - 1) * lateness_per_viewer;
  if (!unanswered_.empty() && (now - unanswered_.front().sent > patience ||
                               bytes_ - last_answered_.bytes_before > max_unacknowledged_bytes)) {
    draining_ = true;
    ignores_next_wait_ = now > std::exchange(last_stall_, now) + calm_before_lone_stall;
    busy_bytes_ = busy_seconds_ = 0;  // The link has changed, so only what it does now counts.
    return {.probe = bytes_ == last_sent_.bytes_before ? std::nullopt : std::optional(probe(now))};
  }
  if (budget_ == unlimited) return {.send = true};
  if (now >= adjusted_ + adjustment_interval) adjust(now);
  // A snapshot between two probes shows how fast the link could go, even when it is not full.
  if (now < last_sent_.sent + probe_interval) return {.send = true};
  return {.send = true, .probe = probe(now)};
}

std::optional<std::uint32_t> Throttle::sent(Time now, std::size_t bytes, std::size_t steady_bytes,
                                            std::size_t boids, std::size_t audience) {
  bytes_ += bytes;
  boids_ = boids;
  // A keyframe says nothing of the steady cost, so until one is known it is taken to be a byte a
  // boid.
  const double cost = steady_bytes == 0 ? 1
                                        : static_cast<double>(steady_bytes) /
                                              static_cast<double>(std::max<std::size_t>(boids, 1));
  if (steady_bytes != 0 || bytes_per_boid_ == 0)
    bytes_per_boid_ += (cost - bytes_per_boid_) * (bytes_per_boid_ == 0 ? 1 : 0.3);
  const auto viewers = static_cast<std::int64_t>(budget_ == unlimited ? audience : 1);
  const Duration interval = std::max(probe_interval, viewers * probe_interval_per_viewer);
  if (now != last_sent_.sent && now < last_sent_.sent + interval &&
      bytes_ - last_sent_.bytes_before < bytes_per_probe)
    return std::nullopt;
  return probe(now);
}

void Throttle::on_pong(std::uint32_t number, Time now) {
  // A client may answer only the last of several pings.
  const auto answered = std::ranges::find(unanswered_, number, &Probe::number);
  if (answered == unanswered_.end()) return;
  const Probe ping = *answered;
  unanswered_.erase(unanswered_.begin(), answered + 1);
  round_trip_ = ping.link == Link::idle ? now - ping.sent : std::min(round_trip_, now - ping.sent);
  const bool busy = ping.sent + round_trip_ <= last_pong_ || (draining_ && ping.link != Link::idle);
  const bool counts = !std::exchange(ignores_next_wait_, false);
  if (busy && counts && ping.bytes_before > last_answered_.bytes_before) {
    const Time began = std::max(last_pong_, last_answered_.sent + round_trip_);
    busy_bytes_ =
        0.7 * busy_bytes_ + static_cast<double>(ping.bytes_before - last_answered_.bytes_before);
    busy_seconds_ = 0.7 * busy_seconds_ + std::max(to_seconds(now - began), 1e-5);
  }
  last_answered_ = ping;
  last_pong_ = now;
}

void Throttle::adjust(Time now) {
  adjusted_ = now;
  if (busy_seconds_ == 0 || bytes_per_boid_ == 0) return;
  const double ideal =
      wanted_use * busy_bytes_ / busy_seconds_ / snapshots_per_second / bytes_per_boid_;
  const double present = budget_ == unlimited ? static_cast<double>(boids_) : budget_;
  if (present > most_of_ideal * ideal) {
    // Stalls, as when a window is dragged, look like a very slow link. So no cut is to less than
    // an eighth.
    budget_ = std::max(least_budget, static_cast<std::uint32_t>(std::max(ideal, present / 8)));
  } else if (budget_ != unlimited && !draining_ && present < least_of_ideal * ideal) {
    // Each boid that is added costs several snapshots' worth at once, so they come in stages.
    const double raised = std::min(ideal, present * (ideal > 8 * present ? 4 : 1.5));
    budget_ = present > 2 * static_cast<double>(boids_) || raised > 1e6
                  ? unlimited
                  : static_cast<std::uint32_t>(raised);
  }
}

}  // namespace boids::stream
