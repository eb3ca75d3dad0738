// Tracks from files into arrays, and the measures of frames that are given as arrays.
// client/python/boids/tracks.py wraps them.
#include "common/csv/tracks.hpp"

#include <pybind11/stl.h>

#include "common/core/text.hpp"
#include "server/analysis/track_measurer.hpp"
#include "server/python/arrays.hpp"
#include "server/python/calls.hpp"
#include "server/python/scaled_points.hpp"

namespace boids::python {
namespace {

py::dict read_tracks(const std::vector<std::string>& paths, const std::string& columns,
                     std::string part, std::string missing, std::optional<std::size_t> velocity,
                     std::optional<csv::Triple> laps) {
  if (paths.empty()) throw py::value_error("there must be at least one path");
  csv::ImportOptions options{
      .part = std::move(part), .missing = std::move(missing), .velocity = velocity, .laps = laps};
  if (!columns.empty()) value_of(csv::add_column_choices(columns, options.columns).at("columns"));
  csv::Tracks tracks;
  run_unlocked([&] {
    tracks = value_of(csv::read_tracks(paths, options));
    value_of(tracks.check_frames(max_boids));
  });
  const std::size_t rows = tracks.rows.size(), axes = tracks.axes();
  const auto time = Array<double>::with_shape({rows});
  const auto id = Array<std::uint32_t>::with_shape({rows});
  const auto species = Array<std::uint8_t>::with_shape({rows});
  const auto position = Array<double>::with_shape({rows, axes});
  const auto moving = Array<double>::with_shape({rows, axes});
  run_unlocked([&] {
    std::ranges::transform(tracks.rows, time.values().begin(), &csv::Tracks::Row::time);
    std::ranges::transform(tracks.rows, id.values().begin(), &csv::Tracks::Row::id);
    std::ranges::transform(tracks.rows, species.values().begin(), &csv::Tracks::Row::species);
    const auto gather = [&](std::string_view column, std::span<double> out) {
      const std::vector<double> values = std::move(tracks.columns.at(column));
      for (std::size_t i = 0; i < rows; ++i) out[i * axes] = values[tracks.rows[i].index];
    };
    for (std::size_t axis = 0; axis < axes; ++axis) {
      gather(csv::position_columns.at(axis), position.values().subspan(axis));
      gather(csv::velocity_columns.at(axis), moving.values().subspan(axis));
    }
  });
  py::dict found;
  found["times"] = Array<double>::copy_of(tracks.times).object();
  found["time"] = time.object();
  found["id"] = id.object();
  found["species"] = species.object();
  found["position"] = position.object();
  found["velocity"] = moving.object();
  found["species_names"] = tracks.species_names;
  found["has_ids"] = tracks.has_ids;
  found["corner"] = tracks.box.least;
  found["far_corner"] = tracks.box.most;
  found["notes"] = tracks.notes;
  return found;
}

/// Frames, as arrays with a row for each animal in each.
struct FrameArrays {
  Array<std::int64_t> start;  ///< Each frame's first row, and then the number of rows.
  Array<std::uint32_t> id;
  Array<std::uint8_t> species;
  Array<double> position, velocity;

