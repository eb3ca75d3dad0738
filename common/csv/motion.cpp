// Makes positions into lengths that can be compared, and works out velocities from them.
#include <numbers>

#include "common/csv/reading.hpp"

namespace boids::csv {
namespace {

/// Within this many metres of its middle, a flat map is right to a thousandth.
constexpr double max_flat_reach = 280'000;
constexpr double squash = 1 - 1 / 298.257223563;  ///< The polar radius, over the equator's.

/// Trackers write (0, 0) or (-1, -1) for an animal that is lost, but one may also pass there.
Result<> check_lost_marks(Reading& reading, double mark) {
  const std::vector<double>&x = reading.axis(0), &y = reading.axis(1);
  if (std::ranges::find(x, mark) == x.end()) return Done{};
  const auto is_marked = [&](std::uint32_t i) { return x[i] == mark && y[i] == mark; };
  std::vector<Row> marked;
  std::ranges::copy_if(reading.tracks.rows, std::back_inserter(marked), is_marked, &Row::index);
  std::vector<double> steps;
  double leap = 0;
  for (std::uint32_t i = 0; i < reading.before.size() && !marked.empty(); ++i) {
    const std::uint32_t from = reading.before[i];
    const double step = std::hypot(x[i] - x[from], y[i] - y[from]);
    if (is_marked(i) || is_marked(from)) leap = std::max(leap, step);
    if (!is_marked(i) && !is_marked(from) && step > 0) steps.push_back(step);
  }
  const bool is_shared = std::ranges::adjacent_find(marked, {}, &Row::time) != marked.end();
  const bool is_always = marked.size() > 2 && marked.size() == reading.tracks.times.size();
  if (!is_shared && !is_always && (steps.empty() || leap <= 10 * median_of(steps, std::greater{})))
    return Done{};
  return Error{
      reading.tracks.place_of(marked[0]) +
      fmt::format(": ({0}, {0}) may mark a lost animal; give --missing {0} or --missing none",
                  mark)};
}

void drop_flat_z(Reading& reading) {
  Tracks& tracks = reading.tracks;
  const std::vector<double>& z = reading.axis(2);
  const bool is_height = reading.header.is(Tool::on_foot) && !reading.options.columns.contains("z");
  for (std::size_t i = 0; i < z.size(); ++i) {
    if (z[i] != z[is_height ? reading.before[i] : 0]) return;
  }
  std::erase_if(tracks.columns, [](const auto& column) { return column.first.ends_with('z'); });
  tracks.note("its z never changes, so the tracks are flat");
}

/// Metres from the Earth's centre, on the WGS 84 ellipsoid, for angles in radians.
Triple from_centre(double lon, double lat, double height) {
  const double radius = 6'378'137 / std::hypot(std::cos(lat), squash * std::sin(lat));
  const double out = (radius + height) * std::cos(lat);
  return {out * std::cos(lon), out * std::sin(lon),
          (radius * squash * squash + height) * std::sin(lat)};
}

/// Gives metres east, north and up from the middle of the tracks.
Result<> project_degrees(Reading& reading) {
  constexpr double radian = std::numbers::pi / 180;
  Tracks& tracks = reading.tracks;
  std::vector<double>&x = reading.axis(0), &y = reading.axis(1);
  std::vector<double> z = tracks.has_depth() ? reading.axis(2) : std::vector<double>(x.size());
  Triple sum{};
  for (const Row& row : tracks.rows) {
    if (std::abs(x[row.index]) > 360 || std::abs(y[row.index]) > 90)
      return Error{tracks.place_of(row) + ": this is no longitude and latitude in degrees"};
    const Triple at = from_centre(x[row.index] * radian, y[row.index] * radian, 0);
    std::ranges::transform(sum, at, sum.begin(), std::plus{});
  }
  const double lon = std::atan2(sum[1], sum[0]);
  const double lat = std::atan2(sum[2], std::hypot(sum[0], sum[1]) * squash * squash);
  const Triple middle = from_centre(0, lat, 0);
  bool is_curved = false;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto [out, east, up] = from_centre(x[i] * radian - lon, y[i] * radian, z[i]);
    x[i] = east;
    y[i] = (up - middle[2]) * std::cos(lat) - (out - middle[0]) * std::sin(lat);
    z[i] = (up - middle[2]) * std::sin(lat) + (out - middle[0]) * std::cos(lat);
    is_curved = is_curved || std::hypot(x[i], y[i], z[i]) > max_flat_reach;
  }
  if (is_curved || tracks.has_depth()) tracks.columns["z"] = std::move(z);
  // Given velocities point east and north of their own places, which the curve turns.
  if (is_curved) std::erase_if(tracks.columns, [](auto& column) { return column.first[0] == 'v'; });
  tracks.note(fmt::format("degrees became metres east and north of {:.6f}, {:.6f}{}", lon / radian,
                          lat / radian, is_curved ? ", with z for the curve of the Earth" : ""));
  return Done{};
}

/// The least and the most that a wrapped side is likely to be. A leap differs from the steps next
/// to it by that side, give or take what one step usually differs from the next.
std::pair<double, double> smooth_sides(Reading& reading, std::size_t axis, double extent) {
  const std::vector<double>& at = reading.axis(axis);
  std::vector<double> sides, changes{0};
  for (std::size_t i = 0; i < reading.before.size(); ++i) {
    if (reading.before[i] == i || reading.after[i] == i) continue;
    const double in = at[i] - at[reading.before[i]], out = at[reading.after[i]] - at[i];
    if (std::min(std::abs(in), std::abs(out)) > extent / 2) continue;
    const bool leaps = std::max(std::abs(in), std::abs(out)) > extent / 2;
    if (leaps || changes.size() < 100'000) (leaps ? sides : changes).push_back(std::abs(out - in));
  }
  const auto large = changes.begin() + std::ssize(changes) * 19 / 20;
  std::ranges::nth_element(changes, large);
  const double slack = *large + 1e-6 * extent;
  return {median_of(sides, std::greater{}) - slack, median_of(sides) + slack};
}

/// In a world that wraps every step is short, but for a few leaps. Its side is taken to be the
/// roundest number that holds all positions and makes those leaps smooth, or else short.
void find_wrapped_side(Reading& reading, std::size_t axis) {
  const std::vector<double>& at = reading.axis(axis);
  const auto [least, most] = std::ranges::minmax(at);
  const double extent = most - least;
  double longest = 0;
  std::vector<double> leaps;
  for (std::size_t i = 0; i < reading.before.size(); ++i) {
    const double way = std::abs(at[i] - at[reading.before[i]]);
    if (way > extent / 2) leaps.push_back(way);
    if (way <= extent / 2) longest = std::max(longest, way);
  }
  if (leaps.empty() || at.size() < 8 * leaps.size() || longest > extent / 5) return;
  const double shortest_leap = std::ranges::min(leaps);
  const double usual = shortest_leap + 1.01 * longest;
  const auto [low, high] = smooth_sides(reading, axis, extent);
  for (const auto& [above, up_to] : {std::pair(std::max(low, extent), std::min(high, usual)),
                                     {extent, usual},
                                     {extent, shortest_leap + 2 * longest}}) {
    for (int digits = 0; digits < 7; ++digits) {
      const double unit = std::pow(10, std::floor(std::log10(extent)) - digits);
      const double side = (std::floor(above / unit) + 1) * unit;
      if (!(side <= up_to)) continue;
      reading.tracks.box.least.at(axis) = least >= 0 && most <= side ? 0 : least;
      reading.tracks.box.most.at(axis) = reading.tracks.box.least.at(axis) + side;
      return reading.tracks.note(fmt::format(
          "{} wraps round after about {:g}, which is a guess from the leaps", "xyz"[axis], side));
    }
  }
}

/// A boid that was heading for its mirror image in some edges has rebounded from those. Of all the
/// ways, it took one that keeps its speed, or else the one that changes its velocity least.
Triple after_rebounds(const ImportOptions& options, Triple at, Triple was, Triple direct) {
  const Triple size{options.space->width, options.space->height, options.space->depth};
  const double speed = std::hypot(was[0], was[1], was[2]);
  const double rounding = 0x1p-21 * std::ranges::max(size);
  Triple best = direct;
  std::pair least(true, HUGE_VAL);
  const AxisSet wraps = options.space->wraps;
  const unsigned joined =
      (wraps.x ? 1U : 0) | (wraps.y ? 2U : 0) | (wraps.z || size[2] == 0 ? 4U : 0);
  for (unsigned edges = 0; edges < 8; ++edges) {
    if ((edges & joined) != 0) continue;
    Triple way = direct, velocity = direct;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if ((edges >> axis & 1U) == 0) continue;
      const double slack = std::array{options.overshoot.x, options.overshoot.y, 0.0F}[axis];
      way[axis] += 2 * ((at[axis] < size[axis] / 2 ? -slack : size[axis] + slack) - at[axis]);
      velocity[axis] = -way[axis];
    }
    const std::pair change(std::abs(std::hypot(way[0], way[1], way[2]) - speed) > rounding,
                           std::hypot(way[0] - was[0], way[1] - was[1], way[2] - was[2]));
    if (change < least) std::tie(least, best) = std::pair(change, velocity);
  }
  return best;
}

/// Works out velocities from the neighbours in time of a row. They are NaN if it has none.
struct Differences {
  Reading& reading;
  bool is_central;
  const Tracks& tracks = reading.tracks;
  const std::size_t axes = tracks.axes();
  const std::array<const std::vector<double>*, 3> positions{&reading.axis(0), &reading.axis(1),
                                                            &reading.axis(axes - 1)};
  const bool is_unwrapped = reading.header.is(Tool::dump) &&
                            (reading.header.x().part.ends_with('u') || reading.header.find("ix"));
  const bool rebounds = reading.options.space && reading.options.space->wraps != AxisSet(true) &&
                        tracks.is_timed_in_ticks;

