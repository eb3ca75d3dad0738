// Works out when each row is, and which rows make a frame.
#include <numeric>
#include <unordered_set>

#include "common/csv/reading.hpp"

namespace boids::csv {
namespace {

/// In usual steps. Frames further apart, as where two clips were joined, say nothing of a velocity.
constexpr double longest_step = 3.5;
/// With fewer frames, uneven times cannot be told from rounded ones.
constexpr std::size_t min_frames_for_a_rate = 8;

/// Makes the clocks count seconds from the earliest of the dates or times of day.
Result<> start_clock(Reading& reading) {
  const auto since_first = [&](std::size_t way) {
    std::vector<double> all(reading.dates.size());
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = reading.dates[i][way] - reading.dates[0][way];
    return std::isnan(std::reduce(all.begin(), all.end())) ? std::vector<double>() : all;
  };
  std::vector<double> clocks = since_first(0), other = since_first(1);
  if (clocks.empty()) clocks.swap(other);
  if (clocks.empty() || (!other.empty() && other != clocks))
    return Error{reading.tracks.name + ": day and month are unclear; write dates as in 2024-05-31"};
  std::vector<double> sorted = clocks;
  std::ranges::sort(sorted);
  const bool is_long = sorted.back() - sorted[0] > 12 * 3600;
  reading.may_pass_midnight = is_long && reading.clock == Reading::Clock::time_of_day;
  // A night's tracks start after the longest break, and so does their file.
  std::pair longest(0.0, sorted[0]);
  for (std::size_t i = 1; reading.may_pass_midnight && i < sorted.size(); ++i)
    longest = std::max(longest, {sorted[i] - sorted[i - 1], sorted[i]});
  const double start = longest.second <= 0 ? longest.second : sorted[0];
  for (std::size_t i = 0; i < clocks.size(); ++i) {
    const double time =
        std::round((clocks[i] - start + (clocks[i] < start ? 86'400 : 0)) * 1e6) / 1e6;
    reading.stamps[i] = {reading.header.counter ? reading.stamps[i].counter : time, time};
  }
  reading.tracks.note("its times are given in seconds from the earliest");
  return Done{};
}

/// Where the clocks are those of a steady rate but for their last digit, gives them that rate.
void undo_rounding(std::vector<Stamp>& frames, bool has_counter) {
  const Stamp first = frames[0];
  double digit = 1, count = 0;
  std::vector<double> counts;
  for (const Stamp& each : frames) {
    while (digit > 1e-7 && std::abs(std::remainder(each.clock, digit)) > 1e-3 * digit) digit /= 10;
    counts.push_back(has_counter ? each.counter - first.counter : count);
    ++count;
  }
  const double middle = std::reduce(counts.begin(), counts.end()) / count;
  Stamp sums;  // For the line of least squares.
  for (std::size_t i = 0; i < frames.size(); ++i) {
    sums.clock += (counts[i] - middle) * (frames[i].clock - first.clock);
    sums.counter += (counts[i] - middle) * counts[i];
  }
  const double slope = sums.clock / sums.counter;
  // Most cameras take a whole number of frames a second.
  for (const double period : {1 / std::round(1 / slope), slope}) {
    std::vector<double> errors(frames.size());
    for (std::size_t i = 0; i < frames.size(); ++i)
      errors[i] = first.clock + period * counts[i] - frames[i].clock;
    const auto [least, most] = std::ranges::minmax(errors);
    if (!std::isnormal(period) || most - least > digit * (period == slope ? 1.2 : 1)) continue;
    if (most - least < 1e-3 * period || (!has_counter && period < 3 * digit)) return;
    for (std::size_t i = 0; i < frames.size(); ++i) frames[i].clock += errors[i];
    return;
  }
}

constexpr auto order_of = [](const Row& row) { return std::pair(row.time, row.id); };

Result<> sort_rows(Reading& reading) {
  Tracks& tracks = reading.tracks;
  const Header& header = reading.header;
  std::vector<Row>& rows = tracks.rows;
  // Most files are in order, with no row twice, which one pass shows.
  auto twice = std::ranges::adjacent_find(rows, std::greater_equal{}, order_of);
  const bool is_in_order = std::ranges::is_sorted(twice, rows.end(), {}, order_of);
  if (!is_in_order) std::ranges::stable_sort(rows, {}, order_of);
  if (twice != rows.end()) twice = std::ranges::adjacent_find(rows, {}, order_of);
  if (tracks.has_ids && twice != rows.end()) {
    const std::string fault =
        fmt::format("the id {} is also on line {}", reading.ids.label_of(twice->id), twice->line);
    std::string advice = ", at the same time; remove one, or give --columns id=";
    if (!tracks.has_time) advice = "; for several frames, give --columns time=";
    const std::string where = tracks.place_of(twice[1]);
    tracks.time_fault = Error{fault + advice + "COLUMN" + header.listing()}.at(where);
    if (!tracks.is_native || tracks.times.size() > 1 || reading.has_a_file_each)
      return *tracks.time_fault;
    tracks.notes.push_back(where + ": the rows are numbered from 0, since " + fault);
    tracks.has_ids = false;
    std::ranges::sort(rows, {}, &Row::index);
  }
  if (tracks.has_ids) return Done{};
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i].id = i > 0 && rows[i - 1].time == rows[i].time ? rows[i - 1].id + 1 : 0;
  // With never more than one row in a frame, it is the track of one animal.
  tracks.has_ids = tracks.times.size() > 1 && std::ranges::none_of(rows, &Row::id);
  // But the times may start over, and the fixes of several collars seldom fall together.
  const bool is_clear = is_in_order && !(header.x().is_degrees && header.find("*[!l]id *name"));
  if (!tracks.has_ids || is_clear || reading.options.columns.contains("id")) return Done{};
  return Error{tracks.name + " may hold several animals" + header.listing() +
               "; give --columns id=COLUMN, or --columns id= for one"};
}

/// The times from one row of an animal to its next. Those that end in one frame are mostly equal.
class Steps {
 public:
  void add(double step) {
    if (runs_.empty() || runs_.back().first != step) runs_.emplace_back(step, 0);
    ++runs_.back().second;
    ++count_;
  }
  /// Of two middle ones it is the lesser, and of none it is 0.
  double median() {
    std::ranges::sort(runs_, std::greater{});
    std::size_t passed = 0;
    for (const auto& [step, count] : runs_) {
      passed += count;
      if (passed > count_ / 2) return step;
    }
    return 0;
  }

 private:
  std::vector<std::pair<double, std::size_t>> runs_;
  std::size_t count_ = 0;
};

/// Fixes that soon after a frame's first join it, unless an animal would then come twice.
void gather_close_fixes(Reading& reading, double soon) {
  Tracks& tracks = reading.tracks;
  std::vector<double> starts;
  const auto is_in_frame = [&](const Row& each) {
    const std::uint32_t earlier = reading.before[each.index];
    return earlier != each.index && reading.moments[earlier] >= starts.back();
  };
  const auto is_close = [&](double first, double second) { return second - first < soon; };
  if (std::ranges::adjacent_find(tracks.times, is_close) == tracks.times.end()) return;
  auto row = tracks.rows.begin();
  for (const double time : tracks.times) {
    const auto end = std::find_if(row, tracks.rows.end(), [&](auto& it) { return it.time > time; });
    if (starts.empty() || time - starts.back() >= soon || std::any_of(row, end, is_in_frame))
      starts.push_back(time);
    for (; row != end; ++row) row->time = starts.back();
  }
  if (starts.size() == tracks.times.size()) return;
  tracks.times = std::move(starts);
  std::ranges::sort(tracks.rows, {}, order_of);
}

}  // namespace

Result<> settle_times(Reading& reading) {
  Header& header = reading.header;
  if (reading.stamps.empty()) reading.stamps.emplace_back();
  if (reading.has_clock_times()) TRY(start_clock(reading));
  std::vector<Stamp> frames = reading.stamps;
  std::ranges::sort(frames);
  const bool do_agree = std::ranges::is_sorted(frames, {}, &Stamp::clock);
  frames.erase(std::ranges::unique(frames, {}, &Stamp::counter).begin(), frames.end());
  if (do_agree && frames.size() > 1 && frames.front().clock == frames.back().clock) {
    // A clock that stands still, as in a film with no rate, leaves the frames' numbers.
    for (Stamp& frame : frames) frame.clock = frame.counter;
    header.clock.reset();
    reading.tracks.seconds_per_unit.reset();
  }
  const auto tie = [&] {
    return std::ranges::adjacent_find(frames, std::greater_equal{}, &Stamp::clock);
  };
  const bool is_filmed =
      header.counter ? bool(header.clock) : reading.clock == Reading::Clock::number;
  if (is_filmed && (frames.size() >= min_frames_for_a_rate || tie() != frames.end()))
    undo_rounding(frames, header.counter.has_value());
  if (!do_agree || tie() != frames.end()) {
    return Error{reading.tracks.name + ": two columns disagree on the order of the frames" +
                 header.one_of("time", {header.counter.value_or(0), *header.clock})};
  }
  for (auto& [counter, clock] : reading.stamps)
    clock = std::ranges::lower_bound(frames, counter, {}, &Stamp::counter)->clock;
  for (Row& row : reading.tracks.rows)
    row.time = reading.stamps[static_cast<std::size_t>(row.time)].clock;
  for (const Stamp& frame : frames) reading.tracks.times.push_back(frame.clock);
  reading.stamps = std::vector<Stamp>();
  return Done{};
}

Result<> make_frames(Reading& reading) {
  const Header& header = reading.header;
  Tracks& tracks = reading.tracks;
  // In one of our own files in which no boid comes twice, a column of times does not make frames.
  std::unordered_set<std::uint32_t> seen;
  if (header.is_a_flock() && header.id && tracks.times.size() > 1 &&
      std::ranges::all_of(tracks.rows, [&](auto& row) { return seen.insert(row.id).second; })) {
    tracks.times = {0};
    for (Row& row : tracks.rows) row.time = 0;
    tracks.has_time = false;
  }
  TRY(sort_rows(reading));
  if (tracks.times.size() == 1) return Done{};
  resize_to_fill(reading.moments, tracks.rows.size());
  for (const Row& row : tracks.rows) reading.moments[row.index] = row.time;
  for (std::vector<std::uint32_t>* const links : {&reading.before, &reading.after}) {
    resize_to_fill(*links, tracks.rows.size());
    std::iota(links->begin(), links->end(), 0U);
  }
  if (!tracks.has_ids) return Done{};

  // Unlike the animals in a film, each collar keeps its own time and its own pace.
  const bool has_collars = header.x().is_degrees || reading.has_clock_times();
  std::unordered_map<std::uint32_t, const Row*> last;
  std::unordered_map<std::uint32_t, std::vector<double>> paces;
  Steps steps;
  for (const Row& row : tracks.rows) {
    const Row* const earlier = std::exchange(last[row.id], &row);
    if (earlier == nullptr || earlier->run != row.run) continue;
    if (reading.may_pass_midnight && earlier->index > row.index)
      return Error{tracks.place_of(row) + ": this may be another day; give the times their dates"};
    reading.before[row.index] = earlier->index;
    steps.add(row.time - earlier->time);
    if (has_collars) paces[row.id].push_back(row.time - earlier->time);
  }
  for (auto& [id, own] : paces) own = {median_of(own, std::greater{})};
  const double usual_step = steps.median();
  if (!header.counter && !header.run && !header.is_wide()) {
    const std::size_t moments = tracks.times.size();
    gather_close_fixes(reading, usual_step / 2);
    if (has_collars) gather_close_fixes(reading, usual_step);
    if (tracks.times.size() < moments) tracks.note("fixes that are close in time make one frame");
  }
  for (auto time = tracks.times.begin(); const Row& row : tracks.rows) {
    while (*time != row.time) ++time;
    std::uint32_t& earlier = reading.before[row.index];
    if (earlier == row.index) continue;
    // An animal that missed a frame is at a gap, unless it keeps its own usual pace.
    const double then = reading.moments[earlier], most = then >= time[-1] ? longest_step : 1.5;
    const double pace = has_collars ? paces[row.id][0] : usual_step;
    if (reading.moments[row.index] - then > most * pace) earlier = row.index;
    reading.after[earlier] = row.index;
  }
  return Done{};
}

}  // namespace boids::csv
