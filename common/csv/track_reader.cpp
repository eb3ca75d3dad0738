#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

#include <fmt/format.h>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/csv/ids.hpp"
#include "common/csv/numbers.hpp"
#include "common/csv/tracks.hpp"

namespace boids::csv {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{512} << 20U;
constexpr std::size_t max_label_rows = 3;
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

using Row = Tracks::Row;

class TrackReader {
 public:
  TrackReader(Header header, std::string name)
      : header_(std::move(header)),
        records_(header_.records),
        numbers_(records_.delimiter()),
        empty_rows_(records_.empty_rows()) {
    tracks_.name = std::move(name);
    tracks_.is_native = header_.is_native;
    tracks_.is_timed_in_ticks = header_.time && lower_case(header_.names[*header_.time]) == "tick";
    tracks_.has_time = header_.time || header_.is_wide();
    tracks_.has_ids = header_.id || header_.is_wide();
    tracks_.has_velocities_per_tick = header_.has_ticks && header_.animals[0].contains("vx");
    for (const auto& [column, field] : header_.animals[0]) tracks_.columns[column];
    for (const std::string& each : header_.names) shown_names_.push_back(printable(each));
  }

  Result<Tracks> read() && {
    TRY(read_records().at(place(tracks_.name, records_.line())));
    TRY(numbers_.check_unambiguous(tracks_.name));
    tracks_.has_ids = tracks_.has_ids && ids_.finish(tracks_.rows);
    TRY(sort_into_frames());
    add_notes();
    complete_velocities();
    return std::move(tracks_);
  }

 private:
  const std::string& field(std::size_t index) const {
    static const std::string none;
    return index < records_.fields().size() ? records_.fields()[index] : none;
  }

  void note(const std::string& text) { tracks_.notes.push_back(tracks_.name + ": " + text); }

  /// Some trackers write longer names, or the units, below the header.
  bool is_label_row() const {
    return tracks_.has_time && tracks_.times.empty() && label_rows_ < max_label_rows &&
           !is_gap(field(header_.animals[0].at("x"))) &&
           std::ranges::none_of(
               records_.fields(),
               [](const std::string& text) { return number_in(text).has_value(); });
  }

  Result<> read_records() {
    while (TRY(records_.next())) TRY(read_record());
    return Done{};
  }

  Result<> read_record() {
    const std::vector<std::string>& fields = records_.fields();
    for (std::size_t extra = header_.names.size(); extra < fields.size(); ++extra) {
      if (fields[extra].empty()) continue;
      return Error{"this row has " + counted(fields.size(), "field") + " but the header has " +
                   std::to_string(header_.names.size()) +
                   (records_.delimiter() == ',' ? "; decimal commas need semicolons or quotes"
                                                : "; every column needs a name")};
    }
    if (is_label_row()) {
      ++label_rows_;
      return Done{};
    }
    TRY(read_time());
    for (std::size_t i = 0; i < header_.animals.size(); ++i) TRY(read_animal(i));
    if (std::max(tracks_.rows.size(), tracks_.times.size()) <= max_track_rows) return Done{};
    return Error::over_limit("a file holds at most " + counted(max_track_rows, "position"));
  }

  /// Afterwards the record's time is the last of the times.
  Result<> read_time() {
    std::vector<double>& times = tracks_.times;
    if (!header_.time && header_.is_wide()) {
      // Each row is a frame, also one in which no animal was seen.
      const std::size_t passed = records_.empty_rows() - empty_rows_;
      empty_rows_ = records_.empty_rows();
      for (std::size_t i = 0; i <= std::min(passed, max_track_rows); ++i)
        times.push_back(static_cast<double>(times.size()));
      return Done{};
    }
    const std::string text = header_.time ? field(*header_.time) : "";
    const double number = number_in(text).value_or(unknown);
    const bool is_a_time = std::abs(number) <= 1e30;
    // A date that never changes is just a label.
    if (times.empty() && !is_a_time) label_ = text;
    if (label_ ? text != label_ : !is_a_time) {
      return Error{"time is " + in_quotes(is_a_time ? label_.value_or("") : text) +
                   ", not a number; name another column with --columns time=COLUMN, or none with "
                   "--columns time="};
    }
    const double time = is_a_time ? number : 0;
    if (times.empty() || times.back() != time) times.push_back(time);
    return Done{};
  }

