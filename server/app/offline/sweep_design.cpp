// The file of --design: a header of keys, and a row of values for each combination.
#include <algorithm>
#include <unordered_map>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/csv/numbers.hpp"
#include "common/csv/records.hpp"
#include "server/app/offline/sweep_options.hpp"
#include "server/sim/world/world.hpp"

namespace boids::app {
namespace {

constexpr std::size_t max_design_bytes = std::size_t{64} << 20U;

/// No key holds a delimiter, so the header shows which it is. One column gets a tab, which leaves
/// the commas of 0,5 and of vec(1, 0) alone.
char design_delimiter(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \r\n"), text.size()));
  const std::string_view header = text.substr(0, text.find_first_of("\r\n"));
  if (const std::size_t at = header.find_first_of(",;\t|"); at != header.npos) return header[at];
  return trimmed(header).find(' ') != header.npos ? ' ' : '\t';
}

class DesignReader {
 public:
  /// The text must outlive this object.
  DesignReader(std::string_view text, SweepOptions& sweep)
      : sweep_(sweep), records_(text, design_delimiter(text)), numbers_(records_.delimiter()) {}

  Result<> read() {
    const std::string name = printable(input_name(sweep_.design.path));
    if (const Result<> done = read_rows(); !done)
      return done.error().at(csv::place(name, records_.line()));
    if (sweep_.design.lines.empty())
      return Error{name + " has no rows; it needs a line of keys, and one for each combination"};
    TRY(numbers_.check_unambiguous(name));
    std::erase_if(columns_,
                  [](const auto& each) { return each.key.empty() || each.key == "seed"; });
    sweep_.axes.insert(sweep_.axes.begin(), std::move_iterator(columns_.begin()),
                       std::move_iterator(columns_.end()));
    return Done{};
  }

 private:
  Result<> read_rows() {
    while (TRY(records_.next())) TRY(columns_.empty() ? read_header() : read_row());
    return Done{};
  }

  Result<> read_header() {
    for (const csv::Records::Cell& cell : records_.cells().first(records_.width())) {
      const std::string key = printable(cell.text);
      if (csv::number_in(key)) return Error{"the first line must name the keys, as in count,noise"};
      if (!key.empty() && std::ranges::count(columns_, key, &SweepAxis::key) > 0)
        return Error{"two columns are named " + in_quotes(key)};
      if (std::ranges::count(sweep_.axes, key, &SweepAxis::key) > 0)
        return Error{key + " has a column here, so --vary cannot name it too"};
      if (key == "seed" && sweep_.seeds)
        return Error{"the seeds have a column here, so leave out --seeds"};
      columns_.push_back({.key = key, .values = {}, .is_in_design = true});
    }
    return Done{};
  }

  Result<> read_row() {
    const auto cells = records_.cells();
    if (cells.size() < columns_.size() || records_.width() > columns_.size()) {
      return Error{"this row has " + counted(records_.width(), "value") +
                   ", but the first line, which must hold the keys, has " +
                   std::to_string(columns_.size())};
    }
    if (sweep_.design.lines.size() == max_sweep_runs)
      return Error::over_limit("a sweep has at most " + counted(max_sweep_runs, "run"));
    std::string combination;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!columns_[i].key.empty()) {
        combination += TRY(take(cells[i].text, columns_[i])) + "\t";
      } else if (i > 0 && !cells[i].text.empty()) {  // pandas and R number the rows in the first.
        return Error{"column " + std::to_string(i + 1) + " has a value, but no key above it"};
      }
    }
    const auto [earlier, is_new] = lines_.emplace(std::move(combination), records_.line());
    if (!is_new) {
      return Error{"line " + std::to_string(earlier->second) +
                   " has the same values; to repeat a combination, give --seeds"};
    }
    sweep_.design.lines.push_back(records_.line());
    return Done{};
  }

  /// Gives the value in its plainest spelling.
  Result<std::string> take(std::string_view cell, SweepAxis& column) {
    if (column.key == "seed") {
      // pandas makes 7.0 of a whole number in a table of fractions.
      const auto seed =
          parse_unsigned(cell.substr(0, cell.size() - (cell.ends_with(".0") ? 2 : 0)));
      if (!seed || *seed > sim::max_seed) {
        return Error{"the seed must be a whole number from 0 to " + std::to_string(sim::max_seed) +
                     ", not " + in_quotes(cell)};
      }
      return std::to_string(sweep_.design.seeds.emplace_back(*seed));
    }
    if (!csv::number_in(cell))
      return column.values.emplace_back(joined(printable_lines(cell), "\n"));
    const double number = TRY(numbers_.read(column.key, cell, records_.line()));
    return column.values.emplace_back(number_text(number + 0.0));  // The sum turns -0 into 0.
  }

  SweepOptions& sweep_;
  csv::Records records_;
  csv::Numbers numbers_;
  std::vector<SweepAxis> columns_;
  std::unordered_map<std::string, std::uint32_t> lines_;  ///< Of each combination so far.
};

}  // namespace

Result<> read_design(SweepOptions& sweep) {
  if (sweep.design.path.empty()) return Done{};
  std::string text = as_utf8(TRY(read_file(sweep.design.path, max_design_bytes)));
  // A line that tells Excel the delimiter becomes a blank one.
  if (text.starts_with("sep=")) text.erase(0, text.find_first_of("\r\n"));
  return DesignReader(text, sweep).read();
}

}  // namespace boids::app
