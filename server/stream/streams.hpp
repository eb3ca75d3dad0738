#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "common/core/clock.hpp"
#include "server/sim/interpreter/looks.hpp"
#include "server/sim/measures/measures.hpp"
#include "server/sim/workers.hpp"
#include "server/sim/world/world.hpp"
#include "server/stream/viewer.hpp"

namespace boids::stream {

/// What snapshots are made from: a copy of a world between two ticks, and what goes with it. It
/// never changes, so any thread may read it.
struct SnapshotSource {
  std::shared_ptr<const sim::World> world;
  std::uint64_t sequence = 0;  ///< The last event whose effect it shows.
  Time time{};
  bool paused = false;
  std::vector<sim::Cursor> cursors{};
  double ticks_per_second = 0;
  double ms_per_tick = 0;
  std::vector<sim::VariableValue> means{};
  std::vector<sim::ZoneCount> zones{};
};

inline constexpr int max_shown_cursors = 64;

/// Turns a source into each viewer's snapshot. Viewers that want the same boids at the same
/// precision form a stream, and those of them that hold the same picture get the same bytes. It
/// belongs to one thread, and shares the streams and a large audience out among the workers.
class Streams {
 public:
  /// For one source, over all of a session's streams. Past this, the largest streams are thinned.
  static constexpr std::size_t max_encoded_boids = 2'000'000;
  /// A viewer that takes nothing for this long loses its picture, and gets a keyframe next.
  static constexpr Duration picture_lifetime = std::chrono::seconds(3);

  explicit Streams(const sim::Workers& workers) : workers_(workers) {}

  /// Sends a snapshot to each viewer whose link has room, and that has not had this source in its
  /// present view. `number` goes up with each new source. Returns how many encodings that took.
  std::size_t serve(const SnapshotSource& source, std::uint64_t number,
                    std::span<const std::shared_ptr<Viewer>> viewers, Time now);

  /// What a series of whole_world() keeps between its snapshots.
  struct Take {
    std::shared_ptr<const Shown> shown;  ///< Without it, the next is a keyframe.
    int thinning = 0;
  };
  /// A compact snapshot for a file, where no link sets a limit.
  v1::Snapshot whole_world(const SnapshotSource& source, double pixels_per_unit,
                           std::uint32_t budget, Take& take);

 private:
  struct Key {
    Region region;
    std::uint32_t budget = 0;
    std::optional<std::int32_t> step_exponent;  ///< None for the plain encoding.
    bool compress = true;

    friend auto operator<=>(const Key&, const Key&) = default;
  };
  /// A snapshot for those of a stream's viewers that hold the same picture.
  struct Encoded {
    Bytes bytes;
    std::size_t steady_bytes = 0;
    std::size_t boids = 0;
    std::shared_ptr<const Shown> shown;
  };
  struct Recipient {
    Viewer* viewer;
    std::optional<std::uint32_t> ping;
    const Encoded* encoded = nullptr;
  };
  using Recipients = std::vector<Recipient>;

  /// Works out what all snapshots of the source share.
  void prepare(const SnapshotSource& source, std::uint64_t number);
  void write_readings(const SnapshotSource& source, std::uint64_t number, v1::Readings& out);
  void assign_stream(Viewer& viewer, const Space& space, std::uint64_t number, Time now,
                     std::map<Key, Recipients>& streams) const;
  std::size_t serve_stream(const SnapshotSource& source, const Key& key, Recipients& recipients,
                           int& thinning, Time now);
  void deliver(const Recipient& recipient, Time now) const;

  const sim::Workers& workers_;
  v1::Snapshot common_;  ///< The parts of the present snapshot that all viewers share.
  std::optional<BoidTable> creatures_;  ///< Of the present source, if its game has any.
  sim::Stylist stylist_;
  std::span<const sim::Looks> looks_;  ///< Of the present source.
  /// Measuring visits every boid, so the result is reused for a few ticks.
  struct Measured {
    sim::Order order;
    std::uint64_t source = 0;
    std::uint64_t epoch = 0;
    std::uint64_t tick = 0;
  } measured_;
  std::size_t audience_ = 0;
  std::map<Key, int> thinnings_;
  std::uint32_t ceiling_ = wire::max_snapshot_boids;
  std::atomic<std::size_t> encoded_boids_ = 0;
};

}  // namespace boids::stream
