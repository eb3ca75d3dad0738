#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/csv/records.hpp"

namespace boids::csv {

// What the names in a header mean, as tracking programs and people write them.

/// A column such as pos_x, VXSplined, "Y (cm)" or X12.
struct Coordinate {
  char axis = 'x';
  bool is_velocity = false;
  /// The rest of the name, which the columns of one point share: "", "splined", "" and "12".
  std::string stem;

  /// Our name for it, such as "vx".
  std::string_view column() const;
};

std::optional<Coordinate> coordinate_in(std::string_view name);

/// In lower case, without punctuation or a unit in brackets: "frameid" for "Frame_ID [#]".
std::string plain_name(std::string_view name);

/// What --columns says: for some of our names, the file's column. An empty one means none.
using ColumnChoices = std::map<std::string, std::string, std::less<>>;

/// Adds NAME=COLUMN,... to the choices.
Result<> add_column_choices(std::string_view text, ColumnChoices& choices);

/// Which field of a row holds what.
struct Header {
  /// One animal's columns of numbers, by our names for them.
  using Fields = std::map<std::string_view, std::size_t>;

  Records records;  ///< Its current record is the header.
  std::vector<std::string> names{};
  /// One, or in the wide form one for each animal. All have the same keys.
  std::vector<Fields> animals{};
  /// In the wide form, the number in each animal's names.
  std::vector<std::string> numbers{};
  std::optional<std::size_t> id{};
  std::optional<std::size_t> time{};
  std::optional<std::size_t> species{};
  /// The x of some other position that the file has, unless the user has chosen one.
  std::string unused_points{};
  /// Whether it has x, y, vx and vy under those very names, as our own files do.
  bool is_native = false;
  bool has_ticks = false;  ///< If so, its velocities are in units a tick.

  bool is_wide() const { return !numbers.empty(); }
  /// "'a', 'b', 'c'".
  std::string listing() const;
  /// What was found, as --columns would say it.
  std::string choices_text() const;
};

/// Whether to read the columns that a file need not have, such as z and vz.
enum class OptionalColumns : std::uint8_t { read, ignored };

/// Finds the header among the first lines, under whichever delimiter suits it best. An error starts
/// with NAME:LINE.
Result<Header> find_header(std::string_view text, const std::string& name,
                           const ColumnChoices& choices, OptionalColumns optional);

}  // namespace boids::csv