  Result<> read_animal(std::size_t animal) {
    const Header::Fields& fields = header_.animals[animal];
    const auto is_lost = [&](std::string_view column) {
      return tracks_.has_time && fields.contains(column) && is_gap(field(fields.at(column)));
    };
    if (std::ranges::any_of(position_columns, is_lost)) {
      ++gaps_;
      return Done{};
    }
    for (const auto& [column, index] : fields) {
      const bool is_unknown = column.starts_with('v') && is_lost(column);
      const std::string_view name = header_.is_wide() ? shown_names_[index] : column;
      const auto value =
          TRY(is_unknown ? unknown : numbers_.read(name, field(index), records_.line()));
      tracks_.columns[column].push_back(value);
    }
    const auto index = static_cast<std::uint32_t>(tracks_.rows.size());
    tracks_.rows.push_back({.time = tracks_.times.back(), .line = records_.line(), .index = index});
    if (tracks_.has_ids)
      ids_.add(header_.id ? field(*header_.id) : header_.numbers[animal], tracks_.rows);
    return header_.species ? read_species(field(*header_.species)) : Done{};
  }

  Result<> read_species(const std::string& text) {
    std::vector<std::string>& names = tracks_.species_names;
    const std::string name = lower_case(printable(text));
    auto known = std::ranges::find(names, name);
    if (known == names.end()) {
      if (names.size() == max_species) {
        return Error{in_quotes(name) + " is one species too many; a world has at most " +
                     std::to_string(max_species)};
      }
      known = names.insert(known, name);
    }
    tracks_.rows.back().species = static_cast<std::uint8_t>(known - names.begin());
    return Done{};
  }

  /// In one of our own files in which no boid comes twice, a column "time" does not make frames.
  bool is_one_flock() const {
    if (!header_.is_native || !header_.id || header_.has_ticks || tracks_.times.size() == 1)
      return false;
    std::unordered_set<std::uint32_t> seen;
    return std::ranges::all_of(tracks_.rows,
                               [&](const Row& row) { return seen.insert(row.id).second; });
  }

  Result<> sort_into_frames() {
    std::vector<Row>& rows = tracks_.rows;
    std::vector<double>& times = tracks_.times;
    if (times.empty() || is_one_flock()) {
      times = {0};
      for (Row& row : rows) row.time = 0;
      tracks_.has_time = false;
    }
    std::ranges::sort(times);
    times.erase(std::ranges::unique(times).begin(), times.end());
    const auto key = [](const Row& row) { return std::pair(row.time, row.id); };
    std::ranges::stable_sort(rows, {}, key);
    if (const auto twice = std::ranges::adjacent_find(rows, {}, key);
        tracks_.has_ids && twice != rows.end()) {
      const std::string fault =
          "the id " + ids_.label_of(twice->id) + " is also on line " + std::to_string(twice->line);
      const std::string where = place(tracks_.name, twice[1].line);
      const std::string advice =
          tracks_.has_time ? ", at the same time; name the animals' column with --columns id=COLUMN"
                           : "; if the file has several frames, give --columns time=COLUMN";
      if (!header_.is_native || times.size() > 1)
        return Error{fault + advice + "; its columns are " + header_.listing()}.at(where);
      tracks_.notes.push_back(where + ": the rows are numbered from 0, since " + fault + advice);
      tracks_.has_ids = false;
      std::ranges::sort(rows, {}, &Row::index);
    }
    for (std::size_t i = 0; i < rows.size() && !tracks_.has_ids; ++i)
      rows[i].id = i > 0 && rows[i - 1].time == rows[i].time ? rows[i - 1].id + 1 : 0;
    // With never more than one row in a frame, it is the track of one animal.
    if (!tracks_.has_ids && !header_.id && times.size() > 1)
      tracks_.has_ids = std::ranges::none_of(rows, &Row::id);
    return Done{};
  }

