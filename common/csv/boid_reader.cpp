#include "common/csv/boid_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/csv/records.hpp"

namespace boids::csv {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{512} << 20U;
constexpr std::uint32_t max_lines_above_header = 100;

std::string place(const std::string& name, std::uint32_t line) {
  return name + ":" + std::to_string(line);
}

struct Header {
  /// A column of numbers, and which field of a row holds it.
  struct Numeric {
    std::string_view name;
    std::vector<float> BoidColumns::* values;
    std::size_t field;
  };

  Records records;  ///< Its current record is the header.
  std::vector<Numeric> numeric{};
  std::optional<std::size_t> id_field{};
  std::optional<std::size_t> species_field{};
  std::size_t width = 0;
  std::string repeated{};
  std::vector<std::string> missing{};
};

std::vector<std::string> required_names() {
  std::vector<std::string> names;
  for_each_column<ColumnUse::required>([&](auto column) { names.emplace_back(column.name); });
  return names;
}

Header header_at(const Records& records, bool with_optional) {
  Header header{records};
  header.width = records.fields().size();
  const auto find_field = [&](std::string_view wanted) {
    std::optional<std::size_t> found;
    for (std::size_t field = 0; field < header.width; ++field) {
      std::string_view name = records.fields()[field];
      if (field == 0 && name.starts_with("# ")) name.remove_prefix(2);  // As NumPy writes a header.
      if (name.size() != wanted.size() || lower_case(name) != wanted) continue;
      if (found) header.repeated = wanted;
      found = field;
    }
    return found;
  };
  for_each_public_column([&](auto column) {
    if (column.use == ColumnUse::optional && !with_optional) return;
    if (const auto field = find_field(column.name)) {
      header.numeric.push_back({column.name, column.member, *field});
    } else if (column.use == ColumnUse::required) {
      header.missing.emplace_back(column.name);
    }
  });
  header.id_field = find_field("id");
  header.species_field = find_field("species");
  return header;
}

/// The header is the line, under whichever delimiter, that names the most of the needed columns.
Result<Header> find_header(std::string_view text, const std::string& name, bool with_optional) {
  const std::vector<std::string> required = required_names();
  std::optional<Header> best;
  for (const char delimiter : {',', ';', '\t', '|', ' '}) {
    Records records(text, delimiter);
    for (auto more = records.next(); more && *more && records.line() <= max_lines_above_header + 1;
         more = records.next()) {
      // "# x y vx vy" has one field more than its rows, which would shift every column.
      if (delimiter == ' ' && records.fields().front() == "#") continue;
      Header header = header_at(records, with_optional);
      if (header.missing.size() < (best ? best->missing.size() : required.size())) best = header;
    }
  }
  if (!best)
    return Error{"found no header; the first row must name the columns " + joined(required, ",")}
        .at(place(name, 1));
  const std::string where = place(name, best->records.line());
  if (!best->missing.empty()) {
    return Error{"the header lacks " + joined(best->missing) + "; it needs " +
                 joined(required, ",")}
        .at(where);
  }
  if (!best->repeated.empty()) {
    return Error{"the header has two columns named " + best->repeated}.at(where);
  }
  return *best;
}

/// Reads numbers with a decimal point or a decimal comma, and notices when a file leaves in doubt
/// which of the two marks groups thousands.
class Numbers {
 public:
  explicit Numbers(char delimiter) : delimiter_(delimiter) {}

  Result<float> read(std::string_view column, const std::string& field, std::uint32_t line) {
    std::string text = field;
    if (text.starts_with(minus_sign)) text.replace(0, minus_sign.size(), "-");
    const std::size_t mark = text.find_first_of(".,");
    const char used = mark == std::string::npos ? '\0' : text[mark];
    if (used == ',') text[mark] = '.';
    const auto value = parse_float(text);
    if (!value || !std::isfinite(*value)) {
      const bool grouped =
          std::ranges::count_if(field, [](char c) { return c == '.' || c == ','; }) > 1;
      return Error{std::string(column) + " is " + (field.empty() ? "empty" : in_quotes(field)) +
                   ", not a finite number" + (grouped ? "; remove the thousands separators" : "")};
    }
    if (used == '\0') return *value;
    if (mark_ != '\0' && used != mark_) {
      return Error{std::string(column) + " is " + in_quotes(field) + ", but line " +
                   std::to_string(first_line_) + " has " + in_quotes(first_) +
                   "; use one decimal mark, and no thousands separators"};
    }
    if (mark_ == '\0') {
      mark_ = used;
      first_ = field;
      first_line_ = line;
    }
    proven_ = proven_ || !could_be_thousands(text, mark);
    return *value;
  }

