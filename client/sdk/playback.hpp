#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "boids/v1/protocol.pb.h"
#include "common/core/boid_table.hpp"
#include "common/core/clock.hpp"
#include "common/core/result.hpp"
#include "common/core/space.hpp"

namespace boids::sdk {

struct Body {
  std::uint32_t id = 0;
  Vec2 at;
  Vec2 velocity;
  std::uint8_t species = 0;
};

struct Predator : Body {
  std::optional<float> hunger;  ///< Percent.
  std::optional<std::uint32_t> target;
};

/// Its id is its member's.
struct Cursor : Body {
  v1::Cursor::Mode mode{};
};

/// Everything that moves, at one moment. Each list ascends by id.
struct Scene {
  std::uint64_t epoch = 0;
  std::uint64_t tick = 0;
  std::uint32_t total_boids = 0;
  std::vector<Body> boids;
  std::vector<Predator> predators;
  std::vector<Body> leaders;
  std::vector<Cursor> cursors;
};

/// Turns twenty snapshots a second into smooth motion, by showing the world a little in the past,
/// between two snapshots that have both arrived. It never guesses ahead, and never runs backward.
class Playback {
 public:
  /// Two snapshot intervals: one may come a whole interval late without a stall.
  static constexpr Duration delay = 2 * snapshot_interval;
  static constexpr std::size_t max_snapshots = 32;

  Result<> add(const v1::Snapshot& snapshot, Time arrived);

  /// For a new connection, whose server may have another clock.
  void clear() { *this = {}; }

  /// Valid until the next call. Empty before the first snapshot.
  const Scene& scene_at(Time now, const Space& space);

 private:
  struct Key {
    Scene scene;
    Duration time;  ///< On the server's clock.
    bool paused;
  };

  std::deque<Key> keys_;
  /// Our clock minus the server's, as the quickest recent snapshots showed it.
  Duration offset_{};
  /// Grows when a slow world sends snapshots less often.
  Duration interval_ = snapshot_interval;
  Duration shown_time_ = Duration::min();
  Scene blended_;
};

}  // namespace boids::sdk
