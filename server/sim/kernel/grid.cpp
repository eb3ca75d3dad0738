#include "server/sim/kernel/grid.hpp"

#include <bit>
#include <cmath>
#include <mutex>
#include <numbers>
#include <vector>

#include "common/core/wide_loops.hpp"

namespace boids::sim {
namespace {

/// A row is this many times as high as boids are apart. Thinner rows fit a circle more closely, but
/// there are more of them to look up, and eight boids of one row are further apart.
constexpr float row_height_in_spacings = 2.5F;
constexpr float cells_per_row_height = 6;
/// At most. Cells are wider than the above where it would take more.
constexpr float cells_per_boid = 2;

/// With fewer boids than this, measuring their density costs more than it saves. What matters then
/// is that rows are long enough to fill the kernel's vectors.
constexpr std::size_t small_flock = 1024;
constexpr double boids_per_small_row = 100;
constexpr double least_boids_per_row = 16;

/// Maps a float to an integer that sorts the same way, and back. Compilers vectorise the least and
/// greatest of integers, but not of floats.
std::int32_t in_order(std::int32_t bits) { return bits ^ ((bits >> 31) & INT32_MAX); }

std::uint32_t lot_of(std::uint32_t id) { return id * 0x9e3779b1U; }

/// Adds the indexes of the boids whose lot is at most `highest`.
BOIDS_WIDE_LOOPS void draw(const std::uint32_t* ids, std::size_t begin, std::size_t end,
                           std::uint32_t highest, std::vector<std::uint32_t>& drawn) {
  constexpr std::size_t batch = 32;
  for (std::size_t first = begin; first < end; first += batch) {
    if (first + batch <= end) {
      std::uint32_t lowest = UINT32_MAX;
#pragma GCC unroll 1
      for (std::size_t i = 0; i < batch; ++i) lowest = std::min(lowest, lot_of(ids[first + i]));
      if (lowest > highest) continue;
    }
    for (std::size_t i = first; i < std::min(first + batch, end); ++i) {
      if (lot_of(ids[i]) <= highest) drawn.push_back(static_cast<std::uint32_t>(i));
    }
  }
}

struct Survey {
  Box bounds;
  /// The indexes of about twice the square root of the boids, so that about two pairs of them are
  /// neighbours for each neighbour that a boid has.
  std::vector<std::uint32_t> sample;
};

Box bounds_of(const Flock& flock, std::size_t begin, std::size_t end) {
  const auto [left, right] = range_of({&flock.x[begin], end - begin});
  const auto [top, bottom] = range_of({&flock.y[begin], end - begin});
  return {{left, top}, {right, bottom}};
}

Survey survey(const Flock& flock, const Workers& workers) {
  if (flock.size() < small_flock) return {bounds_of(flock, 0, flock.size()), {}};
  const double share = std::min(2 / std::sqrt(static_cast<double>(flock.size())), 1.0);
  const auto highest = static_cast<std::uint32_t>(share * UINT32_MAX);
  Survey all{{flock.position(0), flock.position(0)}, {}};
  std::mutex mutex;
  workers.for_ranges(flock.size(), 32'768, [&](std::size_t begin, std::size_t end) {
    Survey part{bounds_of(flock, begin, end), {}};
    draw(flock.id.data(), begin, end, highest, part.sample);
    const std::scoped_lock lock(mutex);
    for (const auto axis : {&Vec2::x, &Vec2::y}) {
      all.bounds.min.*axis = std::min(all.bounds.min.*axis, part.bounds.min.*axis);
      all.bounds.max.*axis = std::max(all.bounds.max.*axis, part.bounds.max.*axis);
    }
    all.sample.insert(all.sample.end(), part.sample.begin(), part.sample.end());
  });
  return all;
}

/// The boids in a unit of area that a boid finds within `radius` of itself, on average. It counts
/// the pairs of the sample that share a square with that circle's area.
double density_within(float radius, const Flock& flock, const Survey& found) {
  const double side = radius * std::sqrt(std::numbers::pi);
  std::vector<std::uint64_t> squares;
  squares.reserve(found.sample.size());
  for (const std::uint32_t i : found.sample) {
    const Vec2 at = flock.position(i) - found.bounds.min;
    const auto slice = [side](float way) {
      return static_cast<std::uint64_t>(std::min(way / side, 4e9));
    };
    squares.push_back(slice(at.y) << 32U | slice(at.x));
  }
  std::ranges::sort(squares);
  std::size_t pairs = 0;
  for (std::size_t i = 1, run = 0; i < squares.size(); ++i) {
    run = squares[i] == squares[i - 1] ? run + 1 : 0;
    pairs += run;
  }
  const auto sampled = static_cast<double>(std::max<std::size_t>(squares.size(), 1));
  return 2 * static_cast<double>(pairs * flock.size()) / (sampled * sampled * side * side);
}

/// The density that matters to searches of these radii. Most of a search's work is at the rim of
/// its circle, so each counts by its radius.
double felt_density(const Flock& flock, const Survey& found, std::span<const float> radii) {
  if (found.sample.empty()) return 0;
  std::vector<float> distinct(radii.begin(), radii.end());
  std::erase_if(distinct, [](float radius) { return radius * radius == 0; });
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  // A radius that spans the whole flock costs the same in any grid.
  while (distinct.size() > 1 && distinct.back() > length(found.bounds.max - found.bounds.min))
    distinct.pop_back();
  double density = 0;
  double weight = 0;
  for (const float radius : distinct) {
    density += radius * density_within(radius, flock, found);
    weight += radius;
  }
  return weight > 0 ? density / weight : 0;
}

float row_height(const Flock& flock, const Survey& found, std::span<const float> radii) {
  const Vec2 size = found.bounds.max - found.bounds.min;
  const auto boids = static_cast<double>(flock.size());
  const float widest = radii.empty() ? 0 : std::ranges::max(radii);
  const double felt = felt_density(flock, found, radii);
  const double density = std::max(felt, boids / std::max(double{size.x} * size.y, 1e-12));
  // In a tall, narrow flock the rows would be nearly empty, and a search would meet very many.
  const double per_height = std::max(felt * size.x, boids / std::max(double{size.y}, 1e-6));
  const double in_reach = std::min(2 * widest * per_height, boids);
  const double least_per_row = flock.size() < small_flock
                                   ? std::min(boids_per_small_row, boids)
                                   : std::max(least_boids_per_row, std::sqrt(in_reach));
  // Floats could not tell thinner rows apart.
  const double thinnest = std::max({-found.bounds.min.y, found.bounds.max.y, 1.0F}) * 0x1p-20;
  const auto height =
      static_cast<float>(std::max({row_height_in_spacings / std::sqrt(density),
                                   least_per_row / per_height, size.y / boids, thinnest}));

  // Few heights are in use, so that the boids mostly keep their rows from one tick to the next. One
  // that is near the widest radius becomes a whole part of it, so that searches meet the fewest
  // rows.
  if (const float parts = std::round(widest / height); parts >= 1 && parts <= 4)
    return widest / parts;
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(height) + 0x100000U) &
                              ~0x1fffffU);  // Three bits.
}

