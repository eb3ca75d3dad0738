#include <spdlog/fmt/fmt.h>

#include "common/cli/progress.hpp"
#include "common/core/text.hpp"
#include "common/csv/boid_writer.hpp"
#include "server/analysis/track_measurer.hpp"
#include "server/app/modes.hpp"
#include "server/app/offline/outputs.hpp"

namespace boids::app {
namespace {

using analysis::TrackMeasurer;

/// Takes measure.cell and measure.radius from --set, or else from the tracks.
Result<TrackMeasurer> own_measurer(const csv::Tracks& tracks, const sim::Measures& measures,
                                   const Options& options) {
  analysis::Lengths given;
  for (const cli::Pair& pair : options.settings) {
    if (pair.key != "measure.cell" && pair.key != "measure.radius") {
      return Error{"without --scenario, --set takes only measure.cell and measure.radius, not " +
                   in_quotes(pair.key)};
    }
    const auto value = parse_double(pair.value);
    if (!(value > 0))
      return Error{pair.key + " must be a number above 0, not " + in_quotes(pair.value)};
    (pair.key == "measure.cell" ? given.cell : given.radius) = value;
  }
  auto measurer = TRY(TrackMeasurer::in_own_space(tracks, measures, given));
  cli::note(fmt::format(
      "measuring in {} space, with measure.cell={} and measure.radius={}; --set changes those",
      measurer.wraps() ? "wrapped" : "open", measurer.lengths().cell.value_or(0),
      measurer.lengths().radius.value_or(0)));
  return measurer;
}

Result<std::string> row_of(const csv::Tracks& tracks, std::size_t frame, TrackMeasurer& measurer) {
  const std::vector<double> values = TRY(measurer.measure(frame));
  std::string row =
      fmt::format("{},{}", number_text(tracks.times[frame]), tracks.frame(frame).size());
  for (std::size_t i = 0; i < values.size(); ++i)
    row += "," + measure_text(*measurer.columns()[i].measure, values[i]);
  return row + "\n";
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
  const sim::Measures measures = *sim::chosen_measures(options.added_measures);
  TrackMeasurer measurer = scenario ? TrackMeasurer::in_scenario(tracks, measures, *scenario)
                                    : TRY(own_measurer(tracks, measures, options));

  std::string header = "time,boids";
  for (const sim::MeasureColumn& column : measurer.columns())
    header += "," + csv::text_field(column.name);
  file->write(header + "\n");
  const std::size_t frames = tracks.times.size();
  {
    cli::Progress progress(frames, file->is_terminal() ? cli::Progress::Shown::never
                                                       : cli::Progress::Shown::on_a_terminal);
    for (std::size_t frame = 0; frame < frames && !file->has_failed(); ++frame) {
      file->write(TRY(row_of(tracks, frame, measurer)));
      progress.show(frame, "frame " + std::to_string(frame));
    }
  }
  TRY(file->commit());
  cli::print_summary("measured " + counted(frames, "frame"), file->destination().is_stdout());
  return Done{};
}

}  // namespace boids::app
