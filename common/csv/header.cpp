#include "common/csv/header.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <tuple>

#include "common/core/boid_columns.hpp"
#include "common/core/text.hpp"
#include "common/csv/numbers.hpp"

namespace boids::csv {
namespace {

constexpr std::uint32_t max_lines_above_header = 100;
/// The header must end within this much of a file, and has no longer name than that.
constexpr std::size_t max_bytes_to_header = std::size_t{1} << 20U;
constexpr std::size_t max_name_bytes = 10'000;
constexpr std::size_t max_listed_columns = 30;

using Aliases = std::span<const char* const>;
// As plain_name() gives them. The first that a file has counts.
constexpr std::array time_aliases{"time",     "times",      "t",           "seconds", "timestamp",
                                  "tick",     "frame",      "frames",      "frameid", "frameidx",
                                  "framenum", "frameindex", "framenumber", "frameno"};
constexpr std::array id_aliases{
    "trackid", "id",       "track", "identity", "individual", "particle", "animal", "animalid",
    "object",  "objectid", "agent", "agentid",  "fish",       "fishid",   "bird",   "birdid"};

/// Works out what one line would mean as the header.
class Candidate {
 public:
  Candidate(const Records& records, const ColumnChoices& choices, OptionalColumns optional)
      : header{records, records.fields()}, choices_(&choices) {
    std::string& first = header.names.front();
    if (first.starts_with("# ")) first.erase(0, 2);  // As NumPy writes a header.
    for (const std::string& name : header.names) lower_.push_back(lower_case(name));
    header.is_native = true;
    for_each_column<ColumnUse::required>([&](auto column) {
      header.is_native = header.is_native && std::ranges::count(lower_, column.name) > 0;
    });
    header.has_ticks = std::ranges::count(lower_, "tick") > 0;
    header.time = chosen_or("time", by_alias(time_aliases));
    header.species = chosen_or("species", named("species"));
    header.id = chosen_or("id", header.is_native ? named("id") : std::nullopt);
    if (!header.id && !choices.contains("id") && (header.time || !header.is_native))
      header.id = by_alias(id_aliases);
    if (!header.is_native || choices.contains("x")) find_points();
    find_wide_form();
    if (!header.is_wide()) find_long_form();
    if (optional == OptionalColumns::read) return;
    for_each_column<ColumnUse::optional>([&](auto column) {
      for (Header::Fields& fields : header.animals) fields.erase(column.name);
      repeated_.erase(std::string(column.name));
    });
  }

  /// The greater, the likelier it is that this is the header.
  std::tuple<int, bool, int> rank() const {
    int found = 0;
    for_each_column<ColumnUse::required>([&](auto column) { found += has(column.name) ? 1 : 0; });
    return {found >= 2 ? found : 0, stands_above_numbers(), found};
  }

  Result<> check() const {
    const std::string listing = "; its columns are " + header.listing();
    if (!absent_.empty())
      return Error{"--columns names " + in_quotes(absent_) + ", which the header lacks" + listing};
    if (!repeated_.empty())
      return Error{"the header has two columns named " + *repeated_.begin() + "; rename one"};
    std::vector<std::string> missing;
    std::vector<std::string> example;
    for (const std::string name : {"x", "y", "vx", "vy"}) {
      if (has(name) || (name[0] == 'v' && !has("vx") && !has("vy"))) continue;
      missing.push_back(name);
      example.push_back(name + "=" + guess(name));
    }
    if (missing.empty()) return Done{};
    std::vector<std::string> for_tracks;
    if (!header.id) for_tracks.emplace_back("id=COLUMN");
    if (!header.time) for_tracks.emplace_back("time=COLUMN");
    return Error{(complete_stems().size() > 1 || !doubtful_.empty()
                      ? "the header has several columns that could be "
                      : "the header lacks ") +
                 joined(missing) + listing + "; say which is which with --columns " +
                 joined(example, ",") +
                 (for_tracks.empty() ? "" : ", and for tracks add " + joined(for_tracks, ","))};
  }

  Header header;

 private:
  bool has(std::string_view name) const { return header.animals.front().contains(name); }

  std::optional<std::size_t> named(std::string_view name) {
    const auto found = std::ranges::find(lower_, name);
    if (found == lower_.end()) return std::nullopt;
    if (std::count(found, lower_.end(), name) > 1) repeated_.insert(printable(name));
    return found - lower_.begin();
  }

