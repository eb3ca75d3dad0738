// Turns the records below a header into rows of numbers, in the file's order.
#include <istream>

#include "common/csv/reading.hpp"

namespace boids::csv {
namespace {

constexpr std::size_t max_label_rows = 3;
/// So many rows tell well enough how many the whole file has.
constexpr std::size_t rows_to_judge_by = 4096;

struct Source {
  std::size_t axis;  ///< 3 if it is no position.
  std::size_t field;
  std::string name;
  std::vector<double>* values;
  Header::Field image{};   ///< In a dump: how many sides of the box the position is away.
  Records::Cell animal{};  ///< In the wide form: whose column it is.
};

struct RowReader {
  Reading& reading;
  Records records;
  Header& header = reading.header;
  Tracks& tracks = reading.tracks;
  Numbers numbers{records.delimiter()};
  const bool is_a_flock = header.is_a_flock(), is_wide = header.is_wide();
  const std::uint32_t first_empty_row = records.empty_rows();
  std::string_view lost_values = header.tool->lost;
  const Header::Field lost = header.find(take_until('=', lost_values));
  std::vector<std::vector<Source>> animals{};  ///< The positions of each go first.
  std::vector<Source> variables{};
  std::size_t count = 0, label_rows = 0;  ///< Of the records so far.
  const std::size_t first_row = tracks.rows.size(), bytes = records.bytes_left();
  /// Whether a position that is a number may still stand for none.
  const bool has_marks = lost || header.has_cutoff || !reading.options.missing.empty();
  std::string counter_text{}, clock_text{}, half{};
  std::map<std::string, std::uint8_t, std::less<>> species_by_spelling{};
  const std::pair<const std::string, std::uint8_t>* species = nullptr;  ///< The last row's.
  std::optional<std::string> only_id{};
  std::uint32_t stamped = 0;  ///< How many rows have been made frames.
  double atoms_left = 0;      ///< In a dump's frame.
  Tracks::Bounds box{};       ///< Of that frame.

  const Records::Cell& cell(Header::Field index) const {
    static constexpr Records::Cell none{"", unknown};
    return index && *index < records.cells().size() ? records.cells()[*index] : none;
  }
  std::string_view field(Header::Field index) const { return cell(index).text; }

  /// For a number that `records` did not find plain.
  Result<double> read_number(std::string_view column, std::string_view text) {
    auto value = numbers.read(column, text, records.line());
    if (const auto mark = numbers.settled_mark()) records.expect_decimal_mark(*mark);
    return value;
  }

  Result<> read() {
    while (TRY(records.next())) {
      if (header.is(Tool::dump) && field(0) == "ITEM:") {
        TRY(read_dump_items());
      } else if (is_label_row()) {
        const std::string unit = heading_of("(" + std::string(field(header.clock))).unit;
        if (!unit.empty()) header.headings[*header.clock].unit = unit;
      } else if (is_total(0) || is_total(header.time()) || is_total(header.id)) {
        ++reading.totals;
      } else {
        TRY(read_record());
      }
      if (std::max(tracks.rows.size(), reading.stamps.size()) > max_track_rows)
        return Error::over_limit("tracks hold at most " + counted(max_track_rows, "position"));
    }
    return atoms_left == 0 ? Result<>(Done{}) : Error{"the dump is cut short"};
  }

  /// Reads from the "ITEM:" at hand to the next atoms of a LAMMPS dump.
  Result<> read_dump_items() {
    if (atoms_left != 0) return Error{"the frame above has another number of atoms than it says"};
    const auto number = [&](std::size_t field) -> Result<double> {
      const bool is_there = (field > 0 || TRY(records.next())) && field < records.width();
      const double value = number_in(is_there ? records.cells()[field].text : "").value_or(unknown);
      return std::abs(value) < 1e30 ? Result(value) : Error{"a number is missing here"};
    };
    double step = unknown;
    do {
      std::vector<std::string> item = records.fields();
      item.resize(std::max<std::size_t>(records.width(), 2));
      if (item[1] == "TIMESTEP") step = TRY(number(0));
      if (item[1] == "NUMBER") atoms_left = TRY(number(0));
      for (std::size_t axis = 0; item[1] == "BOX" && axis < 3; ++axis) {
        const double least = box.least.at(axis) = TRY(number(0));
        const double most = box.most.at(axis) = TRY(number(1));
        if (most <= least || (item.size() > 6 && (item[3] == "abc" || TRY(number(2)) != 0)))
          return Error{"only a box with right angles can be read"};
        if (item.size() < 6 || item[item.size() - 3 + axis] != "pp") continue;
        if (tracks.box.extent(axis) > 0 && tracks.box.extent(axis) != most - least)
          return Error{"a periodic box that changes cannot be read; give one frame at a time"};
        tracks.box.least.at(axis) = least;
        tracks.box.most.at(axis) = most;
      }
      if (item[1] != "ATOMS") continue;
      reading.stamps.push_back({step, step});
      const auto first = std::span(header.headings).first(header.width);
      const bool fits =
          std::ranges::equal(std::span(item).subspan(2), first, {}, {}, &Heading::name);
      if (fits && !std::isnan(step)) return Done{};
      return Error{"each frame needs a TIMESTEP, and the same columns as the first"};
    } while (TRY(records.next()));
    return Error{"the dump is cut short"};
  }

