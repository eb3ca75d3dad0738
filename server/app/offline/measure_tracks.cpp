// Each frame becomes the boids of a world, which the simulation's own code then measures.
#include <algorithm>
#include <cmath>

#include <spdlog/fmt/fmt.h>

#include "common/cli/csv_flags.hpp"
#include "common/cli/progress.hpp"
#include "common/core/median.hpp"
#include "common/core/text.hpp"
#include "server/app/modes.hpp"
#include "server/app/offline/outputs.hpp"
#include "server/sim/edits/edits.hpp"

namespace boids::app {
namespace {

using Rows = std::span<const csv::Tracks::Row>;

/// A world with no boids of its own, and how the file's numbers get into it.
struct Arena {
  sim::World world;
  csv::Placement placement{};
  /// What stands for each of the file's species in an import.
  std::vector<std::string> species_names{};

  Result<> fill(const csv::Tracks& tracks, Rows rows) {
    BoidTable boids = tracks.boids(rows, placement);
    boids.species_names = species_names;
    const auto imported = sim::import_boids(world, boids);
    if (imported) return Done{};
    return imported.error().at(
        csv::place(tracks.name, rows[imported.error().row.value_or(0)].line));
  }

  double in_file_units(const sim::Measure& measure, double value) const {
    if (measure.unit == sim::Measure::Unit::length) return value / placement.scale;
    return measure.unit == sim::Measure::Unit::speed ? value / placement.velocity_scale : value;
  }
};

Result<Arena> scenario_arena(const csv::Tracks& tracks, const Options& options) {
  auto scenario = TRY(chosen_scenario(options));
  Arena arena{sim::start_world(std::move(scenario)), {}, tracks.species_names};
  arena.world.scenario.things.clear();  // An import would move animals out of the obstacles.
  return arena;
}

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

/// A world round all the tracks, whose edges play no part.
Arena open_arena(const csv::Tracks& tracks) {
  const csv::Tracks::Bounds box = tracks.bounds();
  double fastest = 0;
  for (const auto& [name, values] : tracks.columns) {
    for (std::size_t i = 0; i < values.size() && name.starts_with('v'); ++i)
      fastest = std::fmax(fastest, std::abs(values[i]));
  }
  Arena arena{{}, {box.least, {}, scale_for(box.largest_extent(), 13), scale_for(fastest, 9)}};
  sim::Settings& settings = arena.world.scenario.settings = sim::default_settings();
  settings.edges = sim::Edges::bounce;
  settings.width = settings.height = 1U << 13U;
  settings.depth = tracks.has_depth() ? settings.width : 0;
  settings.species.resize(std::max<std::size_t>(tracks.species_names.size(), 1),
                          sim::Species(settings.species[0]));
  for (std::size_t i = 0; i < tracks.species_names.size(); ++i) {
    if (!tracks.species_names[i].empty()) settings.species[i].name = tracks.species_names[i];
    arena.species_names.push_back(std::to_string(i));
  }
  arena.world.flocks.resize(settings.species.size());
  return arena;
}

/// Takes measure.cell and measure.radius from --set, or else from the tracks.
Result<> set_measuring_lengths(const csv::Tracks& tracks, const Options& options, Arena& arena) {
  const auto usual = TRY(usual_measuring_length(tracks, arena));
  std::map<std::string, double> lengths{{"measure.cell", usual}, {"measure.radius", usual}};
  for (const cli::Pair& pair : options.settings) {
    const auto value = parse_double(pair.value);
    if (!lengths.contains(pair.key)) {
      return Error{"without --scenario, --set takes only measure.cell and measure.radius, not " +
                   in_quotes(pair.key)};
    }
    if (!(value > 0))
      return Error{pair.key + " must be a number above 0, not " + in_quotes(pair.value)};
    lengths[pair.key] = *value;
  }
  cli::note(fmt::format(
      "measuring in open space, with measure.cell={} and measure.radius={}; --set changes those",
      lengths["measure.cell"], lengths["measure.radius"]));
  sim::Settings& settings = arena.world.scenario.settings;
  const auto scaled = [&](const std::string& key) {
    return static_cast<float>(std::clamp(lengths[key] * arena.placement.scale, 0.01, 20'000.0));
  };
  settings.measure_radius = scaled("measure.radius");
  settings.flock_cell = scaled("measure.cell");
  // A whole number of cells, so that each is exactly as wide as it should be.
  settings.width = settings.height =
      (std::floor(settings.width / settings.flock_cell) + 1) * settings.flock_cell;
  settings.depth = tracks.has_depth() ? settings.width : 0;
  return Done{};
}

Result<Arena> arena_for(const csv::Tracks& tracks, const Options& options) {
  if (!options.scenario.empty()) return scenario_arena(tracks, options);
  Arena arena = open_arena(tracks);
  TRY(set_measuring_lengths(tracks, options, arena));
  return arena;
}

/// A simulation gives 0 where there is nobody to measure. Here that would spoil a mean over frames.
bool is_defined(const sim::MeasureColumn& column, const sim::World& world) {
  const sim::Measure& measure = *column.measure;
  const std::size_t animals =
      measure.per_species ? world.flocks[column.species].size() : world.boid_count();
  return measure.unit == sim::Measure::Unit::count ||
         animals >= (measure.unit == sim::Measure::Unit::length ? 2 : 1);
}

Result<std::string> row_of(const csv::Tracks& tracks, std::size_t frame, Arena& arena,
                           const std::vector<sim::MeasureColumn>& columns) {
  const Rows all = tracks.frame(frame);
  std::vector<csv::Tracks::Row> moving;
  std::ranges::copy_if(all, std::back_inserter(moving),
                       [&](const auto& row) { return tracks.has_velocity(row); });
  std::vector<std::string> fields(columns.size());
  for (const auto& [source, rows] : {std::pair(sim::Measure::Source::positions, all),
                                     std::pair(sim::Measure::Source::velocities, Rows(moving))}) {
    TRY(arena.fill(tracks, rows));
    const sim::MeasuredWorld measured(arena.world);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const sim::Measure& measure = *columns[i].measure;
      if (measure.source == source && is_defined(columns[i], arena.world))
        fields[i] = measure_text(measure, arena.in_file_units(measure, columns[i].value(measured)));
    }
  }
  return fmt::format("{},{},{}\n", number_text(tracks.times[frame]), all.size(),
                     joined(fields, ","));
}

}  // namespace

Result<> measure_tracks(const Options& options) {
  const auto file = TRY(cli::open_csv(options.out));
  if (const auto input = Destination::of(options.from);
      input && !input->descriptor && input->path == file->destination().path)
    return Error{"the measures would replace the tracks in " + printable(options.from)};
  const auto tracks = TRY(csv::read_tracks(options.from, options.import.columns));
  TRY(tracks.check_frames(max_boids));
  for (const std::string& each : tracks.notes) cli::note(each);
  auto arena = TRY(arena_for(tracks, options));

  sim::Measures measures = *sim::chosen_measures(options.added_measures);
  std::erase_if(measures,
                [](const auto* each) { return each->source == sim::Measure::Source::run; });
  const auto columns = sim::columns_of(measures, arena.world.settings());
  std::string header = "time,boids";
  for (const sim::MeasureColumn& column : columns) header += "," + csv::text_field(column.name);
  file->write(header + "\n");
  const std::size_t frames = tracks.times.size();
  {
    cli::Progress progress(frames, file->is_terminal() ? cli::Progress::Shown::never
                                                       : cli::Progress::Shown::on_a_terminal);
    for (std::size_t frame = 0; frame < frames && !file->has_failed(); ++frame) {
      file->write(TRY(row_of(tracks, frame, arena, columns)));
      progress.show(frame, "frame " + std::to_string(frame));
    }
  }
  TRY(file->commit());
  cli::print_summary("measured " + counted(frames, "frame"), file->destination().is_stdout());
  return Done{};
}

}  // namespace boids::app