  /// Case tells X from x only where the file has both.
  std::optional<std::size_t> chosen(const std::string& name) {
    if (std::ranges::count(header.names, name) != 1) return named(lower_case(name));
    return std::ranges::find(header.names, name) - header.names.begin();
  }

  std::optional<std::size_t> chosen_or(std::string_view name, std::optional<std::size_t> usual) {
    const auto choice = choices_->find(name);
    if (choice == choices_->end()) return usual;
    repeated_.erase(std::string(name));
    if (choice->second.empty()) return std::nullopt;
    const auto field = chosen(choice->second);
    if (!field) absent_ = choice->second;
    return field;
  }

  std::optional<std::size_t> by_alias(Aliases aliases) const {
    std::map<std::string, std::size_t, std::less<>> fields;
    for (std::size_t i = 0; i < header.names.size(); ++i)
      fields.emplace(plain_name(header.names[i]), i);
    for (const std::string_view alias : aliases) {
      if (const auto found = fields.find(alias); found != fields.end()) return found->second;
    }
    return std::nullopt;
  }

  void find_points() {
    for (std::size_t i = 0; i < header.names.size(); ++i) {
      const auto coordinate = coordinate_in(header.names[i]);
      if (coordinate && !points_[coordinate->stem].emplace(coordinate->column(), i).second)
        doubtful_.insert({coordinate->stem, coordinate->column()});
    }
    // Of "x (cm)" and "x (px)", neither is the obvious one.
    for (const auto& [stem, column] : doubtful_) points_[stem].erase(column);
  }

  std::vector<std::string> complete_stems() const {
    std::vector<std::string> stems;
    for (const auto& [stem, fields] : points_) {
      if (fields.contains("x") && fields.contains("y")) stems.push_back(stem);
    }
    return stems;
  }

  /// In the wide form the points' names differ only in a number: X1, Y1, X2, Y2.
  void find_wide_form() {
    const std::vector<std::string> stems = complete_stems();
    if (stems.empty() || header.id || choices_->contains("x")) return;
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    std::set<std::string> rests;
    std::vector<std::string> numbers;
    for (std::string rest : stems) {
      std::ranges::copy_if(rest, std::back_inserter(numbers.emplace_back()), is_digit);
      if (std::erase_if(rest, is_digit) == 0) return;
      rests.insert(rest);
    }
    if (rests.size() > 1) return;
    header.numbers = std::move(numbers);
    for (const std::string& stem : stems) header.animals.push_back(points_[stem]);
    for (const std::string_view name : {"z", "vx", "vy", "vz"}) {
      const bool is_used = !choices_->contains(name) &&
                           std::ranges::all_of(header.animals, [&](const Header::Fields& fields) {
                             return fields.contains(name);
                           });
      for (Header::Fields& fields : header.animals) {
        if (!is_used) fields.erase(name);
      }
    }
  }

  void find_long_form() {
    const std::vector<std::string> stems = complete_stems();
    // A lone X may be anything. R gives that name to its row numbers.
    const bool has_plain_names =
        std::ranges::count(lower_, "x") > 0 && std::ranges::count(lower_, "y") > 0;
    std::string stem = stems.size() == 1 && !has_plain_names ? stems[0] : "";
    if (const auto x = choices_->find("x"); x != choices_->end()) {
      const auto field = chosen(x->second);
      stem = coordinate_in(field ? header.names[*field] : "").value_or(Coordinate{}).stem;
    }
    const Header::Fields alike = points_[stem];
    Header::Fields& fields = header.animals.emplace_back();
    for_each_public_column([&](auto column) {
      const auto similar = alike.find(column.name);
      std::optional<std::size_t> field = named(column.name);
      if (similar != alike.end() && (!field || !stem.empty())) field = similar->second;
      if (!has_plain_names && doubtful_.contains({stem, column.name})) field.reset();
      if (field = chosen_or(column.name, field); field) fields[column.name] = *field;
    });
    if (!header.is_native && !fields.contains("z")) fields.erase("vz");
    for (const std::string& other : stems) {
      if (other != stem && !header.id && !choices_->contains("x"))
        header.unused_points = header.names[points_[other].at("x")];
    }
  }

