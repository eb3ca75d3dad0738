// record and recording.
#include <algorithm>
#include <filesystem>

#include "client/ctl/verbs.hpp"
#include "client/recording/exports.hpp"
#include "client/recording/from_tracks.hpp"
#include "client/recording/recorder.hpp"
#include "common/cli/csv_flags.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

struct RecordingArguments {
  std::string file;
  std::optional<double> seconds;
  std::optional<double> precision;
  bool overwrite = false;
  std::string out;
  recording::Excerpt excerpt;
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

Error no_snapshot_in(const RecordingArguments& arguments) {
  const bool is_cut = arguments.excerpt.start || arguments.excerpt.seconds;
  return {printable(input_name(arguments.file)) + " holds no snapshot that can be read" +
          (is_cut ? " in that part" : "")};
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
  recording::Summary summary;
  for (recording::RecordedScene recorded; scenes.next(recorded);) summary.add(recorded);
  if (summary.snapshots == 0) return no_snapshot_in(arguments);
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

Result<Output> convert(Context& context, const RecordingArguments& arguments,
                       const FileFormat& format) {
  const bool is_csv = format.ending == csv_format.ending;
  recording::SceneReader scenes(TRY(recording::EntryReader::open(arguments.file)),
                                recording::Timing::film);
  const auto span = TRY(recording::span_of(arguments.excerpt, scenes.reader()));
  const auto file = TRY(OutputFile::open(arguments.out, format));
  if (const std::string& there = file->destination().path;
      std::filesystem::is_regular_file(there) && recording::EntryReader::open(there))
    return Error{"the " + std::string(format.name) + " would replace the recording " +
                 printable(arguments.out) + "; give it another name"};
  const recording::Selection selection(scenes, span, arguments.every.value_or(1));
  const auto [summary, snapshots, boids] =
      is_csv ? write_csv(selection, *file) : write_usd(selection, *file);
  if (snapshots == 0) return no_snapshot_in(arguments);
  TRY(file->commit());

  Json json = recording_json(scenes.reader(), summary);
  json[is_csv ? "rows" : "samples"] = is_csv ? boids : snapshots;
  for (const std::string& note : {summary.boids_text(), summary.precision_text(),
                                  faults_text(scenes.reader()), shortfall_text(span)}) {
    if (!context.json && !note.empty()) remark(note);
  }
  return Output{json,
                "wrote " + (is_csv ? counted(boids, "row") : counted(snapshots, "time sample")),
                file->destination().is_stdout()};
}

Result<Output> convert_to_csv(Context& context, const RecordingArguments& arguments) {
  return convert(context, arguments, csv_format);
}

Result<Output> convert_to_usd(Context& context, const RecordingArguments& arguments) {
  return convert(context, arguments, {"USD text", ".usda"});
}

void add_export_arguments(const cli::Command& verb, const cli::Label& out,
                          RecordingArguments& arguments) {
  verb.argument({"file", "FILE.boids", "The recording"}, arguments.file);
  verb.argument(out, arguments.out);
  verb.number({"--start", "SECONDS", "Leave out this much at first; a second is 60 ticks"},
              arguments.excerpt.start, 0, 1e8);
  verb.number({"--seconds", "S", "Take only this much (default: up to the end)"},
              arguments.excerpt.seconds, 0.001, 1e8);
  verb.whole({"--every", "N",
              "Keep one snapshot in N; record takes 20 a second, and simulate 60 (default: 1)"},
             arguments.every, 1, 1'000'000'000);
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
      "recording",
      "Describe a recording, turn it into CSV or USD, or make one from CSV; needs no server");
  group.examples({"boidsctl recording info flock.boids",
                  "boidsctl recording csv flock.boids flock.csv --every 20",
                  "boidsctl recording usd flock.boids flock.usda --start 2 --seconds 5",
                  "boidsctl recording from-csv fish.csv fish.boids"});
  verbs
      .add(group, "info", "Say how long it is, which boids it holds, and how precisely",
           show_recording, arguments)
      .argument({"file", "FILE.boids", "The recording"}, arguments.file);
  add_export_arguments(
      verbs.add(group, "csv", "Write a row for each boid and snapshot", convert_to_csv, arguments),
      {"out", "FILE.csv",
       "Gets the columns time,epoch,tick,x,y,vx,vy,id,species, and if it has them "
       "z,vz,colour,size"},
      arguments);
  add_export_arguments(verbs.add(group, "usd", "Write the flight for Blender, Houdini and the like",
                                 convert_to_usd, arguments),
                       {"out", "FILE.usda", "Gets one animated point instancer"}, arguments);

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