  std::uint32_t end_of(std::uint32_t i) const {
    return is_central || reading.before[i] == i ? reading.after[i] : i;
  }

  /// As if it met no edge to rebound from.
  Triple direct(std::uint32_t i) const {
    const std::uint32_t from = reading.before[i], to = end_of(i);
    const double time = reading.moments[to] - reading.moments[from];
    Triple found{};
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const double side = is_unwrapped ? 0 : tracks.box.extent(axis);
      const auto way = [&](double it) {
        return side > 0 && std::abs(it) > side / 2 ? std::remainder(it, side) : it;
      };
      const std::vector<double>& at = *positions[axis];
      const double velocity = (way(at[i] - at[from]) + way(at[to] - at[i])) / time;
      found[axis] = std::abs(velocity) < 1e38 ? velocity : unknown;
    }
    return found;
  }

  /// `velocity_of` gives that of an earlier row.
  Triple at(std::uint32_t i, const auto& velocity_of) const {
    const std::uint32_t from = reading.before[i];
    if (!rebounds || end_of(i) != i || reading.moments[i] - reading.moments[from] != 1)
      return direct(i);
    Triple here{};
    for (std::size_t axis = 0; axis < axes; ++axis) here[axis] = (*positions[axis])[i];
    return after_rebounds(reading.options, here, velocity_of(from), direct(i));
  }
};

