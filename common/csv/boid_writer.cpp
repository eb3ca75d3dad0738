#include "common/csv/boid_writer.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "common/core/text.hpp"
#include "common/csv/decimals.hpp"

namespace boids::csv {

std::string text_field(const std::string& text) {
  std::string field = printable(text);
  if (field.find_first_of("=+-@") == 0) field.insert(0, "'");
  if (field.find_first_of(",\"") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

namespace {

bool is_written(auto column, const BoidTable& boids, bool with_depth) {
  return !column.of(boids).empty() || (with_depth && (column.name == "z" || column.name == "vz"));
}

/// Gathers rows into large writes.
class Sheet {
 public:
  explicit Sheet(OutputFile& file) : file_(file) {}

  char* start() { return bytes_.data(); }
  /// Where to go on from `at`, with room for this many bytes.
  char* with_room(char* at, std::size_t room) {
    if (room <= static_cast<std::size_t>(start() + bytes_.size() - at)) return at;
    write_until(at);
    if (room > bytes_.size()) bytes_.resize(room);
    return start();
  }
  void write_until(const char* end) { file_.write({start(), end}); }

 private:
  /// It is kept, since a run writes a sheet at every tick.
  static std::string& buffer() {
    static thread_local std::string bytes(std::size_t{256} << 10U, '\0');
    return bytes;
  }

  OutputFile& file_;
  std::string& bytes_ = buffer();
};

struct FloatColumn {
  std::span<const float> values;  ///< None stands for zeros.
  Decimals texts{};

  void prepare(std::size_t start, std::size_t count) {
    static constexpr std::array<float, Decimals::most> zeros{};
    texts.set({values.empty() ? zeros.data() : &values[start], count});
  }
};

/// A text that is copied to every row. It may touch decimal_room bytes beyond its end.
class Label {
 public:
  explicit Label(std::string_view text) : size_(text.size()), padded_(text) {
    padded_.append(decimal_room, '\0');
  }

  std::size_t size() const { return size_; }
  char* write(char* out) const {
    // A copy of a fixed length needs no call.
    for (std::size_t i = 0; i < size_; i += 16) std::memcpy(out + i, &padded_[i], 16);
    return out + size_;
  }

 private:
  std::size_t size_;
  std::string padded_;
};

}  // namespace

void write_boids(const BoidTable& boids, bool with_depth, OutputFile& file) {
  write_header("", boids, with_depth, file);
  write_rows("", boids, with_depth, file);
}

void write_header(std::string_view prefix, const BoidTable& boids, bool with_depth,
                  OutputFile& file, std::string_view suffix) {
  std::string line(prefix);
  for_each_column<ColumnUse::required>([&](auto column) { line.append(column.name).append(","); });
  line += "id,species";
  for_each_column<ColumnUse::optional>([&](auto column) {
    if (is_written(column, boids, with_depth)) line.append(",").append(column.name);
  });
  for (const Variable& each : boids.variables) line.append(",").append(text_field(each.name));
  file.write(line.append(suffix) + "\n");
}

void write_rows(std::string_view prefix, const BoidTable& boids, bool with_depth, OutputFile& file,
                const std::function<std::string(std::size_t row)>& suffix_of) {
  const Label first(prefix);
  std::vector<Label> species;
  species.reserve(max_species);
  for (const std::string& name : boids.species_names) species.emplace_back("," + text_field(name));
  species.resize(max_species, Label(","));
  std::vector<FloatColumn> before_id, after_species;
  for_each_public_column([&](auto column) {
    if (is_written(column, boids, with_depth))
      (column.use == ColumnUse::required ? before_id : after_species).push_back({column.of(boids)});
  });
  for (const Variable& each : boids.variables) after_species.push_back({each.values});
  const std::size_t longest_row = first.size() +
                                  std::ranges::max(species, {}, &Label::size).size() +
                                  (before_id.size() + after_species.size() + 2) * decimal_room;

  Sheet sheet(file);
  char* at = sheet.start();
  Decimals ids;
  std::array<std::uint32_t, Decimals::most> row_numbers{};
  for (std::size_t start = 0; start < boids.size(); start += Decimals::most) {
    const std::size_t count = std::min(Decimals::most, boids.size() - start);
    for (FloatColumn& each : before_id) each.prepare(start, count);
    for (FloatColumn& each : after_species) each.prepare(start, count);
    std::iota(row_numbers.begin(), row_numbers.end(), static_cast<std::uint32_t>(start));
    ids.set({boids.id.empty() ? row_numbers.data() : &boids.id[start], count});
    for (std::size_t i = 0; i < count; ++i) {
      at = first.write(sheet.with_room(at, longest_row));
      for (const FloatColumn& each : before_id) {
        at = each.texts.write_float(at, i);
        *at++ = ',';
      }
      at = species[boids.species_of(start + i)].write(ids.write_unsigned(at, i));
      for (const FloatColumn& each : after_species) {
        *at++ = ',';
        if (each.values.empty() || !std::isnan(each.values[start + i]))
          at = each.texts.write_float(at, i);
      }
      if (suffix_of) {
        const std::string suffix = suffix_of(start + i);
        at = std::ranges::copy(suffix, sheet.with_room(at, suffix.size() + 1)).out;
      }
      *at++ = '\n';
    }
  }
  sheet.write_until(at);
}

}  // namespace boids::csv
