#include <set>

#include "common/csv/reading.hpp"

namespace boids::csv {

void Ids::add(std::string_view field, std::vector<Row>& rows) {
  const auto number_of = [&](const std::string& label) {
    return numbers.try_emplace(label, static_cast<std::uint32_t>(numbers.size())).first->second;
  };
  if (const auto known = numbers.find(std::string(field)); known != numbers.end()) {
    rows.back().id = known->second;
    return;
  }
  // A spreadsheet may have formatted 7 as 7.00 or 7,00.
  const double number = number_in(field).value_or(-1);
  rows.back().id = is_whole(number) ? static_cast<std::uint32_t>(number) : blank;
  if ((is_whole(number) && numbers.empty()) || is_gap(field)) return;
  for (Row& row : std::span(rows).first(numbers.empty() ? rows.size() - 1 : 0)) {
    if (row.id != blank) row.id = number_of(std::to_string(row.id));
  }
  rows.back().id =
      number_of(is_whole(number) ? std::to_string(rows.back().id) : std::string(field));
}

void Ids::finish(Tracks& tracks) const {
  std::vector<std::string> first;
  for (std::uint32_t id = 0; id < std::min<std::size_t>(numbers.size(), 6); ++id)
    first.push_back(id == 5 ? "and so on" : label_of(id) + " is " + std::to_string(id));
  if (!first.empty()) tracks.note("its ids are numbered as they come: " + joined(first));
  const auto blanks = static_cast<std::size_t>(std::ranges::count(tracks.rows, blank, &Row::id));
  if (blanks > 0 && blanks == tracks.rows.size()) tracks.has_ids = false;
  if (blanks == 0 || !tracks.has_ids) return;
  tracks.note("it has " + counted(blanks, "position") + " with no id; each gets a new one");
  std::set<std::uint32_t> taken;
  for (const Row& row : tracks.rows) taken.insert(row.id);
  std::uint32_t next = *std::next(taken.rbegin());  // The highest but for blank.
  for (Row& row : tracks.rows) {
    while (taken.contains(next)) ++next;
    if (row.id == blank) row.id = next++;
  }
}

std::string Ids::label_of(std::uint32_t id) const {
  const auto found = std::ranges::find(numbers, id, [](const auto& each) { return each.second; });
  return found == numbers.end() ? std::to_string(id) : in_quotes(found->first);
}

}  // namespace boids::csv
