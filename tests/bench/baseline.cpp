#include "tests/bench/baseline.hpp"

#include <algorithm>
#include <numeric>

namespace boids::bench {
namespace {

float widest(const sim::Species& rules) {
  return std::max({rules.separation_radius, rules.alignment_radius, rules.cohesion_radius});
}

int cell_along(float value, float size, int cells) {
  return std::min(static_cast<int>(value * (static_cast<float>(cells) / size)), cells - 1);
}

}  // namespace

Baseline::Baseline(const sim::Settings& settings)
    : rules_(settings.species[0]),
      space_(settings.space()),
      columns_(static_cast<int>(space_.width / widest(rules_))),
      rows_(static_cast<int>(space_.height / widest(rules_))) {}

void Baseline::sort(const sim::Flock& flock) {
  cell_of_.resize(flock.size());
  cell_start_.assign(static_cast<std::size_t>(columns_) * static_cast<std::size_t>(rows_) + 2, 0);
  for (std::size_t i = 0; i < flock.size(); ++i) {
    cell_of_[i] =
        static_cast<std::uint32_t>(cell_along(flock.y[i], space_.height, rows_) * columns_ +
                                   cell_along(flock.x[i], space_.width, columns_));
    ++cell_start_[cell_of_[i] + 2];
  }
  std::partial_sum(cell_start_.begin(), cell_start_.end(), cell_start_.begin());
  sorted_.resize(flock.size());
  sorted_.id.resize(flock.size());
  for (std::size_t i = 0; i < flock.size(); ++i) {
    const std::uint32_t to = cell_start_[cell_of_[i] + 1]++;
    sorted_.x[to] = flock.x[i];
    sorted_.y[to] = flock.y[i];
    sorted_.vx[to] = flock.vx[i];
    sorted_.vy[to] = flock.vy[i];
    sorted_.id[to] = flock.id[i];
  }
}

Vec2 Baseline::next_velocity(std::uint32_t i, int column, int row) const {
  const float separation_limit = rules_.separation_radius * rules_.separation_radius;
  const float alignment_limit = rules_.alignment_radius * rules_.alignment_radius;
  const float cohesion_limit = rules_.cohesion_radius * rules_.cohesion_radius;
  const float widest_limit = std::max({separation_limit, alignment_limit, cohesion_limit});
  Vec2 separation;
  Vec2 alignment;
  Vec2 cohesion;
  const auto scan = [&](int first, int last, int in_row, Vec2 shift) {
    const Vec2 from = Vec2{sorted_.x[i], sorted_.y[i]} - shift;
    for (std::uint32_t j = start(first, in_row), end = start(last + 1, in_row); j < end; ++j) {
      const Vec2 offset = Vec2{sorted_.x[j], sorted_.y[j]} - from;
      const float squared = dot(offset, offset);
      if (squared >= widest_limit || j == i) continue;
      if (squared < separation_limit && squared > 0) separation += offset * (-1 / squared);
      if (squared < alignment_limit) alignment += Vec2{sorted_.vx[j], sorted_.vy[j]};
      if (squared < cohesion_limit) cohesion += offset;
    }
  };
  for (int near = row - 1; near <= row + 1; ++near) {
    const int laps = static_cast<int>(near >= rows_) - static_cast<int>(near < 0);
    const int in_row = near - laps * rows_;
    const float shift_y = static_cast<float>(laps) * space_.height;
    scan(std::max(column - 1, 0), std::min(column + 1, columns_ - 1), in_row, {0, shift_y});
    if (column == 0) scan(columns_ - 1, columns_ - 1, in_row, {-space_.width, shift_y});
    if (column == columns_ - 1) scan(0, 0, in_row, {space_.width, shift_y});
  }
  const Vec2 velocity = Vec2{sorted_.vx[i], sorted_.vy[i]};
  const auto force = [&](Vec2 sum, float weight) {
    return sum == Vec2{}
               ? Vec2{}
               : capped(unit(sum) * rules_.max_speed - velocity, rules_.max_force) * weight;
  };
  return capped(velocity + force(separation, rules_.separation_weight) +
                    force(alignment, rules_.alignment_weight) +
                    force(cohesion, rules_.cohesion_weight),
                rules_.max_speed);
}

void Baseline::step(sim::Flock& flock) {
  sort(flock);
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns_; ++column) {
      for (std::uint32_t i = start(column, row); i < start(column + 1, row); ++i) {
        const Vec2 velocity = next_velocity(i, column, row);
        const Vec2 at = space_.wrapped(Vec2{sorted_.x[i], sorted_.y[i]} + velocity).xy();
        flock.x[i] = at.x;
        flock.y[i] = at.y;
        flock.vx[i] = velocity.x;
        flock.vy[i] = velocity.y;
      }
    }
  }
  flock.id.swap(sorted_.id);
}

}  // namespace boids::bench