Slices slices_of(float origin, float end, float size) {
  return {origin, size, 1 / size, std::floor(std::max(end - origin, 0.0F) * (1 / size))};
}

}  // namespace

BOIDS_WIDE_LOOPS std::pair<float, float> range_of(std::span<const float> values) {
  std::int32_t low = INT32_MAX;
  std::int32_t high = INT32_MIN;
  for (const float value : values) {
    low = std::min(low, in_order(std::bit_cast<std::int32_t>(value)));
    high = std::max(high, in_order(std::bit_cast<std::int32_t>(value)));
  }
  return {std::bit_cast<float>(in_order(low)), std::bit_cast<float>(in_order(high))};
}

Grid choose_grid(const Flock& flock, std::span<const float> radii, const Workers& workers) {
  if (flock.size() == 0) return {};
  const Survey found = survey(flock, workers);
  const auto [min, max] = found.bounds;
  const float height = row_height(flock, found, radii);
  const Slices rows = slices_of(std::floor(min.y / height) * height, max.y, height);
  const float most_columns = cells_per_boid * static_cast<float>(flock.size()) / (rows.last + 1);
  const float width = std::max(height / cells_per_row_height, (max.x - min.x) / most_columns);
  return {found.bounds, slices_of(min.x, max.x, width), rows};
}

}  // namespace boids::sim
