#pragma once

#include <array>
#include <cmath>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "common/core/boid_table.hpp"
#include "common/core/result.hpp"
#include "common/core/space.hpp"

namespace boids::csv {

inline constexpr std::array<std::string_view, 3> position_columns{"x", "y", "z"};
inline constexpr std::array<std::string_view, 3> velocity_columns{"vx", "vy", "vz"};

/// 0, 1 or 2 for a position, and 3 for any other column.
inline std::size_t axis_of(std::string_view column) {
  return column.size() == 1 ? static_cast<std::size_t>(column[0] - 'x') : 3;
}

using Triple = std::array<double, 3>;

/// What --columns says: for some of our names, the file's column. An empty one means none.
using ColumnChoices = std::map<std::string, std::string, std::less<>>;

/// Adds NAME=COLUMN,... to the choices.
Result<> add_column_choices(std::string_view text, ColumnChoices& choices);

enum Difference : std::uint8_t { backward, central };
inline constexpr std::array difference_names{"backward", "central"};

/// What the flags for tracks say.
struct ImportOptions {
  ColumnChoices columns{};
  std::optional<double> frame{};
  bool fit = false;
  std::string part{}, missing{};
  std::optional<std::size_t> velocity{};  ///< A Difference. With one, given velocities are ignored.
  std::optional<Space> space{};           ///< The world that the tracks are from, if that is known.
  Vec2 overshoot{};                       ///< How far beyond that world's sides its boids rebound.
  std::vector<std::string> variables{};   ///< That world's. Columns of these names hold them.
  /// In place of a whole world: how far it is round along each axis, or 0 where it does not wrap.
  std::optional<Triple> laps{};
};

/// Carries a file's numbers into a world: `from` goes to `to`, and the rest is scaled about it.
struct Placement {
  Triple from{}, to{};
  double scale = 1, velocity_scale = 1;
};

/// Where some animals were in one or more frames, in the file's own units.
struct Tracks {
  /// One animal in one frame.
  struct Row {
    double time = 0;
    std::uint32_t id = 0, line = 0;
    std::uint32_t index = 0;  ///< Of its values in each column.
    std::uint8_t species = 0;
    std::uint16_t run = 0;  ///< Rows of different runs are of different animals.
  };
  struct Bounds {
    Triple least{}, most{};

    double extent(std::size_t axis) const { return most.at(axis) - least.at(axis); }
    double largest_extent() const { return std::max({extent(0), extent(1), extent(2)}); }
  };

  std::string name;
  std::vector<std::string> files;  ///< If there are several, each is the animal of that id.
  /// Of the frames, ascending. A frame may have no rows. A file with no time has one frame, at 0.
  std::vector<double> times;
  std::vector<Row> rows;  ///< By time, and then by id.
  /// By our names. A velocity that is not known is NaN; no other value is.
  std::map<std::string_view, std::vector<double>> columns;
  std::map<std::string, std::vector<double>> variables;  ///< A blank is NaN.
  /// In a file that we wrote, the last columns, if they are no variables of the world.
  std::vector<std::string> undeclared;
  std::vector<std::string> species_names;  ///< Empty if the file names none.
  /// Whether it has x, y, vx and vy under those very names, as our own files do.
  bool is_native = false;
  bool has_time = false, is_timed_in_ticks = false;
  /// Otherwise the rows of each frame are numbered, and an animal cannot be followed.
  bool has_ids = false;
  std::optional<double> seconds_per_unit{};  ///< Of its time, if the file says.
  /// How much of its time one unit of its velocities takes; none if that unit is a tick.
  std::optional<double> velocity_period = 1;
  Bounds box{};  ///< Its world, on the axes whose edges are joined. The others have no extent.

  /// Why it is unclear whether its rows are one frame. An import takes them as one.
  std::optional<Error> time_fault{};
  /// Why z and vz could not be read. A flat world does without them.
  std::optional<Error> depth_fault{};
  std::vector<std::string> notes;  ///< What the user should know about how it was read.

  bool has_depth() const { return columns.contains("z"); }
  void note(const std::string& text) { notes.push_back(name + ": " + text); }
  std::size_t axes() const { return has_depth() ? 3 : 2; }
  std::string place_of(const Row& row) const;  ///< FILE:LINE.
  std::span<const Row> frame(std::size_t index) const;
  /// The index of the frame at this time.
  Result<std::size_t> find_frame(double time) const;
  /// The usual time from one frame to the next; 1 if there is only one.
  double interval() const;
  Bounds bounds(std::span<const Row> some) const;
  /// For a command that uses every frame: an error if z or the time is unclear, if there is no
  /// animal at all, or if a frame has too many.
  Result<> check_frames(std::size_t most_animals) const;
  /// Tells whether a row's velocity is known, for as long as these tracks last.
  auto velocity_test() const {
    return [vx = columns.at("vx").data(), vy = columns.at("vy").data()](const Row& row) {
      return !std::isnan(vx[row.index] + vy[row.index]);
    };
  }

  /// Puts every position of every frame into the middle four fifths of a box, where a side of 0 is
  /// ignored. One frame becomes one tick.
  Placement fitted_to(const Triple& size) const;
  /// A velocity that is not known becomes 0.
  BoidTable boids(std::span<const Row> some, const Placement& placement) const;
};

inline constexpr std::size_t max_track_rows = 10'000'000;

struct TrackFile {
  std::string name, content;
  /// Of a large file, `content` is only the start, and the rest lies between these places in this.
  std::shared_ptr<std::istream> stream{};
  std::size_t rest_from = 0, rest_to = 0;
};

/// Reads a file of boids or of animals' tracks, in any form that docs/files.md and docs/tracks.md
/// list. Several files are one animal each. An error starts with NAME:LINE.
Result<Tracks> parse_tracks(std::vector<TrackFile> files, const ImportOptions& options = {});
Result<Tracks> read_tracks(const std::vector<std::string>& paths, const ImportOptions& options);

}  // namespace boids::csv
