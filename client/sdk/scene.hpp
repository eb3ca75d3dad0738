#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "boids/v1/protocol.pb.h"
#include "client/sdk/flock.hpp"
#include "client/sdk/shot.hpp"
#include "common/core/clock.hpp"
#include "common/wire/compact.hpp"

namespace boids::sdk {

/// Of a boid with this shade, as 0xRRGGBB.
std::uint32_t colour_of(const v1::Species& species, std::uint8_t shade);

struct Predator : Body {
  std::optional<float> hunger;  ///< Percent.
  std::optional<std::uint32_t> target;
};

struct Leader : Body {
  std::uint32_t pilot = 0;  ///< A member's id, or 0.
};

/// Its id is its member's.
struct Cursor : Body {
  v1::Cursor::Mode mode{};
  bool has_z = false;  ///< Otherwise it points at every height.

  Vec3 shown_in(const Space& space) const { return {at.xy(), has_z ? at.z : space.depth / 2}; }
};

/// All of a scene but its bodies.
struct Moment {
  std::uint64_t epoch = 0;
  std::uint64_t tick = 0;
  Duration time{};  ///< On the server's clock.
  std::uint64_t sequence = 0;
  bool paused = false;
  std::uint32_t total_boids = 0;
  /// In and near the view. If a scene has fewer, they are a sample.
  std::uint32_t boids_in_view = 0;
  v1::Readings readings;
  /// Whether its boids came with a z. An older program's recording of a world with depth may lack
  /// it.
  bool has_depth = false;
  /// Between two snapshots: how far short of `tick` the bodies are shown.
  float ticks_to_go = 0;
  Shot shot{};

  double shown_tick() const { return static_cast<double>(tick) - ticks_to_go; }
  /// None if the world has jumped since then, or gone back.
  std::optional<float> ticks_since(const Moment& earlier) const {
    const double ticks = shown_tick() - earlier.shown_tick();
    if (epoch != earlier.epoch || ticks <= -1 || ticks >= 2 * ticks_per_second) return std::nullopt;
    return std::max(static_cast<float>(ticks), 0.0F);
  }
};

/// Everything that moves, at one moment. Each list ascends by id.
struct Scene : Moment {
  Flock boids;
  std::vector<Predator> predators;
  std::vector<Leader> leaders;
  std::vector<Cursor> cursors;
  std::vector<Body> creatures;  ///< Each has its player's id.
};

/// In a list that ascends by id. Null if it is not there.
template <class Kind>
const Kind* find_body(const std::vector<Kind>& bodies, std::uint32_t id) {
  const auto found = std::ranges::lower_bound(bodies, id, {}, &Body::id);
  return found != bodies.end() && found->id == id ? &*found : nullptr;
}

inline const Body* find_body(const Flock& boids, std::uint32_t id) { return boids.find(id); }

/// The scene at `now`, on the way from one that held at `start` to the next. Its boids refer to
/// theirs, but those of a copy do not.
void blend(const Scene& from, const Scene& to, Duration start, Duration now, const Space& space,
           Scene& result);

/// Reads one connection's snapshots, in either encoding. It must see every one, in order.
class SceneDecoder {
 public:
  SceneDecoder() = default;
  explicit SceneDecoder(std::uint32_t max_boids) : boids_(max_boids) {}

  /// Reuses the scene's memory.
  Result<> decode(const v1::Snapshot& snapshot, Scene& scene);
  /// After a compact snapshot.
  const wire::Picture& picture() const { return boids_.picture(); }
  /// Turns the snapshot that was decoded last into one that needs no earlier one.
  void make_keyframe(v1::Snapshot& snapshot) const;

 private:
  wire::CompactDecoder boids_;
  wire::CompactDecoder creatures_;
};

}  // namespace boids::sdk