  /// Some trackers write longer names, or the units, below the header.
  bool is_label_row() {
    const auto is_a_value = [](const auto& text) { return number_in(text) || moment_in(text); };
    return count == 0 && tracks.has_time && std::ranges::none_of(records.fields(), is_a_value) &&
           !std::ranges::all_of(records.fields(), is_gap) && ++label_rows <= max_label_rows;
  }

  [[gnu::always_inline]] bool is_total(Header::Field index) const {
    const std::string_view text = field(index);
    return text.size() > 2 && text[0] >= 'A' && text.back() > '9' && index != header.species &&
           matches("total totals total: *?total sum mean average", lower_case(text));
  }

  Result<> read_record() {
    // A script may add boids to one of our files, and leave out the columns that it does not know.
    const bool has_blanks = records.delimiter() == ' ';
    const std::size_t size = has_blanks ? records.width() : records.cells().size();
    const bool is_long = records.width() > (has_blanks ? header.width : header.headings.size());
    if (is_long || (size < header.width && (has_blanks || !is_a_flock))) {
      const char* const hint =
          is_long && records.delimiter() == ',' ? "; quote decimal commas" : "";
      return Error{fmt::format("this row has {} but the header has {}{}", counted(size, "field"),
                               header.width, hint)};
    }
    if (!header.is(Tool::dump) && !has_last_stamp()) TRY(read_stamp());
    if (header.is(Tool::dump) && (reading.stamps.empty() || --atoms_left < 0))
      return Error{"this is one atom more than the frame says it has"};
    ++count;
    for (const std::vector<Source>& sources : animals) TRY(read_animal(sources));
    return Done{};
  }

  /// A quick look, which settles most rows of a large file.
  bool has_last_stamp() const {
    if (count == 0 || !header.time()) return count > 0 && !tracks.has_time;
    const Stamp& last = reading.stamps.back();
    return (!header.counter || cell(header.counter).number == last.counter) &&
           (!header.clock ||
            (reading.clock == Reading::Clock::number && cell(header.clock).number == last.clock));
  }

  /// Afterwards the record's stamp is the last.
  Result<> read_stamp() {
    if (tracks.has_time && !header.time()) {
      // Each row is a frame, also one in which no animal was seen.
      const auto frame = std::min(count + records.empty_rows() - first_empty_row, max_track_rows);
      for (; stamped <= frame; ++stamped) reading.stamps.push_back({1.0 * stamped, 1.0 * stamped});
      return Done{};
    }
    std::string clock(field(header.clock));
    if (header.date && matches("?:* ??:*", clock))
      clock.insert(0, std::string(field(header.date)) + " ");
    const bool is_blank = is_a_flock && is_gap(field(header.time()));
    if (count > 0 && (is_blank || (clock == clock_text && field(header.counter) == counter_text)))
      return Done{};
    counter_text = field(header.counter);
    const bool counts = header.counter && !is_blank;
    double counter = counts ? cell(header.counter).number : 0;
    if (std::isnan(counter)) counter = TRY(read_number("frame", counter_text));
    const double time = header.clock ? TRY(read_clock(clock)) : counter;
    reading.stamps.push_back({header.counter ? counter : time, time});
    clock_text = std::move(clock);
    return Done{};
  }

