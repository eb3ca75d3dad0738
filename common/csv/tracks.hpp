#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/boid_table.hpp"
#include "common/core/result.hpp"
#include "common/csv/header.hpp"

namespace boids::csv {

inline constexpr std::array<std::string_view, 3> position_columns{"x", "y", "z"};
inline constexpr std::array<std::string_view, 3> velocity_columns{"vx", "vy", "vz"};

using Triple = std::array<double, 3>;

/// Carries a file's numbers into a world: `from` goes to `to`, and the rest is scaled about it.
struct Placement {
  Triple from{};
  Triple to{};
  double scale = 1;
  double velocity_scale = 1;
};

/// Where some animals were in one or more frames, in the file's own units.
struct Tracks {
  /// One animal in one frame.
  struct Row {
    double time = 0;
    std::uint32_t id = 0;
    std::uint32_t line = 0;
    std::uint32_t index = 0;  ///< Of its values in each column.
    std::uint8_t species = 0;
  };
  struct Bounds {
    Triple least{};
    Triple most{};

    double extent(std::size_t axis) const { return most.at(axis) - least.at(axis); }
    double largest_extent() const { return std::max({extent(0), extent(1), extent(2)}); }
  };

  std::string name;
  /// Of the frames, ascending. A frame may have no rows. A file with no time has one frame, at 0.
  std::vector<double> times;
  std::vector<Row> rows;  ///< By time, and then by id.
  /// By our names. A velocity that is not known is NaN; no other value is.
  std::map<std::string_view, std::vector<double>> columns;
  std::vector<std::string> species_names;  ///< Empty if the file names none.
  /// Whether it has x, y, vx and vy under those very names, as our own files do.
  bool is_native = false;
  bool has_time = false;
  bool is_timed_in_ticks = false;
  /// Otherwise the rows of each frame are numbered, and an animal cannot be followed.
  bool has_ids = false;
  bool has_velocities_per_tick = false;  ///< Otherwise they are per unit of its time.
  /// Why z and vz could not be read. A flat world does without them.
  std::optional<Error> depth_fault{};
  std::vector<std::string> notes;  ///< What the user should know about how it was read.

  bool has_depth() const { return columns.contains("z"); }
  std::span<const Row> frame(std::size_t index) const;
  /// The index of the frame at this time.
  Result<std::size_t> find_frame(double time) const;
  /// The usual time from one frame to the next; 1 if there is only one.
  double interval() const;
  Bounds bounds() const;
  /// For a command that uses every frame: an error if z could not be read, if there is no animal at
  /// all, or if a frame has too many.
  Result<> check_frames(std::size_t most_animals) const;
  bool has_velocity(const Row& row) const;

  /// Puts every position of every frame into the middle four fifths of a box, where a side of 0 is
  /// ignored. One frame becomes one tick.
  Placement fitted_to(const Triple& size) const;
  /// A velocity that is not known becomes 0.
  BoidTable boids(std::span<const Row> some, const Placement& placement) const;

  /// Fills in the velocities that are not known, from the frames just before and after. Returns
  /// how many times as fast as that the known ones usually are; 1 if there is no telling.
  double derive_velocities();
};

inline constexpr std::size_t max_track_rows = 10'000'000;

/// Reads a file of boids or of animals' tracks, in any form that docs/files.md and docs/tracks.md
/// list. An error starts with NAME:LINE.
Result<Tracks> parse_tracks(std::string_view content, const std::string& name,
                            const ColumnChoices& choices = {});
Result<Tracks> read_tracks(const std::string& path, const ColumnChoices& choices = {});

}  // namespace boids::csv
