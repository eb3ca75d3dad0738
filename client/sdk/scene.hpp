#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "boids/v1/protocol.pb.h"
#include "common/core/clock.hpp"
#include "common/wire/compact.hpp"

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
};

/// Everything that moves, at one moment. Each list ascends by id.
struct Scene : Moment {
  std::vector<Body> boids;
  std::vector<Predator> predators;
  std::vector<Body> leaders;
  std::vector<Cursor> cursors;
};

/// Reads one connection's snapshots, in either encoding. It must see every one, in order.
class SceneDecoder {
 public:
  /// Reuses the scene's memory.
  Result<> decode(const v1::Snapshot& snapshot, Scene& scene);

 private:
  Result<> decode_boids(const v1::Snapshot& snapshot, std::vector<Body>& boids);

  wire::CompactDecoder compact_;
};

}  // namespace boids::sdk
