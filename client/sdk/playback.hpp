#pragma once

#include <deque>
#include <optional>
#include <utility>

#include "client/sdk/scene.hpp"
#include "common/core/space.hpp"

namespace boids::sdk {

/// Turns twenty snapshots a second into smooth motion, by showing the world a little in the past,
/// between two snapshots that have both arrived. It stays just far enough back for the latest of
/// the recent snapshots, and gets there by running a little fast or slow. It never guesses ahead,
/// and never runs backward.
class Playback {
 public:
  static constexpr std::size_t max_snapshots = 32;

  void add(Scene scene, Time arrived);
  /// One that has been shown, so that the next can be decoded into its memory.
  Scene take_spare() { return std::exchange(spare_, {}); }

  /// From now on, shows the moment that is `offset` behind our clock, whatever the link does.
  /// Viewers that agree on the server's clock and on a delay then show the same moment.
  void keep_step(Duration offset) { fixed_offset_ = offset; }

  /// For a new connection, whose server may have another clock.
  void clear() { *this = {}; }

  /// Valid until the next call. Empty before the first snapshot.
  const Scene& scene_at(Time now, const Space& space);

 private:
  void advance(Time now);

  std::deque<Scene> scenes_;
  /// For each recent snapshot, the least offset at which it would have come in time.
  std::deque<Duration> needs_;
  /// Our clock minus the moment to show, which is on the server's.
  Duration offset_{};
  std::optional<Duration> fixed_offset_;
  Duration shown_time_ = -std::chrono::hours(1'000'000);
  Time shown_at_{};
  Scene blended_;
  Scene spare_;
};

}  // namespace boids::sdk