  /// Semicolons go with decimal commas, and commas with decimal points. Any other pairing needs
  /// one number that settles it.
  Result<> check_unambiguous(const std::string& name) const {
    const bool usual = (mark_ == ',') == (delimiter_ == ';');
    if (mark_ == '\0' || proven_ || usual) return Done{};
    return Error{in_quotes(first_) + " could be a fraction or thousands; add a trailing 0 to a " +
                 "fraction, or remove the thousands separators"}
        .at(place(name, first_line_));
  }

 private:
  static constexpr std::string_view minus_sign = "\u2212";

  static bool could_be_thousands(std::string_view text, std::size_t mark) {
    const std::size_t start = text.find_first_not_of("+-");
    return text.size() - mark == 4 && mark > start && mark - start <= 3 && text[start] != '0';
  }

  char delimiter_;
  char mark_ = '\0';
  bool proven_ = false;
  std::string first_;
  std::uint32_t first_line_ = 0;
};

void read_id(const std::string& field, BoidTable& boids) {
  std::string text = field;  // A spreadsheet may have formatted 7 as 7.00 or 7,00.
  std::ranges::replace(text, ',', '.');
  const auto id = parse_double(text);
  if (id && *id >= 0 && *id < std::numeric_limits<std::uint32_t>::max() && *id == std::floor(*id)) {
    boids.id.push_back(static_cast<std::uint32_t>(*id));
  }
}

Result<> read_species(const std::string& text, BoidTable& boids) {
  const std::string field = lower_case(printable(text));
  auto known = std::ranges::find(boids.species_names, field);
  if (known == boids.species_names.end()) {
    if (boids.species_names.size() == max_species) {
      return Error{in_quotes(field) + " is one species too many; a world has at most " +
                   std::to_string(max_species)};
    }
    known = boids.species_names.insert(known, field);
  }
  boids.species.push_back(static_cast<std::uint8_t>(known - boids.species_names.begin()));
  return Done{};
}

Result<> read_row(const Header& header, Numbers& numbers, BoidTable& boids) {
  const std::vector<std::string>& fields = header.records.fields();
  if (boids.size() == max_boids) {
    return Error::over_limit("a world holds at most " + counted(max_boids, "boid"));
  }
  for (std::size_t extra = header.width; extra < fields.size(); ++extra) {
    if (fields[extra].empty()) continue;
    return Error{"this row has " + counted(fields.size(), "field") + " but the header has " +
                 std::to_string(header.width) + "; decimal commas need semicolons or quotes"};
  }
  const auto field = [&](std::size_t index) { return index < fields.size() ? fields[index] : ""; };
  for (const Header::Numeric& column : header.numeric) {
    const auto value = numbers.read(column.name, field(column.field), header.records.line());
    if (!value) return value.error();
    (boids.*column.values).push_back(*value);
  }
  if (header.id_field) read_id(field(*header.id_field), boids);
  if (header.species_field) return read_species(field(*header.species_field), boids);
  return Done{};
}

Result<BoidFile> parse_text(std::string_view text, const std::string& name, bool with_optional) {
  BoidFile file{printable(name)};
  auto header = find_header(text, file.name, with_optional);
  if (!header) return header.error();
  Records& records = header->records;
  Numbers numbers(records.delimiter());
  while (true) {
    const auto more = records.next();
    if (!more) return more.error().at(place(file.name, records.line()));
    if (!*more) break;
    if (auto read = read_row(*header, numbers, file.boids); !read) {
      return read.error().at(place(file.name, records.line()));
    }
    file.lines.push_back(records.line());
  }
  if (auto clear = numbers.check_unambiguous(file.name); !clear) return clear.error();
  // Ids are optional, so a column of labels, or one with gaps, is just an extra column.
  if (file.boids.id.size() != file.boids.size()) file.boids.id.clear();
  return file;
}

}  // namespace

Error BoidFile::locate(const Error& error) const {
  return error.at(error.row && *error.row < lines.size() ? place(name, lines[*error.row]) : name);
}

Result<std::string> BoidFile::fit_to_world(bool has_depth) {
  if (has_depth) {
    if (depth_fault) return *depth_fault;
    return boids.z.size() == boids.size() ? ""
                                          : name + " has no z, so its boids start at mid-depth";
  }
  if (boids.z.empty() && boids.vz.empty() && !depth_fault) return std::string();
  boids.z = boids.vz = {};
  return name +
         " has depth, but the world is flat, so z and vz are dropped; to keep them, set "
         "world.depth";
}

Result<BoidFile> parse_boids(std::string_view content, const std::string& name) {
  const std::string text = as_utf8(content);
  auto whole = parse_text(text, name, true);
  if (whole) return whole;
  auto flat = parse_text(text, name, false);
  if (flat) flat->depth_fault = whole.error();
  return flat;
}

Result<BoidFile> read_boids(const std::string& path) {
  const auto content = read_file(path, max_file_bytes);
  if (!content) return content.error();
  return parse_boids(*content, input_name(path));
}

}  // namespace boids::csv
