#include "server/sim/world/obstacles.hpp"

#include <numeric>
#include <utility>

#include "server/sim/interruption.hpp"

namespace boids::sim {
namespace {

constexpr float max_cells_a_side = 256;
/// With more entries than this, the grid is made coarser.
constexpr std::size_t max_listed = 500'000;

float longest_step(const Settings& settings) {
  float step =
      std::max(settings.leader_speed, settings.predator_speed * (1 + settings.hunger_speed / 100));
  for (const Species& species : settings.species) step = std::max(step, species.max_speed);
  return step;
}

float longest_sight(const Settings& settings) {
  return std::max(settings.obstacle_look_ahead,
                  settings.rays_count > 0 ? settings.rays_length : 0) +
         settings.boid_radius;
}

}  // namespace

Obstacles::Source Obstacles::source_of(const Scenario& scenario) const {
  const Settings& settings = scenario.settings;
  const Space space = settings.space();
  Source source{
      .space = space,
      .slack = std::max(settings.overshoot().x, settings.overshoot().y),
      .reach = 1.001F * (range_ == Range::step ? longest_step(settings) : longest_sight(settings))};
  // A wall must be thicker than a coordinate's rounding, or a wrap could carry a boid through it.
  const float thinnest = (std::max(space.width, space.height) + source.slack) * 1e-6F;
  for (const Thing& thing : scenario.things) {
    if (!kind_info(thing.kind).solid) continue;
    const Capsule shape{thing.at.xy(), (kind_info(thing.kind).two_ended ? thing.to : thing.at).xy(),
                        std::max(*with_defaults(thing, settings).radius, thinnest)};
    for (const Vec2 shift : space.copies())
      source.shapes.push_back({shape.a + shift, shape.b + shift, shape.radius});
  }
  if (settings.edges == Edges::walls && range_ == Range::sight) {
    const Vec2 right{space.width, 0};
    const Vec2 down{0, space.height};
    // In this order a point on an edge counts as inside the world.
    source.shapes.insert(source.shapes.end(),
                         {{{}, right}, {right, right + down}, {right + down, down}, {down, {}}});
  }
  return source;
}

void Obstacles::update(const Scenario& scenario, float fastest) {
  Source source = source_of(scenario);
  source.reach = std::max(source.reach, fastest);
  if (source == source_) return;
  source_ = std::move(source);
  listed_.clear();
  if (source_.shapes.empty()) return;
  float cells_a_side = max_cells_a_side;
  while (!fill(cells_a_side)) cells_a_side /= 2;
}

/// This runs for every boid, so the first loop is written to vectorise, and the second has no
/// branch.
std::size_t Obstacles::find_near(const Flock& boids, std::size_t first, std::size_t count,
                                 Batch& found) const {
  Batch cells;
  for (std::size_t i = 0; i < count; ++i)
    cells[i] = cell_of({boids.x[first + i], boids.y[first + i]});
  std::size_t kept = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    found[kept] = i;
    kept += static_cast<std::size_t>(cell_start_[cells[i]] != cell_start_[cells[i] + 1]);
  }
  return kept;
}

bool Obstacles::fill(float cells_a_side) {
  const Vec2 size{source_.space.width + 2 * source_.slack,
                  source_.space.height + 2 * source_.slack};
  const float cell = std::max(std::max(size.x, size.y) / cells_a_side, source_.reach / 2);
  cells_per_unit_ = 1 / cell;
  columns_ = static_cast<std::uint32_t>(size.x / cell) + 1;
  rows_ = static_cast<std::uint32_t>(size.y / cell) + 1;

  std::vector<std::pair<std::size_t, const Capsule*>> entries;
  cell_start_.assign(std::size_t{columns_} * rows_ + 2, 0);
  for (const Capsule& shape : source_.shapes) {
    interruption_point();
    const float reach =
        shape.radius + source_.reach + 0.75F * cell;  // Half a cell's diagonal, and some.
    const std::size_t last_row = along(std::max(shape.a.y, shape.b.y) + reach, rows_);
    const std::size_t last_column = along(std::max(shape.a.x, shape.b.x) + reach, columns_);
    for (std::size_t row = along(std::min(shape.a.y, shape.b.y) - reach, rows_); row <= last_row;
         ++row) {
      for (std::size_t column = along(std::min(shape.a.x, shape.b.x) - reach, columns_);
           column <= last_column; ++column) {
        const Vec2 middle =
            Vec2{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F} * cell -
            Vec2{source_.slack, source_.slack};
        if (!Capsule{shape.a, shape.b, reach}.covers(middle)) continue;
        entries.emplace_back(row * columns_ + column, &shape);
        ++cell_start_[entries.back().first + 2];
      }
    }
    if (entries.size() > max_listed) return false;
  }
  std::partial_sum(cell_start_.begin(), cell_start_.end(), cell_start_.begin());
  listed_.resize(entries.size());
  for (const auto& [index, shape] : entries) listed_[cell_start_[index + 1]++] = *shape;
  return true;
}

}  // namespace boids::sim