  std::size_t rows() const { return position.side(0); }
  std::size_t axes() const { return position.side(1); }
  bool agree() const {
    return !start.values().empty() && position.axes() == 2 && axes() >= 2 && axes() <= 3 &&
           velocity.values().size() == position.values().size() && id.values().size() == rows() &&
           species.values().size() == rows();
  }
};

/// Leaves out a row whose position has a NaN. A velocity with one is not known.
Result<> add_row(const FrameArrays& given, std::size_t row, double time, csv::Tracks& tracks,
                 std::span<std::vector<double>* const> columns) {
  const std::size_t axes = given.axes();
  std::array<double, 6> values{};
  std::copy_n(&given.position.values()[row * axes], axes, values.begin());
  std::copy_n(&given.velocity.values()[row * axes], axes, values.begin() + 3);
  if (std::ranges::any_of(values, [](double it) { return std::abs(it) > max_coordinate; }))
    return Error{"a position or a velocity must be from -1e100 to 1e100, or NaN"};
  if (std::isnan(values[0] + values[1] + values[2])) return Done{};
  const std::uint8_t species = given.species.values()[row];
  if (species >= std::max<std::size_t>(tracks.species_names.size(), 1))
    return Error{"species " + std::to_string(species) + " has no name", "species"};
  const bool is_known = !std::isnan(values[3] + values[4] + values[5]);
  for (std::size_t axis = 0; axis < axes; ++axis) {
    const double least = tracks.box.least.at(axis), lap = tracks.box.extent(axis);
    const double at = values.at(axis);
    const bool is_inside = lap == 0 || (at >= least && at < least + lap);
    columns[2 * axis]->push_back(is_inside ? at : least + within_lap(at - least, lap));
    columns[2 * axis + 1]->push_back(is_known ? values.at(3 + axis) : NAN);
  }
  tracks.rows.push_back({.time = time,
                         .id = given.id.values()[row],
                         .index = static_cast<std::uint32_t>(tracks.rows.size()),
                         .species = species});
  return Done{};
}

/// A frame's time is its number.
Result<> add_frames(const FrameArrays& given, csv::Tracks& tracks) {
  std::vector<std::vector<double>*> columns;
  for (std::size_t axis = 0; axis < given.axes(); ++axis) {
    for (const auto& names : {csv::position_columns, csv::velocity_columns})
      columns.emplace_back(&tracks.columns[names.at(axis)])->reserve(given.rows());
  }
  tracks.rows.reserve(given.rows());
  std::size_t row = 0;
  for (const std::int64_t next : given.start.values().subspan(1)) {
    const std::size_t frame = tracks.times.size();
    const double time = tracks.times.emplace_back(static_cast<double>(frame));
    const std::size_t end = std::clamp(static_cast<std::size_t>(next), row, given.rows());
    if (end - row > max_boids)
      return Error::over_limit("a frame may have at most " + counted(max_boids, "position"));
    for (const std::size_t first = row; row < end; ++row) {
      if (const auto added = add_row(given, row, time, tracks, columns); !added)
        return added.error().at("frame " + std::to_string(frame) + ", row " +
                                std::to_string(row - first));
    }
  }
  return Done{};
}

/// Gives the columns' names, whether each is always whole, and a table with a row for each frame.
py::tuple measure_frames(py::handle start, py::handle id, py::handle species, py::handle position,
                         py::handle velocity, std::vector<std::string> species_names,
                         const csv::Triple& corner, const csv::Triple& far_corner,
                         const std::vector<std::string>& costly, std::optional<double> cell,
                         std::optional<double> radius) {
  const FrameArrays given{Array<std::int64_t>::from(start), Array<std::uint32_t>::from(id),
                          Array<std::uint8_t>::from(species), Array<double>::from(position),
                          Array<double>::from(velocity)};
  if (!given.agree()) throw py::value_error("the arrays must have a row for each position");
  if (species_names.size() > max_species)
    throw Refusal(
        Error::over_limit("there may be at most " + std::to_string(max_species) + " species"));
  const sim::Measures measures = value_of(sim::chosen_measures(costly));
  csv::Tracks tracks{.files = {"position"},
                     .species_names = std::move(species_names),
                     .box = {corner, far_corner}};
  std::vector<std::pair<std::string, bool>> columns{{"boids", true}};
  std::vector<double> table;
  run_unlocked([&] {
    value_of(add_frames(given, tracks));
    auto measurer =
        value_of(analysis::TrackMeasurer::in_own_space(tracks, measures, {cell, radius}));
    for (const sim::MeasureColumn& column : measurer.columns()) {
      columns.emplace_back(column.name, column.measure->unit == sim::Measure::Unit::count &&
                                            column.measure->comes_with.empty());
    }
    columns.insert(columns.end(), {{"measure.cell", false}, {"measure.radius", false}});
    const analysis::Lengths& lengths = measurer.lengths();
    for (std::size_t frame = 0; frame < tracks.times.size(); ++frame) {
      table.push_back(static_cast<double>(tracks.frame(frame).size()));
      std::ranges::copy(value_of(measurer.measure(frame)), std::back_inserter(table));
      table.insert(table.end(), {lengths.cell.value_or(0), lengths.radius.value_or(0)});
    }
  });
  return py::make_tuple(columns, Array<double>::copy_of(table).object());
}

}  // namespace

void bind_tracks(py::module_& module) {
  module.attr("max_track_rows") = csv::max_track_rows;
  module.attr("differences") = csv::difference_names;
  module.def("read_tracks", read_tracks);
  module.def("measure_frames", measure_frames);
}

}  // namespace boids::python
