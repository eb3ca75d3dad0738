#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "server/sim/capsule.hpp"
#include "server/sim/world.hpp"

namespace boids::sim {

/// The circles and walls of a world, in a grid of bounded size. Each cell lists every shape that
/// something inside the cell could see or reach in one tick. In a wrapped world that includes the
/// copies across an edge. `walls` edges are shapes of radius 0, which are seen but cover nothing.
class Obstacles {
 public:
  /// Cheap when nothing that matters has changed.
  void update(const Scenario& scenario);

  bool empty() const { return listed_.empty(); }

  std::span<const Capsule> near(Vec2 point) const {
    if (empty()) return {};
    const std::size_t cell = along(point.y, rows_) * columns_ + along(point.x, columns_);
    return {listed_.data() + cell_start_[cell], listed_.data() + cell_start_[cell + 1]};
  }

  bool cover(Vec2 point) const {
    return std::ranges::any_of(near(point),
                               [point](const Capsule& shape) { return shape.covers(point); });
  }

 private:
  struct Source {
    std::vector<Capsule> shapes;
    Space space;
    float slack = 0;
    float reach = 0;

    friend bool operator==(const Source&, const Source&) = default;
  };

  static Source source_of(const Scenario& scenario);
  bool fill(float cells_a_side);

  std::size_t along(float value, std::size_t cells) const {
    const float cell =
        std::clamp((value + source_.slack) * cells_per_unit_, 0.0F, static_cast<float>(cells - 1));
    return static_cast<std::uint32_t>(cell);
  }

  Source source_;
  float cells_per_unit_ = 1;
  std::size_t columns_ = 1;
  std::size_t rows_ = 1;
  std::vector<std::uint32_t> cell_start_;
  std::vector<Capsule> listed_;
};

}  // namespace boids::sim
