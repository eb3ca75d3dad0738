#pragma once

#include <cmath>
#include <unordered_map>

#include <fmt/format.h>

#include "common/core/median.hpp"
#include "common/core/os/huge_pages.hpp"
#include "common/csv/header.hpp"

// The stages of reading tracks, in their order, and what they pass on.

namespace boids::csv {

using Row = Tracks::Row;
inline constexpr double unknown = NAN;

/// Keeps ids that are all whole numbers. Others are numbered in the order in which they first come.
struct Ids {
  std::unordered_map<std::string, std::uint32_t> numbers;

  static constexpr std::uint32_t blank = std::numeric_limits<std::uint32_t>::max();
  static bool is_whole(double number) {
    return number >= 0 && number < blank && number == static_cast<std::uint32_t>(number);
  }

  /// Gives the last of the rows its id.
  void add(const Records::Cell& cell, std::vector<Row>& rows) {
    if (!numbers.empty() || !is_whole(cell.number)) return add(cell.text, rows);
    rows.back().id = static_cast<std::uint32_t>(cell.number);
  }
  void add(std::string_view field, std::vector<Row>& rows);
  /// Gives each row whose id was left blank one of its own, and notes what became of the ids.
  void finish(Tracks& tracks) const;
  std::string label_of(std::uint32_t id) const;
};

/// When a record says that it is. A file that lacks one of the two has the other in its place.
struct Stamp {
  double counter = 0, clock = 0;
  auto operator<=>(const Stamp&) const = default;
};

struct Reading {
  enum class Clock : std::uint8_t { none, label, number, time_of_day, date };

  const ImportOptions& options;
  Header header;    ///< Of the file at hand. Every file has the same kinds of column.
  Tracks tracks{};  ///< Until its times are settled, a row's time is the index of its stamp.
  Ids ids{};
  std::vector<Stamp> stamps{};
  std::vector<std::array<double, 2>> dates{};  ///< Of each stamp, if its clock is a Moment.
  Clock clock = Clock::none;
  bool may_pass_midnight = false;
  bool has_a_file_each = false;  ///< Whether there are several files, and each is one animal.
  std::size_t gaps = 0, totals = 0;
  // These three are empty if there is only one frame.
  std::vector<double> moments{};  ///< By a row's index: its time, which may be after its frame's.
  /// By a row's index: the same animal just before and just after, or at a gap the row itself.
  std::vector<std::uint32_t> before{}, after{};

  bool has_clock_times() const { return clock >= Clock::time_of_day; }
  std::vector<double>& axis(std::size_t i) { return tracks.columns.at(position_columns.at(i)); }
};

Result<> read_rows(Reading& reading, const TrackFile& file);
/// Gives each row the time that its stamp stands for.
Result<> settle_times(Reading& reading);
/// Sorts the rows into frames, and links those of each animal.
Result<> make_frames(Reading& reading);
/// Refuses positions that may stand for none, drops a flat z, and turns degrees into metres.
Result<> settle_positions(Reading& reading);
/// Fills in the velocities that are not known, and checks the others.
Result<> settle_velocities(Reading& reading);

}  // namespace boids::csv
