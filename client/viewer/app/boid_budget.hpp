#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "common/core/clock.hpp"
#include "common/wire/compact.hpp"

namespace boids::viewer {

/// How many boids to ask for and to draw: all that a snapshot holds, and fewer while this machine
/// cannot draw them smoothly. It is a power of two, so that members share the server's work.
class BoidBudget {
 public:
  /// Enough for mist.
  static constexpr std::uint32_t least = 32'768;

  std::uint32_t boids() const { return limit_; }

  /// For a frame that was drawn straight after another, from a scene of this many boids.
  void note_frame(Duration taken, std::size_t boids) {
    taken_ += taken;
    if (++frames_ < 3 || taken_ < std::chrono::seconds(1)) return;
    const Duration mean = std::exchange(taken_, {}) / std::exchange(frames_, 0);
    quick_seconds_ = mean < quick ? quick_seconds_ + 1 : 0;
    const auto drawn = static_cast<std::uint32_t>(std::min<std::size_t>(boids, limit_));
    if (mean > slow && drawn > least) {
      limit_ = std::max(std::bit_floor(static_cast<std::uint32_t>(drawn * slow / mean)), least);
      wait_ = std::min(2 * wait_, 120);
    } else if (quick_seconds_ >= wait_) {
      limit_ = std::min(2 * limit_, wire::max_snapshot_boids);
      quick_seconds_ = 0;
    }
  }

 private:
  static constexpr Duration slow = std::chrono::milliseconds(45);
  static constexpr Duration quick = std::chrono::milliseconds(20);

  std::uint32_t limit_ = wire::max_snapshot_boids;
  Duration taken_{};
  int frames_ = 0;
  int quick_seconds_ = 0;
  /// How many quick seconds earn a rise. It grows with each fall, so that the count settles.
  int wait_ = 2;
};

}  // namespace boids::viewer
