#include <filesystem>
#include <fstream>

#include "common/core/os/files.hpp"
#include "common/csv/reading.hpp"

namespace boids::csv {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{512} << 20U;

/// What was found, as --columns would say it.
std::string choices_text(const Header& header) {
  std::vector<std::string> pairs;
  const auto add = [&](std::string_view name, Header::Field i) {
    if (i) pairs.push_back(std::string(name) + "=" + printable(header.headings[*i].name, 60));
  };
  for_each_public_column([&](auto it) {
    if (header.animals[0].contains(it.name)) add(it.name, header.animals[0].at(it.name));
  });
  add("id", header.id);
  add("time", header.time());
  add("species", header.species);
  return joined(pairs, ",");
}

/// By the dates, the unit of the times, the tool, or a line "framerate: 25" above the header.
std::optional<double> seconds_per_unit(const Reading& reading, const std::string& text) {
  const Header& header = reading.header;
  if (reading.has_clock_times()) return 1;
  if (const std::size_t at = text.substr(0, 10'000).find("framerate:"); !header.clock) {
    const double rate = at == std::string::npos ? 0 : std::strtod(&text[at + 10], nullptr);
    return rate > 1e-3 && rate < 1e6 ? std::optional(1 / rate) : std::nullopt;
  }
  const Heading& clock = header.headings[*header.clock];
  for (const auto& [units, seconds] : {std::pair("s sec*", 1.0), {"ms", 1e-3}, {"min", 60}}) {
    if (matches(units, clock.unit) || matches(units, clock.plain)) return seconds;
  }
  return header.is(Tool::in_seconds) ? std::optional(1.0) : std::nullopt;
}

void add_notes(Reading& reading) {
  const Header& header = reading.header;
  Tracks& tracks = reading.tracks;
  if (!header.is_native || (tracks.has_time && !header.find("tick"))) {
    const std::string tool(header.tool->name);
    tracks.note(fmt::format(
        "read {} in {}{}, from {}{}", counted(tracks.rows.size(), "position"),
        counted(tracks.times.size(), "frame"), tool.empty() ? "" : " of " + tool + " tracks",
        header.is_wide() ? counted(header.animals.size(), "animal") + ", such as " : "",
        choices_text(header)));
    std::ranges::rotate(tracks.notes, tracks.notes.end() - 1);
  }
  if (header.is_native && header.species && header.id && *header.id + 1 == header.species) {
    for (std::size_t i = *header.species + 1; i < header.width; ++i) {
      const Heading& each = header.headings[i];
      if (!matches("z vz", each.plain) && each.plain != variable_mark && i != header.time())
        tracks.undeclared.push_back(each.name);
    }
  }
  const auto* why = header.has_cutoff ? ", such as any point whose likelihood is under 0.6" : "";
  if (reading.gaps > 0) tracks.note("left out " + counted(reading.gaps, "gap") + why);
  if (reading.totals > 0) tracks.note("left out " + counted(reading.totals, "row") + " of totals");
  const bool has_others =
      header.width > header.animals[0].size() + header.variables.size() + (header.species ? 1 : 0);
  const bool is_chosen = reading.options.columns.contains("time");
  if (tracks.has_time || header.id || !has_others || is_chosen) return;
  if (!header.is_native) tracks.note("it has no column of times, so it is one frame");
  tracks.time_fault = Error{tracks.name + ": no column is named as a time" + header.listing() +
                            "; give --columns time=COLUMN, or --columns time= for one frame"};
}

Result<Tracks> parse_files(const std::vector<TrackFile>& files, const ImportOptions& options) {
  Reading reading{options, TRY(find_header(files[0], options))};
  const Header& header = reading.header;
  Tracks& tracks = reading.tracks;
  const bool are_many = reading.has_a_file_each = files.size() > 1;
  tracks.name = files[0].name + (are_many ? " and " + counted(files.size() - 1, "other") : "");
  tracks.is_native = header.is_native;
  tracks.is_timed_in_ticks = header.time() && header.time() == header.find("tick");
  tracks.has_ids = header.id || header.is_wide() || are_many;
  tracks.has_time = header.time() || header.is_wide() || are_many || header.is(Tool::has_frames);
  const auto shape = [&] {
    return std::tuple(choices_text(header), header.tool, !header.clock, !header.counter,
                      header.variables);
  };
  for (const auto first = shape(); const TrackFile& file : files) {
    if (&file != files.data()) reading.header = TRY(find_header(file, options));
    if (shape() != first) return Error{file.name + " has other columns than " + files[0].name};
    TRY(read_rows(reading, file));
  }
  reading.ids.finish(tracks);
  tracks.seconds_per_unit = seconds_per_unit(reading, files[0].content);
  for (const auto stage : {settle_times, make_frames, settle_positions, settle_velocities})
    TRY(stage(reading));
  add_notes(reading);
  return std::move(tracks);
}

/// A large file of plain UTF-8 stays on the disk, but for the start, where its header is.
Result<TrackFile> open_file(const std::string& path) {
  constexpr std::size_t start_bytes = max_bytes_to_header + 1024;
  std::error_code error;
  const std::size_t size = path == standard_stream ? 0 : std::filesystem::file_size(path, error);
  if (!error && size > start_bytes && size <= max_file_bytes) {
    const auto stream = std::make_shared<std::ifstream>(path, std::ios::binary);
    std::string start(start_bytes, '\0');
    if (stream->read(start.data(), start_bytes) && !start.starts_with("\x1f\x8b") &&
        start.ends_with(as_utf8(start)))
      return TrackFile{path, std::move(start), stream, start_bytes, size};
  }
  return TrackFile{input_name(path), TRY(read_file(path, max_file_bytes))};
}

}  // namespace

Result<Tracks> parse_tracks(std::vector<TrackFile> files, const ImportOptions& options) {
  for (TrackFile& file : files) {
    file.name = printable(file.name);
    // Only a byte-order mark calls for a copy.
    if (static_cast<unsigned char>(file.content[0]) >= 0x80) file.content = as_utf8(file.content);
  }
  auto whole = parse_files(files, options);
  if (whole.failed_with(Error::Code::limit)) return whole;
  // A column z with nothing in it would make a gap of every row.
  if (whole && !(whole->rows.empty() && whole->has_depth())) return whole;
  ImportOptions level = options;
  for_each_column<ColumnUse::optional>([&](auto it) { level.columns[std::string(it.name)] = ""; });
  auto flat = parse_files(files, level);
  if (flat && !whole) flat->depth_fault = whole.error();
  return flat;
}

Result<Tracks> read_tracks(const std::vector<std::string>& paths, const ImportOptions& options) {
  std::vector<TrackFile> files;
  for (std::size_t bytes = 0; const std::string& path : paths) {
    if (std::ranges::count(paths, path) > 1) return Error{printable(path) + " is given twice"};
    const TrackFile& file = files.emplace_back(TRY(open_file(path)));
    bytes += std::max(file.content.size(), file.rest_to);
    if (bytes > max_file_bytes) return Error::over_limit("the files may hold 512 MiB together");
  }
  return parse_tracks(std::move(files), options);
}

}  // namespace boids::csv