  Result<double> read_clock(const std::string& text) {
    using enum Reading::Clock;
    const double plain = cell(header.clock).number;
    if (reading.clock == number && !std::isnan(plain)) return plain;
    auto kind = number_in(text) ? number : label;
    const auto moment = kind == label ? moment_in(text) : std::nullopt;
    if (moment) kind = moment->has_date ? date : time_of_day;
    if (reading.clock == none) reading.clock = kind;
    // A word that never changes is just a label.
    if (kind != reading.clock || (kind == label && count > 0 && text != clock_text)) {
      return Error{"time is " + in_quotes(text) + " after " + in_quotes(clock_text) +
                   "; write all as numbers, or in full as in 14:30:00, or give --columns time="};
    }
    if (kind == number) return read_number("time", text);
    if (moment) reading.dates.push_back(moment->seconds);
    return 0.0;
  }

  /// A position may be one field, as in "(1, 2)", "[1 2]" or "(np.float64(1), np.float64(2))".
  std::string_view text_of(const std::vector<Source>& sources, const Source& source) {
    const std::string_view text = field(source.field);
    if (sources[0].field != sources[1].field || source.axis > 1 || text.size() < 2) return text;
    const char mark = text.find(',') == std::string::npos ? ' ' : ',';
    Records pair(text.substr(1, text.size() - 2), mark);
    if (!pair.next() || pair.width() != 2) return text;
    const std::string_view one = pair.cells()[source.axis].text;
    return half = one.substr(0, one.find(')')).substr(std::min(one.find('(') + 1, one.find(')')));
  }

  bool is_lost(const std::vector<Source>& sources) {
    if (lost && matches(lost_values, lower_case(field(lost)))) return true;
    const std::string& missing = reading.options.missing;
    if (header.has_cutoff && number_in(field(sources[1].field + 1)).value_or(1) < 0.6) return true;
    int marks = 0;
    for (const Source& source : sources) {
      const std::string_view text = text_of(sources, source);
      if (source.axis < 3 && tracks.has_time && is_gap(text)) return true;
      if (missing.empty() || source.axis > 1) continue;
      if (text == missing || number_in(text).value_or(unknown) == number_in(missing)) ++marks;
    }
    return marks == 2;
  }

  /// Spreadsheets, pandas and R write a condition as a word.
  Result<double> read_variable(const std::string& name, std::string_view text) {
    if (is_gap(text)) return unknown;
    if (text[0] >= 'A' && matches("true false", lower_case(text)))
      return text.size() == 4 ? 1.0 : 0.0;
    return read_number(name, text);
  }

  Result<double> read_value(const std::vector<Source>& sources, const Source& source) {
    if (sources[0].field == sources[1].field && number_in(field(sources[0].field)))
      return Error{"a position in one column must be a pair, as in (1, 2)"};
    const std::string_view text = text_of(sources, source);
    if (source.axis == 3 && tracks.has_time && is_gap(text)) return unknown;
    return read_number(source.name, text);
  }

  /// A dump may give a position as a share of its box, and say how many boxes away it is.
  Result<double> placed_in_box(const Source& source, double value) {
    if (header.x().part.starts_with('s'))
      value = box.least.at(source.axis) + value * box.extent(source.axis);
    if (!source.image) return value;
    return value + TRY(read_number("image", field(source.image))) * box.extent(source.axis);
  }

  /// For as many rows as the file seems to have, so that no column is copied as it grows.
  void make_room() {
    const std::size_t size = tracks.rows.size(), own = size - first_row;
    const std::size_t left = records.bytes_left();
    const std::size_t likely = own < rows_to_judge_by ? 0 : own * left / (bytes - left) * 5 / 4;
    const std::size_t room = size + std::max(size / 2 + 16, std::min(likely, max_track_rows));
    reserve_to_fill(tracks.rows, room);
    for (auto& [name, values] : tracks.columns) reserve_to_fill(values, room);
    for (const Source& each : variables) reserve_to_fill(*each.values, room);
  }

  Result<> read_animal(const std::vector<Source>& sources) {
    const auto is_plain = [&](const Source& each) { return !std::isnan(cell(each.field).number); };
    if ((has_marks || !std::ranges::all_of(sources, is_plain)) && is_lost(sources)) {
      ++reading.gaps;
      return Done{};
    }
    if (tracks.rows.size() == tracks.rows.capacity()) make_room();
    for (const Source& source : sources) {
      double value = cell(source.field).number;
      if (std::isnan(value) || sources[0].field == sources[1].field)
        value = TRY(read_value(sources, source));
      if (header.is(Tool::dump) && source.axis < 3) value = TRY(placed_in_box(source, value));
      source.values->push_back(value);
    }
    for (const Source& source : variables) {
      const Records::Cell& given = cell(source.field);
      source.values->push_back(is_plain(source) ? given.number
                                                : TRY(read_variable(source.name, given.text)));
    }
    return add_row(sources);
  }

