#include "common/csv/tracks.hpp"

#include <cmath>

#include "common/core/median.hpp"
#include "common/core/os/huge_pages.hpp"
#include "common/core/text.hpp"
#include "common/csv/numbers.hpp"
#include "common/csv/records.hpp"

namespace boids::csv {
namespace {

/// A length below this counts as none, so that dividing by it cannot overflow.
constexpr double least_extent = 1e-30;

float narrowed(double value) {
  if (std::abs(value) <= largest_number) [[likely]]
    return static_cast<float>(value);
  return std::isnan(value) ? 0 : static_cast<float>(std::copysign(largest_number, value));
}

void fill(auto& column, std::span<const Tracks::Row> rows, auto value_of) {
  resize_to_fill(column, rows.size());
  std::ranges::transform(rows, column.begin(), value_of);
}

}  // namespace

std::string Tracks::place_of(const Row& row) const {
  return place(files[files.size() > 1 ? row.id : 0], row.line);
}

std::span<const Tracks::Row> Tracks::frame(std::size_t index) const {
  return std::ranges::equal_range(rows, times[index], {}, &Row::time);
}

Result<std::size_t> Tracks::find_frame(double time) const {
  const auto nearest =
      std::ranges::min_element(times, {}, [&](double each) { return std::abs(each - time); });
  // A script may have written 0.3 as 0.30000000000000004, and a tracker 0.0357 as 0.036.
  if (std::abs(*nearest - time) <= (seconds_per_unit ? 0.25 : 1e-4) * interval())
    return static_cast<std::size_t>(nearest - times.begin());
  return Error{name + " has no frame at " + number_text(time) + "; its frames go from " +
               number_text(times.front()) + " to " + number_text(times.back()) +
               ", and the nearest is " + number_text(*nearest)};
}

double Tracks::interval() const {
  std::vector<double> steps;
  for (std::size_t i = 1; i < times.size(); ++i) steps.push_back(times[i] - times[i - 1]);
  // Of two middle steps it is the lesser, so that one break among three frames is not usual.
  return steps.empty() ? 1 : median_of(std::move(steps), std::greater{});
}

Tracks::Bounds Tracks::bounds(std::span<const Row> some) const {
  Bounds found;
  for (std::size_t axis = 0; axis < axes() && !some.empty(); ++axis) {
    const std::vector<double>& at = columns.at(position_columns.at(axis));
    double least = at[some[0].index], most = least;
    for (const Row& row : some) {
      least = std::min(least, at[row.index]);
      most = std::max(most, at[row.index]);
    }
    found.least.at(axis) = least;
    found.most.at(axis) = most;
  }
  return found;
}

Result<> Tracks::check_frames(std::size_t most_animals) const {
  if (depth_fault)
    return Error{depth_fault->message + "; to do without depth, give --columns z=,vz="};
  if (time_fault) return *time_fault;
  if (rows.empty()) return Error{name + " has a header, but no positions"};
  for (std::size_t index = 0; index < times.size(); ++index) {
    if (frame(index).size() > most_animals)
      return Error::over_limit("a frame may have at most " + counted(most_animals, "animal"))
          .at(name);
  }
  return Done{};
}

Placement Tracks::fitted_to(const Triple& size) const {
  const Bounds all = bounds(rows);
  Placement placement;
  std::optional<double> scale;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    placement.from.at(axis) = (all.least.at(axis) + all.most.at(axis)) / 2;
    placement.to.at(axis) = size.at(axis) / 2;
    if (size.at(axis) == 0 || all.extent(axis) < least_extent) continue;
    const double fits = 0.8 * size.at(axis) / all.extent(axis);
    scale = std::min(scale.value_or(fits), fits);
  }
  placement.scale = scale.value_or(1);
  placement.velocity_scale = placement.scale * interval() / velocity_period.value_or(interval());
  return placement;
}

BoidTable Tracks::boids(std::span<const Row> some, const Placement& placement) const {
  BoidTable table;
  for_each_public_column([&](auto column) {
    const auto found = columns.find(column.name);
    if (found == columns.end()) return;
    const std::size_t axis = axis_of(column.name);
    const bool is_velocity = std::ranges::count(velocity_columns, column.name) > 0;
    const bool moves = placement.from != placement.to || placement.scale != 1;
    const double* const values = found->second.data();
    if (axis < 3 && moves) {
      const double from = placement.from.at(axis), to = placement.to.at(axis);
      fill(column.of(table), some, [=, scale = placement.scale](const Row& row) {
        return narrowed((values[row.index] - from) * scale + to);
      });
    } else {
      const double scale = is_velocity ? placement.velocity_scale : 1;
      fill(column.of(table), some,
           [=](const Row& row) { return narrowed(values[row.index] * scale); });
    }
  });
  for (const auto& [variable, values] : variables) {
    for (float* out = table.variable(variable).data(); const Row& row : some)
      *out++ = std::isnan(values[row.index]) ? not_given : narrowed(values[row.index]);
  }
  table.species_names = species_names;
  fill(table.id, some, &Row::id);
  if (!species_names.empty()) fill(table.species, some, &Row::species);
  return table;
}

}  // namespace boids::csv
