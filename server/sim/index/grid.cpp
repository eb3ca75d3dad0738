#include "server/sim/index/grid.hpp"

#include <bit>
#include <cmath>
#include <vector>

#include "server/sim/index/survey.hpp"

namespace boids::sim {
namespace {

/// A row is this many times as high as boids are apart. Thinner rows fit a circle more closely, but
/// there are more of them to look up, and eight boids of one row are further apart.
constexpr float row_height_in_spacings = 2.5F;
constexpr float cells_per_row_height = 6;
/// At most. Cells are wider than the above where it would take more.
constexpr float cells_per_boid = 2;
/// With depth a flock fills less of its box, so it has thinner rows and more cells.
constexpr float deep_row_height_in_spacings = 2;
constexpr float deep_cells_per_boid = 6;

/// What matters in a small flock is that rows are long enough to fill the kernel's vectors.
constexpr double boids_per_small_row = 100;
constexpr double least_boids_per_row = 16;

/// The boids in a unit of area, or of volume, that a boid finds within `radius` of itself, on
/// average.
double density_within(float radius, const Flock& flock, const Survey& found) {
  const double side = side_like(radius, flock);
  const auto sampled = static_cast<double>(std::max<std::size_t>(found.sample.size(), 1));
  return 2 * static_cast<double>(pairs_within(side, flock, found) * flock.size()) /
         (sampled * sampled * side * side * (flock.has_depth() ? side : 1));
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

double flat_row_height(const Flock& flock, const Survey& found, double felt, float widest) {
  const Vec3 size = found.bounds.max - found.bounds.min;
  const auto boids = static_cast<double>(flock.size());
  const double density = std::max(felt, boids / std::max(double{size.x} * size.y, 1e-12));
  // In a tall, narrow flock the rows would be nearly empty, and a search would meet very many.
  const double per_height = std::max(felt * size.x, boids / std::max(double{size.y}, 1e-6));
  const double in_reach = std::min(2 * widest * per_height, boids);
  const double least_per_row = flock.size() < small_flock
                                   ? std::min(boids_per_small_row, boids)
                                   : std::max(least_boids_per_row, std::sqrt(in_reach));
  return std::max(
      {row_height_in_spacings / std::sqrt(density), least_per_row / per_height, size.y / boids});
}

/// From square roots, since the C library's may round differently from one machine to the next.
double cube_root(double value) {
  double root = 1;
  for (int i = 0; i < 10; ++i) root = std::sqrt(std::sqrt(value * root));
  return root;
}

/// With depth, a row is as thick as it is high.
double deep_row_height(const Flock& flock, const Survey& found, double felt, float widest) {
  const Vec3 size = found.bounds.max - found.bounds.min;
  const auto boids = static_cast<double>(flock.size());
  // A sheet of boids counts as being as thick as they are apart.
  const double thickness = std::max({size.x, size.y, size.z, 1e-6F}) / std::sqrt(boids);
  const double length = std::max<double>(size.x, thickness);
  const double section = std::max<double>(size.y, thickness) * std::max<double>(size.z, thickness);
  const double density = std::max(felt, boids / (length * section));
  const double in_reach = std::min(4.0 * widest * widest * density * length, boids);
  const double least_per_row = flock.size() < small_flock
                                   ? std::min(boids_per_small_row, boids)
                                   : std::max(least_boids_per_row, cube_root(in_reach));
  return std::max({deep_row_height_in_spacings / cube_root(density),
                   std::sqrt(least_per_row / (density * length)), std::sqrt(2 * section / boids)});
}

float row_height(const Flock& flock, const Survey& found, std::span<const float> radii) {
  const float widest = radii.empty() ? 0 : std::ranges::max(radii);
  const double felt = felt_density(flock, found, radii);
  const auto [min, max] = found.bounds;
  // Floats could not tell thinner rows apart.
  const double thinnest = std::max({-min.y, max.y, max.z, 1.0F}) * 0x1p-20;
  const auto height = static_cast<float>(
      std::max((flock.has_depth() ? deep_row_height : flat_row_height)(flock, found, felt, widest),
               thinnest));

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

Grid choose_grid(const Flock& flock, std::span<const float> radii, const Workers& workers) {
  if (flock.size() == 0) return {};
  const Survey found = survey(flock, workers);
  const auto [min, max] = found.bounds;
  const float height = row_height(flock, found, radii);
  const auto rows_over = [height](float low, float high) {
    return slices_of(std::floor(low / height) * height, high, height);
  };
  Grid grid{found.bounds, {}, rows_over(min.y, max.y), rows_over(min.z, max.z)};
  const float most_columns = (flock.has_depth() ? deep_cells_per_boid : cells_per_boid) *
                             static_cast<float>(flock.size()) /
                             static_cast<float>(grid.row_count());
  grid.columns = slices_of(min.x, max.x,
                           std::max(height / cells_per_row_height, (max.x - min.x) / most_columns));
  return grid;
}

float radius_holding(std::uint32_t neighbours, float radius, const Flock& flock,
                     const Workers& workers) {
  if (flock.size() < small_flock) return radius;
  const Survey found = survey(flock, workers);
  for (int halvings = 0; halvings < 24; ++halvings, radius /= 2) {
    if (pairs_within(side_like(radius, flock), flock, found) <= std::size_t{2} * neighbours) break;
  }
  return radius;
}

}  // namespace boids::sim
