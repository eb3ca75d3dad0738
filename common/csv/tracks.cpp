#include "common/csv/tracks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "common/core/text.hpp"

namespace boids::csv {
namespace {

/// A length below this counts as none, so that dividing by it cannot overflow.
constexpr double least_extent = 1e-30;
/// Frames that are further apart, as where two clips were joined, say nothing of a velocity.
constexpr double max_intervals_in_a_step = 3.5;

/// Of two middle values it is the lesser, so that one break among three frames is not the interval.
double median_or_one(std::vector<double> values) {
  if (values.empty()) return 1;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

float narrowed(double value) {
  constexpr double most = std::numeric_limits<float>::max();
  return std::isnan(value) ? 0 : static_cast<float>(std::clamp(value, -most, most));
}

}  // namespace

std::span<const Tracks::Row> Tracks::frame(std::size_t index) const {
  const auto found = std::ranges::equal_range(rows, times[index], {}, &Row::time);
  return {found.begin(), found.end()};
}

Result<std::size_t> Tracks::find_frame(double time) const {
  const auto nearest =
      std::ranges::min_element(times, {}, [&](double each) { return std::abs(each - time); });
  // A script may have written 0.3 as 0.30000000000000004.
  if (std::abs(*nearest - time) <= 1e-4 * interval())
    return static_cast<std::size_t>(nearest - times.begin());
  return Error{name + " has no frame at " + number_text(time) + "; its frames go from " +
               number_text(times.front()) + " to " + number_text(times.back()) +
               ", and the nearest is " + number_text(*nearest)};
}

double Tracks::interval() const {
  std::vector<double> steps;
  for (std::size_t i = 1; i < times.size(); ++i) steps.push_back(times[i] - times[i - 1]);
  return median_or_one(std::move(steps));
}

Tracks::Bounds Tracks::bounds() const {
  Bounds box;
  for (std::size_t axis = 0; axis < (has_depth() ? 3 : 2) && !rows.empty(); ++axis) {
    const auto [least, most] = std::ranges::minmax(columns.at(position_columns.at(axis)));
    box.least.at(axis) = least;
    box.most.at(axis) = most;
  }
  return box;
}

Result<> Tracks::check_frames(std::size_t most_animals) const {
  if (depth_fault)
    return Error{depth_fault->message + "; to do without depth, give --columns z=,vz="};
  if (rows.empty()) return Error{name + " has a header, but no positions"};
  for (std::size_t index = 0; index < times.size(); ++index) {
    if (frame(index).size() > most_animals)
      return Error::over_limit(name + ": a frame may have at most " +
                               counted(most_animals, "animal"));
  }
  return Done{};
}

bool Tracks::has_velocity(const Row& row) const {
  return !std::isnan(columns.at("vx")[row.index] + columns.at("vy")[row.index]);
}

Placement Tracks::fitted_to(const Triple& size) const {
  const Bounds box = bounds();
  Placement placement;
  std::optional<double> scale;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    placement.from.at(axis) = (box.least.at(axis) + box.most.at(axis)) / 2;
    placement.to.at(axis) = size.at(axis) / 2;
    if (size.at(axis) == 0 || box.extent(axis) < least_extent) continue;
    const double fits = 0.8 * size.at(axis) / box.extent(axis);
    scale = std::min(scale.value_or(fits), fits);
  }
  placement.scale = scale.value_or(1);
  placement.velocity_scale = placement.scale * (has_velocities_per_tick ? 1 : interval());
  return placement;
}

BoidTable Tracks::boids(std::span<const Row> some, const Placement& placement) const {
  BoidTable table;
  for_each_public_column([&](auto column) {
    const auto found = columns.find(column.name);
    if (found == columns.end()) return;
    const auto axis = static_cast<std::size_t>(std::ranges::find(position_columns, column.name) -
                                               position_columns.begin());
    const double factor =
        std::ranges::count(velocity_columns, column.name) > 0 ? placement.velocity_scale : 1;
    const bool moves = placement.from != placement.to || placement.scale != 1;
    for (const Row& row : some) {
      double value = found->second[row.index] * factor;
      if (axis < 3 && moves)
        value = (value - placement.from.at(axis)) * placement.scale + placement.to.at(axis);
      column.of(table).push_back(narrowed(value));
    }
  });
  table.species_names = species_names;
  for (const Row& row : some) {
    table.id.push_back(row.id);
    if (!species_names.empty()) table.species.push_back(row.species);
  }
  return table;
}

double Tracks::derive_velocities() {
  const double longest_step = max_intervals_in_a_step * interval();
  std::vector<double> ratios;
  for (std::size_t index = 0; index < times.size(); ++index) {
    const auto before = index > 0 ? frame(index - 1) : std::span<const Row>();
    const auto after = index + 1 < times.size() ? frame(index + 1) : std::span<const Row>();
    for (const Row& row : frame(index)) {
      const auto same_animal = [&](std::span<const Row> others) {
        const auto found = std::ranges::lower_bound(others, row.id, {}, &Row::id);
        const bool is_there = found != others.end() && found->id == row.id &&
                              std::abs(found->time - row.time) <= longest_step;
        return is_there ? *found : row;
      };
      const Row from = same_animal(before);
      const Row to = same_animal(after);
      double known_speed = 0;
      double derived_speed = 0;
      for (std::size_t axis = 0; axis < (has_depth() ? 3 : 2) && from.time != to.time; ++axis) {
        const std::vector<double>& at = columns.at(position_columns.at(axis));
        double& velocity = columns.at(velocity_columns.at(axis))[row.index];
        const double derived = (at[to.index] - at[from.index]) / (to.time - from.time);
        known_speed = std::hypot(known_speed, velocity);
        derived_speed = std::hypot(derived_speed, derived);
        if (std::isnan(velocity) && std::abs(derived) < 1e38) velocity = derived;
      }
      if (std::isnormal(known_speed) && std::isnormal(derived_speed))
        ratios.push_back(known_speed / derived_speed);
    }
  }
  return median_or_one(std::move(ratios));
}

}  // namespace boids::csv