  void add_notes() {
    if (!header_.is_native || (tracks_.has_time && !header_.has_ticks)) {
      note("read " + counted(tracks_.rows.size(), "position") + " in " +
           counted(tracks_.times.size(), "frame") + ", from " +
           (header_.is_wide()
                ? "the columns of " + counted(header_.animals.size(), "animal") + ", such as "
                : "") +
           header_.choices_text());
    }
    if (!header_.unused_points.empty()) {
      note("ignored " + in_quotes(header_.unused_points) +
           " and the like; if those are other animals, name the columns x1,y1,x2,y2 and so on");
    }
    if (label_rows_ > 0) note("ignored " + counted(label_rows_, "row") + " below the header");
    if (!header_.is_native && !tracks_.has_time && header_.names.size() > header_.animals[0].size())
      note(
          "it has no column of times, so it is read as one frame; for several, give --columns "
          "time=COLUMN");
    for (const std::string& each : tracks_.has_ids ? ids_.notes() : std::vector<std::string>())
      note(each);
    if (gaps_ > 0) note("left out " + counted(gaps_, "gap") + ", where an animal has no position");
  }

  void complete_velocities() {
    for (std::size_t axis = 0; axis < (tracks_.has_depth() ? 3 : 2); ++axis)
      tracks_.columns[velocity_columns.at(axis)].resize(tracks_.rows.size(), unknown);
    if (tracks_.times.size() == 1) return;
    const double ratio = tracks_.has_ids ? tracks_.derive_velocities() : 1;
    if (header_.animals[0].contains("vx")) {
      if (header_.has_ticks || (ratio > 0.5 && ratio < 2)) return;
      note(
          fmt::format("its velocities are {:.3g} times what its positions and times give, so they "
                      "may be in other units; to work them out instead, give --columns vx=,vy=,vz=",
                      ratio));
    } else if (!tracks_.has_ids) {
      note(
          "it has no velocities, and without ids they cannot be worked out; give --columns "
          "id=COLUMN");
    } else if (std::ranges::none_of(tracks_.rows,
                                    [&](const Row& row) { return tracks_.has_velocity(row); })) {
      note(
          "it has no velocities, and none can be worked out, since no id is in two consecutive "
          "frames; "
          "the animals of a frame need the same time, and --columns chooses the id and the time");
    } else {
      note("it has no velocities, so they are worked out from frame to frame");
    }
  }

  Header header_;
  std::vector<std::string> shown_names_;  ///< The header's, as an error gives them.
  Records records_;
  Numbers numbers_;
  Ids ids_;
  Tracks tracks_;
  std::uint32_t empty_rows_;
  std::optional<std::string> label_;  ///< What stands in place of the time, if that is no number.
  std::size_t label_rows_ = 0;
  std::size_t gaps_ = 0;
};

Result<Tracks> parse_text(std::string_view text, const std::string& name,
                          const ColumnChoices& choices, OptionalColumns optional) {
  auto header = TRY(find_header(text, name, choices, optional));
  return TrackReader(std::move(header), name).read();
}

}  // namespace

Result<Tracks> parse_tracks(std::string_view content, const std::string& name,
                            const ColumnChoices& choices) {
  const std::string text = as_utf8(content);
  auto whole = parse_text(text, printable(name), choices, OptionalColumns::read);
  if (whole.failed_with(Error::Code::limit)) return whole;
  // A column z with nothing in it would make a gap of every row.
  if (whole && !(whole->rows.empty() && whole->has_depth())) return whole;
  auto flat = parse_text(text, printable(name), choices, OptionalColumns::ignored);
  if (flat && !whole) flat->depth_fault = whole.error();
  return flat;
}

Result<Tracks> read_tracks(const std::string& path, const ColumnChoices& choices) {
  const auto content = TRY(read_file(path, max_file_bytes));
  return parse_tracks(content, input_name(path), choices);
}

}  // namespace boids::csv
