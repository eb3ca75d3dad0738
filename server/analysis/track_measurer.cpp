#include "server/analysis/track_measurer.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "common/core/median.hpp"
#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/interruption.hpp"

namespace boids::analysis {
namespace {

using Rows = std::span<const csv::Tracks::Row>;

/// No frame is wider than two to this power in an arena of its own.
constexpr int arena_exponent = 13;
/// There, floats could not tell a shorter length from none.
constexpr double least_length = 0.01;

/// The power of two that takes `size` to just below 2^exponent. Scaling by one loses no digit.
double scale_for(double size, int exponent) {
  return size > 1e-200 ? std::ldexp(1, exponent - 1 - std::ilogb(size)) : 1;
}

/// Three times the usual distance between nearest animals, to two digits. It is 0 if none meet.
Result<double> usual_measuring_length(const csv::Tracks& tracks, Arena& arena) {
  std::vector<double> distances;
  for (std::size_t i = 0; i < tracks.times.size(); i += tracks.times.size() / 200 + 1) {
    TRY(arena.fill(tracks, tracks.frame(i)));
    if (arena.world.boid_count() > 1) distances.push_back(sim::mean_nearest_distance(arena.world));
  }
  return *parse_double(fmt::format("{:.2g}", 3 * median_of(distances) / arena.placement.scale));
}

/// Gives the arena these cells. Its sides are the tracks' own where they wrap, and otherwise so
/// long that they play no part, and a whole number of cells, so that each is as wide as it should
/// be.
void set_sides(const csv::Tracks& tracks, float cell, Arena& arena) {
  sim::Settings& settings = arena.world.scenario.settings;
  const float room = std::ldexp(1.0F, arena_exponent);
  const std::array sides{&settings.width, &settings.height, &settings.depth};
  for (std::size_t axis = 0; axis < tracks.axes(); ++axis) {
    *sides.at(axis) = arena.follows.at(axis)
                          ? (std::ceil((room + 1) / cell) + 2) * cell
                          : static_cast<float>(tracks.box.extent(axis) * arena.placement.scale);
  }
  settings.flock_cell = cell;
}

/// A world round the tracks, with no edges but those that the file shows to be joined.
Result<Arena> own_arena(const csv::Tracks& tracks) {
  const csv::Tracks::Bounds all = tracks.bounds(tracks.rows);
  double widest = all.largest_extent() / 1024;  // In case no two animals meet.
  for (std::size_t i = 0; i < tracks.times.size(); ++i)
    widest = std::max(widest, tracks.bounds(tracks.frame(i)).largest_extent());
  double fastest = 0;
  for (const auto& [name, values] : tracks.columns) {
    if (!name.starts_with('v')) continue;
    for (const double value : values) fastest = std::max(fastest, std::abs(value));  // Skips NaN.
  }
  Arena arena{{}, {.from = all.least, .velocity_scale = scale_for(fastest, 9)}};
  sim::Settings& settings = arena.world.scenario.settings = sim::default_settings();
  settings.edges = sim::Edges::bounce;
  for (std::size_t axis = 0; axis < tracks.axes(); ++axis) {
    arena.follows.at(axis) = tracks.box.extent(axis) == 0;
    if (arena.follows.at(axis)) continue;
    *std::array{&settings.edges_x, &settings.edges_y, &settings.edges_z}.at(axis) =
        sim::AxisEdges::wrap;
    arena.placement.from.at(axis) = tracks.box.least.at(axis);
    widest = std::max(widest, tracks.box.extent(axis));
  }
  arena.placement.scale = scale_for(widest, arena_exponent);
  for (std::size_t axis = 0; axis < tracks.axes(); ++axis) {
    if (!arena.follows.at(axis) && tracks.box.extent(axis) * arena.placement.scale < least_length)
      return Error{fmt::format("{} wraps round after {:g}, which is too short beside the rest",
                               csv::position_columns.at(axis), tracks.box.extent(axis))};
  }
  set_sides(tracks, settings.flock_cell, arena);
  settings.species.resize(std::max<std::size_t>(tracks.species_names.size(), 1),
                          sim::Species(settings.species[0]));
  for (std::size_t i = 0; i < tracks.species_names.size(); ++i) {
    if (!tracks.species_names[i].empty()) settings.species[i].name = tracks.species_names[i];
    arena.species_names.push_back(std::to_string(i));
  }
  arena.world.flocks.resize(settings.species.size());
  return arena;
}

/// Returns the lengths that it took.
Result<Lengths> set_lengths(const csv::Tracks& tracks, Lengths lengths, Arena& arena) {
  const double least = least_length / arena.placement.scale;
  const double usual =
      lengths.cell && lengths.radius ? 0 : TRY(usual_measuring_length(tracks, arena));
  const auto scaled = [&](std::optional<double>& length, const char* key) -> Result<float> {
    length = length.value_or(std::max(usual, least));
    if (!(*length >= least))
      return Error{fmt::format("for these tracks, {} must be above {:.2g}", key, 1.1 * least), key};
    // No two animals are further apart than this.
    return static_cast<float>(
        std::min(*length * arena.placement.scale, std::ldexp(2, arena_exponent)));
  };
  set_sides(tracks, TRY(scaled(lengths.cell, "measure.cell")), arena);
  arena.world.scenario.settings.measure_radius = TRY(scaled(lengths.radius, "measure.radius"));
  return lengths;
}

double in_file_units(const csv::Placement& placement, const sim::Measure& measure, double value) {
  if (measure.unit == sim::Measure::Unit::length) return value / placement.scale;
  return measure.unit == sim::Measure::Unit::speed ? value / placement.velocity_scale : value;
}

}  // namespace

Result<> Arena::fill(const csv::Tracks& tracks, Rows rows) {
  sim::interruption_point();
  csv::Placement here = placement;
  const csv::Triple least = tracks.bounds(follows == std::array<bool, 3>{} ? Rows() : rows).least;
  const double cell = world.settings().flock_cell;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!follows.at(axis)) continue;
    here.from.at(axis) = least.at(axis);
    // The sums of the measures are exact only for positions of at least 1.
    here.to.at(axis) =
        std::ceil(1 / cell) * cell +
        std::fmod((least.at(axis) - placement.from.at(axis)) * placement.scale, cell);
  }
  BoidTable boids = tracks.boids(rows, here);
  boids.species_names = species_names;
  const auto imported = sim::import_boids(world, std::move(boids), /*keep_counts=*/true);
  if (imported) return Done{};
  return imported.error().at(tracks.place_of(rows[imported.error().row.value_or(0)]));
}