  std::uint16_t run() const {
    if (!header.run) return 0;
    const Records::Cell& given = cell(header.run);
    const double number =
        std::isnan(given.number) ? number_in(given.text).value_or(0) : given.number;
    if (Ids::is_whole(number))
      return static_cast<std::uint16_t>(static_cast<std::uint32_t>(number));
    // A seed may have more digits than a double keeps.
    return static_cast<std::uint16_t>(parse_unsigned(given.text).value_or(0));
  }

  Result<> add_row(const std::vector<Source>& sources) {
    Row& row = tracks.rows.emplace_back();
    row.time = static_cast<double>(std::ssize(reading.stamps) - 1);
    row.id = static_cast<std::uint32_t>(tracks.files.size() - 1);
    row.line = records.line();
    row.index = static_cast<std::uint32_t>(tracks.rows.size() - 1);
    row.run = run();
    if (row.run != tracks.rows[0].run && header.headings[*header.run].plain == "runid")
      return Error{"this row has another RunId; measure one run at a time"};
    const Records::Cell& id = is_wide ? sources[0].animal : cell(header.id);
    if (!reading.has_a_file_each && tracks.has_ids) reading.ids.add(id, tracks.rows);
    if (reading.has_a_file_each && !only_id) only_id = id.text;
    if (reading.has_a_file_each && id.text != only_id)
      return Error{"this is a second animal; where there are several files, each holds one"};
    if (!header.species) return Done{};
    if (species == nullptr || std::string_view(species->first) != field(header.species))
      TRY(find_species());
    row.species = species->second;
    return Done{};
  }

  Result<> find_species() {
    const std::string_view text = field(header.species);
    if (const auto found = species_by_spelling.find(text); found != species_by_spelling.end()) {
      species = &*found;
      return Done{};
    }
    std::vector<std::string>& names = tracks.species_names;
    const std::string tidy = lower_case(printable(text));
    auto known = std::ranges::find(names, tidy);
    if (known == names.end()) known = names.insert(known, tidy);
    if (names.size() > max_species) {
      return Error{in_quotes(tidy) + " is one species too many; a world has at most " +
                   std::to_string(max_species) + ", and --columns species= makes them one"};
    }
    const auto index = static_cast<std::uint8_t>(known - names.begin());
    species = &*species_by_spelling.emplace(text, index).first;
    return Done{};
  }
};

}  // namespace

Result<> read_rows(Reading& reading, const TrackFile& file) {
  const Header& header = reading.header;
  reading.tracks.files.push_back(file.name);
  Records records = header.is(Tool::dump) ? Records(file.content, ' ') : header.records;
  if (file.stream) {
    file.stream->seekg(static_cast<std::streamoff>(file.rest_from));
    records.extend_into(*file.stream, file.rest_to - file.rest_from);
  }
  RowReader reader{reading, std::move(records)};
  for (const Header::Field field : {header.id, header.clock, header.counter, header.run}) {
    if (field) reader.records.expect_number(*field);
  }
  for (const auto& [name, field] : header.variables) {
    reader.variables.push_back({3, field, name, &reading.tracks.variables[name]});
    reader.records.expect_number(field);
  }
  for (const Header::Fields& fields : header.animals) {
    std::vector<Source>& sources = reader.animals.emplace_back();
    for (const auto& [column, field] : fields) {
      const std::string name = printable(reader.is_wide ? header.headings[field].name : column);
      const bool wraps = header.is(Tool::dump) && !header.x().part.ends_with('u');
      const auto image = wraps && axis_of(column) < 3 ? header.find("i" + name) : std::nullopt;
      const std::string& animal = header.headings[field].animal;
      sources.push_back({axis_of(column),
                         field,
                         name,
                         &reading.tracks.columns[column],
                         image,
                         {animal, number_in(animal).value_or(unknown)}});
      reader.records.expect_number(field);
    }
    std::ranges::stable_sort(sources, {}, &Source::axis);
  }
  const Result<> done = reader.read();
  if (!done) return done.error().at(place(file.name, reader.records.line()));
  std::erase_if(reading.tracks.variables, [](const auto& each) { return each.second.empty(); });
  return reader.numbers.check_unambiguous(file.name);
}

}  // namespace boids::csv
