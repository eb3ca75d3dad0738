#include "common/csv/header.hpp"

#include <set>

namespace boids::csv {
namespace {

constexpr std::uint32_t max_lines_above_header = 100;
constexpr std::size_t max_name_bytes = 10'000;
constexpr std::size_t max_listed_names = 30;

std::size_t numbers_in(const Records& records) {
  const auto is_a_number = [](const auto& cell) { return number_in(cell.text).has_value(); };
  return static_cast<std::size_t>(std::ranges::count_if(records.cells(), is_a_number));
}

/// Whether the first row of numbers is as wide as the header.
bool fits_its_rows(const Header& header) {
  Records below = header.records;
  for (int row = 0; row < 4 && header.width > 1; ++row) {
    if (const auto more = below.next(); !more || !*more) return false;
    if (numbers_in(below) > 0)
      return below.cells().size() >= header.width && below.width() <= header.headings.size();
  }
  return false;
}

/// Whether the line has a value where --columns, by its number, says that this column is.
bool has_chosen_value(const Records& records, const ColumnChoices& choices, const char* name) {
  const auto number = choices.contains(name) ? parse_unsigned(choices.at(name)) : std::nullopt;
  if (!number || *number == 0 || *number > records.cells().size()) return false;
  const std::string_view field = records.cells()[*number - 1].text;
  return number_in(field) || (is_gap(field) && numbers_in(records) > 0);
}

/// The record as a header. If it is data, the header is one of numbers, just above it.
Header header_at(const Records& records, const Records& above, bool is_data) {
  Header header{is_data ? above : records};
  std::vector<std::string> names = records.fields();
  for (std::size_t i = 0; is_data && i < records.width(); ++i) names[i] = std::to_string(i + 1);
  header.is_comment = names[0].starts_with('#');
  if (header.is_comment && names[0] != "#") names[0] = std::string(trimmed(names[0].substr(1)));
  if (names[0] == "#" && records.delimiter() == ' ' && names.size() > 1) names.erase(names.begin());
  for (const std::string& name : names) {
    header.headings.push_back(heading_of(name));
    if (!name.empty()) header.width = header.headings.size();
  }
  recognise_tool(header);
  return header;
}

/// The greater, the likelier it is that this is the header. One that is surely none has 0.
int rank_of(const Header& header, bool is_data, const ColumnChoices& choices) {
  std::set<std::string_view> found{""};
  for (const Heading& heading : header.headings) found.insert(heading.coordinate);
  for (const auto& [name, choice] : choices)
    found.insert(header.chosen(choice) ? name : *found.begin());
  const int count = static_cast<int>(found.size()) - 1;
  const int rank = (count >= 2 ? 800 : 0) + (is_data || fits_its_rows(header) ? 400 : 0) +
                   (header.tool->name.empty() ? 0 : 200) + count;
  return rank > 0 && !header.is_comment && !is_data ? rank + 100 : rank;
}

}  // namespace

Header::Field Header::find(std::string_view patterns) const {
  for (std::size_t i = 0; i < headings.size(); ++i) {
    if (matches(patterns, headings[i].plain)) return i;
  }
  return std::nullopt;
}

Header::Field Header::chosen(const std::string& choice) const {
  if (const auto number = parse_unsigned(choice); number > 0U && number <= headings.size())
    return *number - 1;
  // Case tells X from x only where the file has both.
  const bool is_exact = std::ranges::count(headings, choice, &Heading::name) == 1;
  const auto is_it = [&](const Heading& each) {
    return is_exact ? each.name == choice : lower_case(each.name) == lower_case(choice);
  };
  if (choice.empty() || std::ranges::count_if(headings, is_it) != 1) return std::nullopt;
  return std::ranges::find_if(headings, is_it) - headings.begin();
}

std::string listed(std::vector<std::string> names) {
  const std::size_t others = names.size() - std::min(names.size(), max_listed_names);
  names.resize(names.size() - others);
  std::ranges::transform(names, names.begin(), in_quotes);
  return joined(names) + (others > 0 ? ", and " + counted(others, "other") : "");
}

std::string Header::listing() const {
  std::vector<std::string> names;
  while (names.size() < width) names.push_back(headings[names.size()].name);
  return "; its columns are " + listed(names);
}

std::string Header::one_of(const std::string& name, std::vector<std::size_t> fields) const {
  std::vector<std::string> flags;
  for (const std::size_t i : std::span(fields).first(std::min(fields.size(), max_listed_names))) {
    const bool is_clear = chosen(headings[i].name) == i;
    flags.push_back(is_clear ? printable(headings[i].name, 60) : std::to_string(i + 1));
  }
  return "; give --columns " + name + "=" + joined(flags, " or --columns " + name + "=");
}

Result<Header> find_header(const TrackFile& file, const ImportOptions& options) {
  Result<Header> best = Error{
      place(file.name, 1) +
      ": found no header; add one such as time,id,x,y, or give --columns time=1,id=2,x=3,y=4"};
  int best_rank = 0;
  std::optional<Error> too_wide;
  const std::string_view start = std::string_view(file.content).substr(0, max_bytes_to_header);
  const auto is_long = [](const Records::Cell& cell) { return cell.text.size() > max_name_bytes; };
  for (const char delimiter : {',', ';', '\t', '|', ' '}) {
    Records records(start, delimiter);
    for (bool is_data = false; !is_data;) {
      const Records above = records;
      const auto more = records.next();
      if (more.failed_with(Error::Code::limit) && !too_wide)
        too_wide = more.error().at(place(file.name, records.line()));
      const bool is_cut = records.bytes_left() == 0 && start.size() < file.content.size();
      if (!more || !*more || is_cut || records.line() > max_lines_above_header + 1) break;
      is_data = has_chosen_value(records, options.columns, "x") &&
                has_chosen_value(records, options.columns, "y");
      if (std::ranges::any_of(records.cells(), is_long)) continue;
      if (!is_data && 2 * numbers_in(records) >= records.width()) continue;
      Header header = header_at(records, above, is_data);
      const int rank = rank_of(header, is_data, options.columns);
      if (rank > best_rank) best = std::move(header);
      best_rank = std::max(best_rank, rank);
    }
  }
  if (!best) return too_wide.value_or(best.error());
  const std::string where = place(file.name, std::max(best->records.line(), 1U));
  if (auto done = choose_columns(*best, options); !done)
    return too_wide.value_or(done.error().at(where));
  best->records.extend_to(file.content);
  return best;
}

}  // namespace boids::csv