TrackMeasurer::TrackMeasurer(const csv::Tracks& tracks, sim::Measures measures, Arena arena)
    : tracks_(&tracks), arena_(std::move(arena)) {
  std::erase_if(measures,
                [](const auto* each) { return each->source == sim::Measure::Source::run; });
  columns_ = sim::columns_of(measures, arena_.world.settings());
}

TrackMeasurer TrackMeasurer::in_scenario(const csv::Tracks& tracks, sim::Measures measures,
                                         sim::Scenario scenario) {
  Arena arena{sim::start_world(std::move(scenario)), {}, tracks.species_names};
  arena.world.scenario.things.clear();  // An import would move animals out of the obstacles.
  return {tracks, std::move(measures), std::move(arena)};
}

Result<TrackMeasurer> TrackMeasurer::in_own_space(const csv::Tracks& tracks, sim::Measures measures,
                                                  Lengths given) {
  TrackMeasurer measurer(tracks, std::move(measures), TRY(own_arena(tracks)));
  measurer.lengths_ = TRY(set_lengths(tracks, given, measurer.arena_));
  return measurer;
}

Result<std::vector<double>> TrackMeasurer::measure(std::size_t frame) {
  const csv::Tracks& tracks = *tracks_;
  const Rows all = tracks.frame(frame);
  using enum sim::Measure::Source;
  std::vector<double> values(columns_.size());
  const auto measure_from = [&](Rows rows,
                                std::initializer_list<sim::Measure::Source> sources) -> Result<> {
    TRY(arena_.fill(tracks, rows));
    const sim::MeasuredWorld measured(arena_.world);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const sim::Measure& measure = *columns_[i].measure;
      if (std::ranges::count(sources, measure.source) > 0)
        values[i] = in_file_units(arena_.placement, measure, columns_[i].value(measured));
    }
    return Done{};
  };
  if (std::ranges::all_of(all, tracks.velocity_test())) {
    TRY(measure_from(all, {positions, velocities}));
  } else {
    std::vector<csv::Tracks::Row> moving;
    std::ranges::copy_if(all, std::back_inserter(moving), tracks.velocity_test());
    TRY(measure_from(all, {positions}));
    TRY(measure_from(moving, {velocities}));
  }
  return values;
}

}  // namespace boids::analysis
