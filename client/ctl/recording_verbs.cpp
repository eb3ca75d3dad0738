// record and recording.
#include <algorithm>
#include <filesystem>

#include "client/ctl/verbs.hpp"
#include "client/recording/from_tracks.hpp"
#include "client/recording/recorder.hpp"
#include "client/recording/summary.hpp"
#include "common/cli/csv_flags.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "common/csv/boid_writer.hpp"

namespace boids::ctl {
namespace {

struct RecordingArguments {
  std::string file;
  std::optional<double> seconds;
  std::optional<double> precision;
  bool overwrite = false;
  std::string csv;
  std::optional<std::uint64_t> every;
  std::vector<std::string> files;  ///< Of tracks, and then the recording.
  csv::ImportOptions import;
  std::optional<double> frames_per_second;
};

void choose_stream(sdk::Client::Options& options, const Space& space,
                   std::optional<double> precision) {
  options.encoding = precision == 0.0 ? v1::ENCODING_PLAIN : v1::ENCODING_COMPACT;
  if (precision == 0.0) return;
  // By default, as fine as a 4K screen shows the whole world.
  const float usual = std::max(3840 / std::max(space.width, space.height), 1.0F);
  options.view.emplace().set_pixels_per_unit(
      precision ? static_cast<float>(0.25 / std::max(*precision, 1e-9)) : usual);
  options.view->set_budget(wire::max_snapshot_boids);
}

Output recorded_output(const recording::Recorder& recorder) {
  return {{{"seconds", to_seconds(recorder.length())},
           {"snapshots", recorder.snapshots()},
           {"bytes", recorder.bytes()}},
          "recorded " + recording::time_text(recorder.length()) + " in " +
              counted(recorder.snapshots(), "snapshot") + " and " +
              counted(recorder.bytes(), "byte"),
          recorder.file().destination().is_stdout()};
}

Result<Output> record(Context& context, const RecordingArguments& arguments) {
  // The world's size decides which stream to ask for, so it joins on a second connection.
  sdk::Client* client = TRY(context.client());
  choose_stream(context.options, client->replica().space(), arguments.precision);
  const auto recorder =
      TRY(recording::Recorder::start(arguments.file, arguments.overwrite, client->replica()));
  bool stopped = false;
  context.loop.on_stop_signal([&stopped] { stopped = true; });
  const auto on_snapshot = [&](const v1::Snapshot& snapshot) {
    const sdk::Client& member = **context.client();
    recorder->add(snapshot, member.replica(), member.decoder(), Clock::now());
  };
  client = TRY(context.join({.on_welcome = [&] { recorder->add_welcome(); },
                             .on_event = [&](const v1::Event& event) { recorder->add(event); },
                             .on_snapshot = on_snapshot,
                             .on_scene = [](const Result<sdk::Scene*>&) {}}));
  if (!arguments.seconds && !context.json) remark("recording; Ctrl-C ends it");

  const auto goes_on = [&] { return !stopped && !recorder->failure() && !client->gave_up(); };
  while (goes_on() && recorder->snapshots() == 0) context.loop.run_one_until(Time::max());
  const Time end = deadline_after(arguments.seconds);
  while (goes_on() && Clock::now() < end) context.loop.run_one_until(end);

  const std::string kept =
      recorder->snapshots() == 0 ? "" : "; " + printable(recorder->path()) + " plays up to there";
  const auto finished = recorder->finish(Clock::now());
  if (client->gave_up() && !recorder->failure()) return Error{client->trouble() + kept};
  if (!finished) return Error{finished.error().message + kept};
  return recorded_output(*recorder);
}

/// Reads the whole file.
Result<recording::Summary> for_each_scene(
    recording::SceneReader& scenes, const std::string& path,
    const std::function<void(const recording::RecordedScene&)>& visit) {
  recording::Summary summary;
  for (recording::RecordedScene recorded; scenes.next(recorded);) {
    summary.add(recorded);
    visit(recorded);
  }
  if (summary.snapshots == 0)
    return Error{printable(input_name(path)) + " holds no snapshot that can be read"};
  return summary;
}

Json recording_json(const recording::EntryReader& reader, const recording::Summary& summary) {
  return {{"session", reader.start().session()},    {"started", reader.start().started()},
          {"seconds", to_seconds(reader.length())}, {"snapshots", summary.snapshots},
          {"first_tick", summary.first_tick},       {"last_tick", summary.last_tick},
          {"fewest_boids", summary.fewest_boids},   {"most_boids", summary.most_boids},
          {"windowed_snapshots", summary.windowed}, {"sampled_snapshots", summary.sampled},
          {"precision", summary.largest_error},     {"cut_short", reader.is_cut()},
          {"damaged_parts", reader.skips()}};
}

Result<Output> show_recording(Context& /*context*/, const RecordingArguments& arguments) {
  recording::SceneReader scenes(TRY(recording::EntryReader::open(arguments.file)));
  const auto summary =
      TRY(for_each_scene(scenes, arguments.file, [](const recording::RecordedScene&) {}));
  const recording::EntryReader& reader = scenes.reader();
  Rows rows{
      {"session", reader.start().session()},
      {"started", local_time_text(reader.start().started())},
      {"length", recording::time_text(reader.length()) + ", " +
                     counted(summary.snapshots, "snapshot") + ", " +
                     counted(reader.bytes(), "byte")},
      {"ticks", std::to_string(summary.first_tick) + " to " + std::to_string(summary.last_tick) +
                    (summary.epochs > 1 ? ", in " + counted(summary.epochs, "epoch") : "")},
      {"boids", summary.boids_text()},
      {"precision", summary.precision_text()}};
  if (const std::string faults = faults_text(reader); !faults.empty())
    rows.push_back({"faults", faults});
  return Output{recording_json(reader, summary), table(rows)};
}

/// Those that only some recordings have.
struct CsvColumns {
  bool depth = false;
  bool colour = false;
  bool size = false;
};

/// A world can gain its depth or its formulas long after the recording began.
CsvColumns columns_of(recording::EntryReader& reader) {
  CsvColumns columns;
  for (std::uint64_t position = 0; const auto entry = reader.next_from(position);) {
    const v1::CompactBoids& compact = entry->snapshot().compact();
    const v1::Boids& plain = entry->snapshot().plain();
    columns.depth = columns.depth || compact.has_depth() || !plain.z().empty();
    columns.colour = columns.colour || compact.has_shades() || !plain.shades().empty();
    columns.size = columns.size || compact.has_sizes() || !plain.sizes().empty();
  }
  return columns;
}

void write_scene(const recording::RecordedScene& recorded, CsvColumns columns, OutputFile& file) {
  const sdk::Scene& scene = recorded.scene;
  const auto& known = recorded.replica->layout.species();
  std::vector<v1::Species> species(known.begin(), known.end());
  species.resize(max_species);
  BoidTable boids;
  for (const v1::Species& each : known) boids.species_names.push_back(each.name());
  boids.resize(scene.boids.size());
  boids.id.resize(boids.size());
  boids.species.resize(boids.size());
  boids.z = boids.vz = PaddedColumn(columns.depth ? boids.size() : 0);
  for (std::size_t row = 0; row < boids.size(); ++row) {
    const sdk::Body& boid = scene.boids[row];
    boids.set_position(row, boid.at);
    boids.set_velocity(row, boid.velocity);
    boids.id[row] = boid.id;
    boids.species[row] = boid.species;
  }
  const std::function<std::string(std::size_t)> look_of = [&](std::size_t row) {
    const sdk::Body& boid = scene.boids[row];
    const std::uint32_t colour = sdk::colour_of(species[boid.species], boid.shade);
    return (columns.colour ? ",#" + hex_text(colour, 6) : "") +
           (columns.size ? "," + number_text(boid.scale()) : "");
  };
  csv::write_rows(number_text(to_seconds(scene.time)) + "," + std::to_string(scene.epoch) + "," +
                      std::to_string(scene.tick) + ",",
                  boids, columns.depth, file, columns.colour || columns.size ? look_of : nullptr);
}

Result<Output> convert_recording(Context& context, const RecordingArguments& arguments) {
  auto opened = TRY(recording::EntryReader::open(arguments.file));
  const auto file = TRY(OutputFile::open(arguments.csv, csv_format));
  if (const std::string& there = file->destination().path;
      std::filesystem::is_regular_file(there) && recording::EntryReader::open(there))
    return Error{"the CSV would replace the recording " + printable(arguments.csv) +
                 "; give it another name"};
  const CsvColumns columns = columns_of(opened);
  csv::write_header("time,epoch,tick,", {}, columns.depth, *file,
                    std::string(columns.colour ? ",colour" : "") + (columns.size ? ",size" : ""));

  // A paused world sends one tick again after each edit. The last of those stands for it.
  recording::RecordedScene held;
  std::uint64_t ticks = 0;
  std::uint64_t rows = 0;
  const auto write_held = [&] {
    if (!held.replica || ticks++ % arguments.every.value_or(1) != 0) return;
    write_scene(held, columns, *file);
    rows += held.scene.boids.size();
  };
  recording::SceneReader scenes(std::move(opened));
  const auto hold = [&](const recording::RecordedScene& recorded) {
    if (recorded.scene.tick != held.scene.tick || recorded.scene.epoch != held.scene.epoch)
      write_held();
    held = recorded;
  };
  const auto summary = TRY(for_each_scene(scenes, arguments.file, hold));
  write_held();
  TRY(file->commit());

  Json json = recording_json(scenes.reader(), summary);
  json["rows"] = rows;
  for (const std::string& note :
       {summary.boids_text(), summary.precision_text(), faults_text(scenes.reader())}) {
    if (!context.json && !note.empty()) remark(note);
  }
  return Output{json, "wrote " + counted(rows, "row"), file->destination().is_stdout()};
}

Result<Output> record_tracks(Context& /*context*/, const RecordingArguments& arguments) {
  const std::vector<std::string>& files = arguments.files;
  // A list from the shell, with no recording after it, must not lose its last file.
  if (files.size() != 2 && (files.size() == 1 || !files.back().ends_with(".boids")))
    return Error{"give the files of tracks, and then the recording, as in fish.csv fish.boids"};
  const auto tracks = TRY(csv::read_tracks({files.begin(), files.end() - 1}, arguments.import));
  const auto staging = TRY(recording::stage_tracks(tracks, arguments.frames_per_second));
  const auto recorder =
      TRY(recording::Recorder::start(files.back(), arguments.overwrite, staging.replica));
  std::ranges::for_each(tracks.notes, cli::note);
  std::ranges::for_each(staging.notes, cli::note);
  TRY(recording::write_tracks(tracks, staging, *recorder));
  return recorded_output(*recorder);
}

}  // namespace

void add_recording_verbs(Verbs& verbs) {
  auto& arguments = verbs.arguments<RecordingArguments>();
  const cli::Command verb =
      verbs.add("record", "Join, and write what happens to a file that boids-viewer plays", record,
                arguments);
  verb.argument({"file", "FILE.boids", "The recording"}, arguments.file);
  add_seconds_flag(verb, arguments.seconds);
  verb.number({"--precision", "UNITS",
               "The most that a position may be off; 0 is exact, and far larger (default: enough "
               "for a 4K screen)"},
              arguments.precision, 0, 1000);
  verb.flag("--overwrite", "Replace the file if it exists", arguments.overwrite);
  verb.examples(
      {"boidsctl record flock.boids --seconds 60", "boidsctl record exact.boids --precision 0"});

  const cli::Command group = verbs.group(
      "recording", "Describe a recording, turn it into CSV, or make one from CSV; needs no server");
  group.examples({"boidsctl recording info flock.boids",
                  "boidsctl recording csv flock.boids flock.csv --every 20",
                  "boidsctl recording from-csv fish.csv fish.boids"});
  verbs
      .add(group, "info", "Say how long it is, which boids it holds, and how precisely",
           show_recording, arguments)
      .argument({"file", "FILE.boids", "The recording"}, arguments.file);
  const cli::Command convert = verbs.add(group, "csv", "Write a row for each boid and snapshot",
                                         convert_recording, arguments);
  convert.argument({"file", "FILE.boids", "The recording"}, arguments.file);
  convert.argument({"out", "FILE.csv",
                    "Gets the columns time,epoch,tick,x,y,vx,vy,id,species, and if it has them "
                    "z,vz,colour,size"},
                   arguments.csv);
  convert.whole({"--every", "N", "Keep one snapshot in N; there are 20 a second (default: 1)"},
                arguments.every, 1, 1'000'000'000);

  const cli::Command from_csv =
      verbs.add(group, "from-csv", "Make a recording of animals' tracks, or of --trajectories",
                record_tracks, arguments);
  from_csv.arguments({"files", "FILE.csv... OUT.boids",
                      "A file of tracks, or one for each animal, and then the recording"},
                     arguments.files);
  cli::add_track_flags(from_csv, arguments.import);
  from_csv.number(
      {"--fps", "N", "Frames a second (default: by the file's seconds or ticks, or else 30)"},
      arguments.frames_per_second, 0.01, 10'000);
  from_csv.flag("--overwrite", "Replace the recording if it exists", arguments.overwrite);
}

}  // namespace boids::ctl