/// Each row's velocity, by axis.
std::array<std::vector<double>, 3> all_differences(Reading& reading) {
  const Differences differences{reading, reading.options.velocity == central};
  std::array<std::vector<double>, 3> found;
  for (std::vector<double>& values : std::span(found).first(differences.axes)) {
    resize_to_fill(values, reading.tracks.rows.size());
  }
  const auto found_for = [&](std::uint32_t i) {
    return Triple{found[0][i], found[1][i], found[2].empty() ? 0 : found[2][i]};
  };
  for (const Row& row : reading.tracks.rows) {
    const Triple velocity = differences.at(row.index, found_for);
    for (std::size_t axis = 0; axis < differences.axes; ++axis)
      found[axis][row.index] = velocity[axis];
  }
  return found;
}

/// Works out the velocities that are not known. A fix that came late goes back along its track to
/// the frame's time.
void follow_tracks(Reading& reading) {
  Tracks& tracks = reading.tracks;
  const auto is_late = [&](const Row& row) { return reading.moments[row.index] != row.time; };
  const auto is_known = [&](std::string_view column) {
    const std::vector<double>& given = tracks.columns[column];
    return !given.empty() && std::ranges::none_of(given, [](double it) { return std::isnan(it); });
  };
  if (std::ranges::all_of(std::span(velocity_columns).first(tracks.axes()), is_known) &&
      std::ranges::none_of(tracks.rows, is_late))
    return;
  // A velocity that is worked out must be in the unit of those that are given.
  const double unit = tracks.velocity_period.value_or(tracks.is_timed_in_ticks ? 1 : unknown);
  auto all = all_differences(reading);
  for (std::size_t axis = 0; axis < tracks.axes(); ++axis) {
    std::vector<double>&at = reading.axis(axis), &found = all.at(axis);
    std::vector<double>& given = tracks.columns[velocity_columns.at(axis)];
    for (const Row& row : tracks.rows) {
      const std::uint32_t i = row.index;
      if (!std::isnan(found[i])) at[i] -= found[i] * (reading.moments[i] - row.time);
      found[i] = given.empty() || std::isnan(given[i]) ? found[i] * unit : given[i];
    }
    given = std::move(found);
  }
}

