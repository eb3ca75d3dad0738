#include "server/sim/index/row_index.hpp"

#include <limits>

namespace boids::sim {

void RowIndex::build(Flock& flock, const Space& space, std::span<const float> radii,
                     const Workers& workers) {
  flock_ = &flock;
  space_ = space;
  grid_ = choose_grid(flock, radii, workers);
  const auto [min, max] = grid_.bounds;
  rounding_ =
      std::max({space.width, space.height, space.depth, -min.x, -min.y, max.x, max.y}) * 0x1p-20F;
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const Vec3 lap = space.lap(infinity);
  half_lap_ = std::min({lap.x, lap.y, space.has_depth() ? lap.z : infinity}) / 2;
  positions.forget();
  velocities.forget();
  has_twins_ = sorter_.sort(flock, grid_, workers, cell_start_);

  blocks_.clear();
  for (std::uint32_t row = 0; row < row_count(); ++row) {
    const std::uint32_t end = row_start(row + 1);
    for (std::uint32_t first = row_start(row); first < end; first += block_size) {
      blocks_.push_back({first, std::min(first + block_size, end)});
    }
  }
}

std::uint32_t RowIndex::first_beyond(float x, std::uint32_t begin, std::uint32_t end) const {
  const float* const xs = flock_->x.data();
  // This multiplies because g++ turns ?: into a branch, which would be mispredicted half the time.
  for (std::uint32_t left = end - begin; left > 1; left -= left / 2)
    begin += left / 2 * static_cast<std::uint32_t>(xs[begin + left / 2] < x);
  return begin + static_cast<std::uint32_t>(xs[begin] < x);
}

void RowIndex::find(const Box& box, float radius, std::vector<Span>& spans,
                    SliceRange bands) const {
  spans.clear();
  const Vec3 reach = padded_reach(radius);
  for_each_copy(box, reach, [&](Vec3 shift) {
    for_each_run(box - shift, reach, bands, [&](std::uint32_t begin, std::uint32_t end) {
      if (begin < end) spans.push_back({begin, end, shift});
    });
  });
}

std::optional<RowIndex::Nearest> RowIndex::nearest(Vec3 point, float limit,
                                                   std::vector<Span>& spans) const {
  if (flock_->size() == 0) return std::nullopt;
  std::optional<Nearest> best;
  const auto keep_nearest = [&](std::uint32_t i, Vec3 offset, float squared) {
    if (!best || squared < best->squared ||
        (squared == best->squared && flock_->id[i] < flock_->id[best->index]))
      best = Nearest{i, offset, squared};
  };
  for (float radius = grid_.bands.size / 4;; radius *= 2) {
    for_each_near(space_.point_at(point), std::min(radius, limit), spans, {}, keep_nearest);
    if (best || radius >= limit) return best;
  }
}

}  // namespace boids::sim
