#pragma once

#include <algorithm>

#include "common/core/text.hpp"
#include "common/csv/numbers.hpp"
#include "common/csv/records.hpp"
#include "common/csv/tracks.hpp"

// What a header means: by the table of known tools, or else by names that can mean only one thing.

namespace boids::csv {

/// The header must end within this much of a file.
inline constexpr std::size_t max_bytes_to_header = std::size_t{1} << 20U;

/// A column's name, taken apart.
struct Heading {
  std::string name;
  std::string plain{};  ///< In lower case, with no punctuation or unit: "frameid" for "Frame_ID".
  std::string unit{};
  std::string_view coordinate{};  ///< Our name for it, such as "vx", if it is one.
  std::string part{};    ///< "head" for head_x, "" for pos_x, and "degrees" for a longitude.
  std::string animal{};  ///< In the wide form: "12" for X12.
  bool is_degrees = false;
};

/// The plain name of a column that holds a state variable. No pattern fits it.
inline constexpr std::string_view variable_mark = "?";

Heading heading_of(const std::string& name);
/// Takes the text up to the mark, and the mark, off its start.
std::string_view take_until(char mark, std::string_view& text);
/// Whether one of the patterns fits. They are as in a shell, with spaces between them.
bool matches(std::string_view patterns, const std::string& text);

/// The first of them, in quotes.
std::string listed(std::vector<std::string> names);

struct Header;

/// A program that writes tracks. Its texts are patterns for plain names, and those before a bar go
/// before those after it. An empty one stands for the usual names, "-" for none, and a blank for
/// the empty name.
struct Tool {
  enum Trait : std::uint8_t {
    in_seconds = 1,
    may_wrap = 2,    ///< Its world may have joined edges.
    has_frames = 4,  ///< Even with no column of times.
    on_foot = 8,     ///< Its z may be a person's height.
    dump = 16,       ///< LAMMPS's items stand between its frames.
    simulated = 32,  ///< It never loses an animal.
  };
  std::string_view name;
  std::string_view marks;  ///< Its header has all of these.
  unsigned traits = 0;
  std::string_view part{}, clock{}, counter{}, id{};
  /// Mends the headings where the names alone do not say. False if it is not this tool after all.
  bool (*prepare)(Header&) = nullptr;
  std::string_view lost{};    ///< COLUMN=VALUES, which mark a row that has no position.
  std::string_view advice{};  ///< In case a file has no columns of positions.
};

/// Which field of a row holds what.
struct Header {
  /// One animal's columns of numbers, by our names for them.
  using Fields = std::map<std::string_view, std::size_t>;
  using Field = std::optional<std::size_t>;

  Records records;  ///< Its next record is the first below the header.
  std::vector<Heading> headings{};
  std::size_t width = 0;  ///< Without the nameless columns at the end.
  const Tool* tool = nullptr;
  bool is_comment = false;  ///< Whether it starts with #.
  bool has_cutoff = false;  ///< DeepLabCut's default pcutoff, for the likelihood after each y.
  /// One, or in the wide form one for each animal. All have the same keys.
  std::vector<Fields> animals{};
  Field id{}, species{};
  std::map<std::string, std::size_t> variables{};
  Field clock{}, counter{};  ///< The time, and the number of the frame.
  Field date{};              ///< It goes with a clock that gives only the time of day.
  Field run{};               ///< When it changes, the ids start over.
  bool is_native = false;    ///< Whether it has x, y, vx and vy under those very names.

  bool is(Tool::Trait trait) const { return (tool->traits & trait) != 0; }
  const Heading& x() const { return headings[animals[0].at("x")]; }
  bool is_wide() const { return !id && (animals.size() > 1 || !x().animal.empty()); }
  Field time() const { return clock ? clock : counter; }
  /// Whether it is like our files of one flock, which have a time only after the positions.
  bool is_a_flock() const { return is_native && (!time() || time() > animals[0].at("x")); }
  /// The first column whose plain name fits.
  Field find(std::string_view patterns) const;
  /// The column that --columns means by this name or number.
  Field chosen(const std::string& choice) const;
  /// "; its columns are 'a', 'b', 'c'".
  std::string listing() const;
  /// "; give --columns NAME=a or --columns NAME=b".
  std::string one_of(const std::string& name, std::vector<std::size_t> fields) const;
};

/// Sets the header's tool. One with no name stands for all that are unknown.
void recognise_tool(Header& header);
/// Fills in which field holds what, or says what the user must choose.
Result<> choose_columns(Header& header, const ImportOptions& options);
/// Finds the header, under whichever delimiter suits it best. An error starts with NAME:LINE.
Result<Header> find_header(const TrackFile& file, const ImportOptions& options);

}  // namespace boids::csv