/// Velocities that are per second beside a column of frames would give speeds in the wrong unit.
Result<> check_given_velocities(Reading& reading) {
  Tracks& tracks = reading.tracks;
  const Differences differences{reading, true};
  const auto direct = [&](std::uint32_t i) { return differences.direct(i); };
  const std::vector<double>&vx = tracks.columns["vx"], &vy = tracks.columns["vy"];
  std::vector<double> ratios;
  for (std::size_t i = 0; i < vx.size(); i += vx.size() / 100'000 + 1) {
    const Triple found = differences.at(static_cast<std::uint32_t>(i), direct);
    ratios.push_back(std::hypot(vx[i], vy[i]) / std::hypot(found[0], found[1]));
  }
  std::erase_if(ratios, [](double each) { return !std::isnormal(each); });
  const double ratio = median_of(std::move(ratios));
  if (ratio == 0 || (ratio > 0.5 && ratio < 2)) return Done{};
  tracks.velocity_period = ratio;
  if (reading.header.is(Tool::dump) || reading.options.columns.contains("vx")) return Done{};
  return Error{
      fmt::format("{}: its velocities are {:.3g} times what its positions and times give; give "
                  "--velocity backward to work them out, or --columns vx={} to keep them",
                  tracks.name, ratio, reading.header.animals[0].at("vx") + 1)};
}

}  // namespace

Result<> settle_positions(Reading& reading) {
  const Header& header = reading.header;
  Tracks& tracks = reading.tracks;
  if (tracks.rows.empty()) return Done{};
  const bool has_frames = tracks.times.size() > 1;
  const bool is_ours = header.find("tick") || (header.is_native && !has_frames);
  if (reading.options.missing.empty() && !is_ours && !header.is(Tool::simulated)) {
    for (const double mark : {-1.0, 0.0}) TRY(check_lost_marks(reading, mark));
  }
  if (tracks.has_depth() && has_frames && !reading.options.frame) drop_flat_z(reading);
  if (header.x().is_degrees) return project_degrees(reading);
  const std::optional<Space>& space = reading.options.space;
  if (space && space->wraps.any())
    tracks.box = {{}, {space->lap().x, space->lap().y, space->lap().z}};
  const std::optional<Triple>& laps = reading.options.laps;
  if (laps) tracks.box = {{}, *laps};
  if (space || laps || !has_frames || !header.is(Tool::may_wrap) || reading.has_clock_times())
    return Done{};
  for (std::size_t axis = 0; axis < tracks.axes(); ++axis) find_wrapped_side(reading, axis);
  return Done{};
}

Result<> settle_velocities(Reading& reading) {
  Tracks& tracks = reading.tracks;
  const bool are_given = tracks.columns.contains("vx");
  if (are_given && reading.header.find("tick")) tracks.velocity_period.reset();
  if (are_given && tracks.velocity_period && tracks.times.size() > 1)
    TRY(check_given_velocities(reading));
  if (tracks.times.size() > 1) follow_tracks(reading);
  for (std::size_t axis = 0; axis < tracks.axes(); ++axis) {
    tracks.columns[velocity_columns.at(axis)].resize(tracks.rows.size(), unknown);
    const double least = tracks.box.least.at(axis), side = tracks.box.extent(axis);
    if (side <= 0 || reading.options.space) continue;
    for (double& at : reading.axis(axis)) {
      const double laps = (at - least) / side;
      if (!(laps >= 0 && laps < 1)) at -= side * std::floor(laps);
    }
  }
  if (are_given || tracks.times.size() == 1) return Done{};
  tracks.note(reading.before != reading.after
                  ? "its velocities are worked out from frame to frame"
                  : "it has no velocities, since no id is in two frames in a row");
  return Done{};
}

}  // namespace boids::csv