  std::string guess(const std::string& name) const {
    const std::vector<std::string> stems = complete_stems();
    if (stems.empty() || !points_.at(stems[0]).contains(name)) return "COLUMN";
    return printable(header.names[points_.at(stems[0]).at(name)], 60);
  }

  bool stands_above_numbers() const {
    const auto numbers_in = [](const Records& records) {
      return std::ranges::count_if(
          records.fields(), [](const std::string& field) { return number_in(field).has_value(); });
    };
    if (header.names.size() < 2 || numbers_in(header.records) > 0) return false;
    Records below = header.records;
    const auto more = below.next();
    return more && *more && numbers_in(below) >= 2 &&
           below.fields().size() + 1 >= header.names.size();
  }

  const ColumnChoices* choices_;
  std::vector<std::string> lower_;
  std::map<std::string, Header::Fields> points_;  ///< By stem.
  std::set<std::pair<std::string, std::string_view>> doubtful_;
  std::set<std::string> repeated_;
  std::string absent_;
};

}  // namespace

Result<> add_column_choices(std::string_view text, ColumnChoices& choices) {
  std::vector<std::string> known;
  for_each_public_column([&](auto column) { known.emplace_back(column.name); });
  known.insert(known.end(), {"id", "time", "species"});
  Records pairs(text, ',');
  TRY(pairs.next());
  for (const std::string& pair : pairs.fields()) {
    const std::size_t equals = pair.find('=');
    const std::string name = lower_case(trimmed(std::string_view(pair).substr(0, equals)));
    if (equals == std::string::npos || std::ranges::count(known, name) == 0) {
      return Error{"must be NAME=COLUMN,... such as x=pos_x,y=pos_y, not " + in_quotes(pair) +
                   "; the names are " + joined(known)};
    }
    choices[name] = trimmed(std::string_view(pair).substr(equals + 1));
  }
  return Done{};
}

std::string Header::listing() const {
  std::vector<std::string> shown;
  for (const std::string& name : names) {
    if (!name.empty()) shown.push_back(in_quotes(name));
  }
  if (shown.size() > max_listed_columns) {
    shown[max_listed_columns] =
        "and " + std::to_string(shown.size() - max_listed_columns) + " more";
    shown.resize(max_listed_columns + 1);
  }
  return joined(shown);
}

std::string Header::choices_text() const {
  std::vector<std::string> pairs;
  const auto add = [&](std::string_view name, std::optional<std::size_t> field) {
    if (field) pairs.push_back(std::string(name) + "=" + printable(names[*field], 60));
  };
  for_each_public_column([&](auto column) {
    if (animals[0].contains(column.name)) add(column.name, animals[0].at(column.name));
  });
  add("id", id);
  add("time", time);
  add("species", species);
  return joined(pairs, ",");
}

Result<Header> find_header(std::string_view text, const std::string& name,
                           const ColumnChoices& choices, OptionalColumns optional) {
  std::optional<Candidate> best;
  std::tuple best_rank{0, false, 0};
  std::optional<Error> too_wide;
  const std::string_view start = text.substr(0, max_bytes_to_header);
  const auto is_long = [](const std::string& field) { return field.size() > max_name_bytes; };
  for (const char delimiter : {',', ';', '\t', '|', ' '}) {
    Records records(start, delimiter);
    while (true) {
      const auto more = records.next();
      if (more.failed_with(Error::Code::limit) && !too_wide)
        too_wide = more.error().at(place(name, records.line()));
      const bool is_cut = records.is_at_end() && start.size() < text.size();
      if (!more || !*more || is_cut || records.line() > max_lines_above_header + 1) break;
      if (std::ranges::any_of(records.fields(), is_long)) continue;
      // "# x y vx vy" has one field more than its rows, which would shift every column.
      if (delimiter == ' ' && records.fields().front() == "#") continue;
      Candidate candidate(records, choices, optional);
      if (const auto rank = candidate.rank(); rank > best_rank) {
        best_rank = rank;
        best = std::move(candidate);
      }
    }
  }
  if (too_wide && (!best || !best->check())) return *too_wide;
  if (!best) {
    return Error{
        "found no header; the first row must name the columns, such as x,y,vx,vy or "
        "time,id,x,y"}
        .at(place(name, 1));
  }
  TRY(best->check().at(place(name, best->header.records.line())));
  best->header.records.extend_to(text);
  return std::move(best->header);
}

}  // namespace boids::csv
