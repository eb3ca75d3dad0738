#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/core/bytes.hpp"
#include "server/stream/throttle.hpp"
#include "server/stream/view.hpp"

namespace boids::stream {

/// The boids that one or more viewers have been sent. It never changes.
struct Shown {
  wire::Picture picture;
  std::uint64_t epoch = 0;
  std::uint64_t tick = 0;
  std::vector<std::string> species;
  std::optional<wire::Picture> creatures{};
};

/// A member that gets snapshots.
class Viewer {
 public:
  explicit Viewer(v1::Encoding wanted, std::uint32_t most = wire::max_snapshot_boids)
      : encoding(wanted), max_boids(most) {}
  virtual ~Viewer() = default;

  /// A snapshot as this viewer's connection carries it.
  virtual Bytes converted(const Bytes& snapshot) const { return snapshot; }
  /// Safe on any thread, and never waits. Whichever are given are written in this order.
  virtual void deliver(std::optional<std::uint32_t> ping_before, Bytes snapshot,
                       std::optional<std::uint32_t> ping_after) = 0;

  const v1::Encoding encoding;
  const std::uint32_t max_boids;

  /// Guards the four below, which the network thread writes.
  std::mutex mutex;
  /// None: the whole world, and on a slow link fewer snapshots but never fewer boids.
  std::optional<View> view;
  std::uint32_t keyframes_asked = 0;
  bool is_suspended = false;
  Throttle throttle;

  /// Only for the thread that encodes.
  struct Progress {
    std::shared_ptr<const Shown> shown;
    std::uint64_t source = 0;
    std::optional<View> view;
    std::uint32_t keyframes_asked = 0;
    Time time{};
  } served;
};

}  // namespace boids::stream
