// Each frame becomes the boids of a world, which the simulation's own code then measures.
#include <algorithm>
#include <cmath>

#include <spdlog/fmt/fmt.h>

#include "common/cli/progress.hpp"
#include "common/core/median.hpp"
#include "common/core/text.hpp"
#include "common/csv/boid_writer.hpp"
#include "server/app/modes.hpp"
#include "server/app/offline/outputs.hpp"
#include "server/sim/edits/edits.hpp"

namespace boids::app {
namespace {

using Rows = std::span<const csv::Tracks::Row>;

/// No frame is wider than two to this power in an arena of its own.
constexpr int arena_exponent = 13;

/// A world with no boids of its own, and how the file's numbers get into it.
struct Arena {
  sim::World world;
  csv::Placement placement{};
  /// What stands for each of the file's species in an import.
  std::vector<std::string> species_names{};

  /// Along an axis with no edges, the arena follows the animals by whole cells, so that a long
  /// journey costs no digits.
  std::array<bool, 3> follows{};

  Result<> fill(const csv::Tracks& tracks, Rows rows) {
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

  double in_file_units(const sim::Measure& measure, double value) const {
    if (measure.unit == sim::Measure::Unit::length) return value / placement.scale;
    return measure.unit == sim::Measure::Unit::speed ? value / placement.velocity_scale : value;
  }
};

Arena scenario_arena(const csv::Tracks& tracks, sim::Scenario scenario) {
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

/// Gives the arena these cells. Its sides are the tracks' own where they wrap, and otherwise so
/// long that they play no part, and a whole number of cells, so that each is as wide as it should
/// be.
void set_sides(const csv::Tracks& tracks, float cell, Arena& arena) {
  sim::Settings& settings = arena.world.scenario.settings;
  const float room = std::ldexp(1.0F, arena_exponent + (settings.space().wraps.any() ? 3 : 0));
  const std::array sides{&settings.width, &settings.height, &settings.depth};
  for (std::size_t axis = 0; axis < tracks.axes(); ++axis) {
    *sides.at(axis) = arena.follows.at(axis)
                          ? (std::ceil((room + 1) / cell) + 2) * cell
                          : static_cast<float>(tracks.box.extent(axis) * arena.placement.scale);
  }
  settings.flock_cell = cell;
}

/// A world round the tracks, with no edges but those that the file shows to be joined.
Arena own_arena(const csv::Tracks& tracks) {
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
    settings.edges = sim::Edges::wrap;
    arena.placement.from.at(axis) = tracks.box.least.at(axis);
    widest = std::max(widest, tracks.box.extent(axis));
  }
  arena.placement.scale = scale_for(widest, arena_exponent);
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
  const double least = 0.01 / arena.placement.scale;
  for (auto& [key, length] : lengths) {
    if (length >= least) continue;
    if (length != usual)
      return Error{fmt::format("for these tracks, {} must be above {:.2g}", key, 1.1 * least)};
    length = least;
  }
  sim::Settings& settings = arena.world.scenario.settings;
  cli::note(fmt::format(
      "measuring in {} space, with measure.cell={} and measure.radius={}; --set changes those",
      settings.space().wraps.any() ? "wrapped" : "open", lengths["measure.cell"],
      lengths["measure.radius"]));
  // No two animals are further apart than this.
  const auto scaled = [&](const std::string& key) {
    return static_cast<float>(
        std::min(lengths[key] * arena.placement.scale, std::ldexp(2, arena_exponent)));
  };
  settings.measure_radius = scaled("measure.radius");
  set_sides(tracks, scaled("measure.cell"), arena);
  return Done{};
}

Result<std::string> row_of(const csv::Tracks& tracks, std::size_t frame, Arena& arena,
                           const std::vector<sim::MeasureColumn>& columns) {
  const Rows all = tracks.frame(frame);
  using enum sim::Measure::Source;
  std::vector<std::string> fields(columns.size());
  const auto measure_from = [&](Rows rows,
                                std::initializer_list<sim::Measure::Source> sources) -> Result<> {
    TRY(arena.fill(tracks, rows));
    const sim::MeasuredWorld measured(arena.world);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const sim::Measure& measure = *columns[i].measure;
      if (std::ranges::count(sources, measure.source) > 0)
        fields[i] = measure_text(measure, arena.in_file_units(measure, columns[i].value(measured)));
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
  return fmt::format("{},{},{}\n", number_text(tracks.times[frame]), all.size(),
                     joined(fields, ","));
}

}  // namespace

Result<> measure_tracks(const Options& options) {
  const auto file = TRY(OutputFile::open(options.out, csv_format));
  for (const std::string& path : options.track_files) {
    if (const auto input = Destination::of(path);
        input && !input->descriptor && input->path == file->destination().path)
      return Error{"the measures would replace the tracks in " + printable(path)};
  }
  csv::ImportOptions import = options.import;
  std::optional<sim::Scenario> scenario;
  if (!options.scenario.empty()) {
    scenario = TRY(chosen_scenario(options));
    import.space = scenario->settings.space();
    import.overshoot = scenario->settings.overshoot();
  }
  const auto tracks = TRY(csv::read_tracks(options.track_files, import));
  TRY(tracks.check_frames(max_boids));
  for (const std::string& each : tracks.notes) cli::note(each);
  Arena arena = scenario ? scenario_arena(tracks, *scenario) : own_arena(tracks);
  if (!scenario) TRY(set_measuring_lengths(tracks, options, arena));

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
