#include "client/viewer/flock/strings.hpp"

#include <cmath>
#include <numeric>

namespace boids::viewer {
namespace {

constexpr float max_cells_across = 128;
/// About a third of the pairs in neighbouring cells are within reach.
constexpr double wanted_pairs = 1.3 * Strings::max_lines;
constexpr std::size_t max_pairs = 8 * Strings::max_lines;

}  // namespace

void Strings::build(std::span<const sdk::Body> boids, std::size_t all, const Camera& camera,
                    float reach, const BoidColours& colours) {
  const float most = std::min(float{max_knots} / static_cast<float>(all + 1), 1.0F);
  share_ = std::min(share_, most);
  for (int attempt = 0; attempt < 2; ++attempt) {
    gather(boids, camera, reach, colours);
    const double pairs = connect(reach, camera.perspective().has_value());
    const auto fitting = static_cast<float>(std::sqrt(wanted_pairs / std::max(pairs, 1.0)));
    // While the number of lines is near its target, the sample stays as it is. Otherwise the
    // strings would flicker.
    if (fitting < 0.9F || fitting > 1.15F)
      share_ = std::min(share_ * std::min(fitting, 4.0F), most);
    if (fitting > 0.75F) return;
  }
}

void Strings::gather(std::span<const sdk::Body> boids, const Camera& camera, float reach,
                     const BoidColours& colours) {
  const Rect seen = camera.seen();
  const Vec2 size = seen.size() + Vec2{reach, reach} * 2;
  const float per_unit =
      1 / std::max({reach, size.x / max_cells_across, size.y / max_cells_across});
  // An empty column on each side, and an empty row below, spare connect() its bounds checks.
  columns_ = static_cast<std::uint32_t>(size.x * per_unit) + 4;
  const auto rows = static_cast<std::uint32_t>(size.y * per_unit) + 3;
  cell_start_.assign(std::size_t{columns_} * rows + 1, 0);
  endpoints_.clear();
  const Sampling knots(share_);
  for (const sdk::Body& boid : boids) {
    if (!knots.takes(boid.id) || !seen.contains(boid.at.xy(), reach) ||
        camera.scale_at(boid.at) == 0)
      continue;
    const Vec2 place = (boid.at.xy() - seen.min + Vec2{reach, reach}) * per_unit;
    const std::uint32_t cell = static_cast<std::uint32_t>(std::max(place.y, 0.0F)) * columns_ +
                               static_cast<std::uint32_t>(std::max(place.x, 0.0F)) + 1;
    endpoints_.push_back(
        {boid.at, camera.to_screen(boid.at),
         colours.of(boid, heading_of(camera.way_on_screen(boid.at, boid.velocity))), cell});
    ++cell_start_[cell + 1];
  }
  std::ranges::sort(endpoints_, {}, &Endpoint::cell);
  std::partial_sum(cell_start_.begin(), cell_start_.end(), cell_start_.begin());
}

double Strings::connect(float reach, bool has_depth) {
  mesh_.clear();
  Vertex* out = mesh_.room_for(2 * max_lines);
  const Vertex* const full = out + 2 * max_lines;
  std::size_t pairs = 0;
  for (std::uint32_t i = 0; i < endpoints_.size(); ++i) {
    const Endpoint& own = endpoints_[i];
    // Each pair once: those after it in its own and the next cell, and the three cells below.
    const std::uint32_t below = own.cell + columns_;
    for (const auto& [begin, end] : {std::pair{i + 1, cell_start_[own.cell + 2]},
                                     std::pair{cell_start_[below - 1], cell_start_[below + 2]}}) {
      pairs += end - begin;
      for (std::uint32_t j = begin; j < end && out != full && pairs < max_pairs; ++j) {
        const float part = length(endpoints_[j].at - own.at) / reach;
        if (!(part < 1)) continue;
        const float opacity = 0.6F * (1 - part);
        *out++ = {own.pixel, own.colour.faded(opacity)};
        *out++ = {endpoints_[j].pixel, endpoints_[j].colour.faded(opacity)};
      }
    }
  }
  mesh_.keep(out);
  if (!has_depth) return static_cast<double>(pairs);
  // The cells reach from floor to ceiling, so far fewer of their pairs are joined.
  return std::max(1.5 * static_cast<double>(mesh_.vertices().size()),
                  static_cast<double>(pairs) / 5);
}

}  // namespace boids::viewer
