#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "common/core/clock.hpp"

namespace boids::stream {

/// Fits one viewer's snapshots to its link. It sees the link through probes, which are WebSocket
/// pings: the pong says that all that was sent before the ping has arrived.
///
/// A probe that is late stops the snapshots until the link has drained, so delay cannot grow. Two
/// probes with a busy link between them measure its capacity, and the number of boids is set so
/// that snapshots use about two thirds of that. A lone stall says nothing of the capacity, so after
/// one the link is measured only from its first pong on.
class Throttle {
 public:
  static constexpr std::uint32_t unlimited = UINT32_MAX;
  static constexpr std::uint32_t least_budget = 64;
  /// Beyond the link's own round trip, in a small audience.
  static constexpr Duration max_lateness = std::chrono::milliseconds(200);
  static constexpr std::uint64_t max_unacknowledged_bytes = std::uint64_t{4} << 20U;

  /// What to do for one snapshot. A probe is a number to send as a ping.
  struct Turn {
    bool send = false;
    std::optional<std::uint32_t> probe{};  ///< Before the snapshot, or instead of it.
  };

  /// The probe that opens a connection, before anything is sent.
  std::uint32_t first_probe(Time now) { return probe(now, Link::idle); }
  /// `audience` counts the session's viewers.
  Turn begin_turn(Time now, std::size_t audience = 1);
  /// `steady_bytes` leaves out what was spent on boids new to the viewer. Returns a probe to send
  /// after the snapshot.
  std::optional<std::uint32_t> sent(Time now, std::size_t bytes, std::size_t steady_bytes,
                                    std::size_t boids, std::size_t audience = 1);
  void on_pong(std::uint32_t number, Time now);

  /// How many boids the link can carry.
  std::uint32_t budget() const { return budget_; }

 private:
  enum class Link : std::uint8_t { in_use, idle };

  struct Probe {
    std::uint32_t number = 0;
    Time sent{};
    std::uint64_t bytes_before = 0;
    Link link = Link::in_use;
  };

  std::uint32_t probe(Time now, Link link = Link::in_use);
  /// Fits the budget to the link. While that drains, the budget is never raised.
  void adjust(Time now);

  std::deque<Probe> unanswered_;
  Probe last_sent_;
  Probe last_answered_;
  Time last_pong_{};
  std::uint64_t bytes_ = 0;
  Duration round_trip_{};
  bool draining_ = false;
  Time last_stall_{};
  bool ignores_next_wait_ = false;

  /// Recent bytes that crossed a busy link, and how long they took.
  double busy_bytes_ = 0;
  double busy_seconds_ = 0;
  double bytes_per_boid_ = 0;
  std::size_t boids_ = 0;
  std::uint32_t budget_ = unlimited;
  Time adjusted_{};
};

}  // namespace boids::stream
