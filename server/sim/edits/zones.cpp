#include "server/sim/edits/zones.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "common/core/text.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/parameters/assignments.hpp"
#include "server/sim/parameters/formulas.hpp"

namespace boids::sim {
namespace {

constexpr std::size_t max_zone_name = 24;

bool can_name_a_zone(const std::string& name) {
  return is_word(name) && character_count(name) <= max_zone_name;
}

bool is_in_range(Vec2 point) {
  return std::abs(point.x) <= 2 * max_world_size && std::abs(point.y) <= 2 * max_world_size;
}

bool has_zone(const Settings& settings, const std::string& name) {
  return std::ranges::count(settings.zones, name, &ZoneSettings::name) > 0;
}

bool is_on_one_line(const Path& path) {
  const auto other = std::ranges::find_if(path, [&](Vec2 corner) { return corner != path[0]; });
  return other == path.end() || std::ranges::all_of(path, [&](Vec2 corner) {
           return cross(*other - path[0], corner - path[0]) == 0;
         });
}

Result<> check_corners(const Thing& thing) {
  const Outline& outline = *thing.outline;
  const bool is_zone = thing.kind == ThingKind::zone;
  const char* const field = is_zone ? "points" : "via";
  if (!is_zone && !kind_info(thing.kind).two_ended)
    return Error{"only a zone or a wall has corners", field};
  if (corners_of(outline) > max_corners) {
    return Error{"a " + std::string(kind_info(thing.kind).name) + " has at most " +
                     counted(max_corners, "corner") + ", not " +
                     std::to_string(corners_of(outline)),
                 field, Error::Code::limit};
  }
  for (const Path& path : outline) {
    if (!std::ranges::all_of(path, is_in_range))
      return Error{"a corner's x and y must be numbers from " + number_text(-2 * max_world_size) +
                       " to " + number_text(2 * max_world_size),
                   field};
    if (is_zone && path.size() < 3)
      return Error{"an outline needs at least 3 corners, not " + std::to_string(path.size()),
                   field};
  }
  if (is_zone && std::ranges::all_of(outline, is_on_one_line))
    return Error{"the corners are all on one line, so the zone would have no inside", field};
  if (is_zone && thing.radius)
    return Error{"a zone with an outline has no radius; its box gives its size", "radius"};
  return Done{};
}

}  // namespace

void set_outline(Thing& zone, Outline outline) {
  if (corners_of(outline) > 0) zone.at = bounds_of(outline).middle();
  zone.outline = SharedOutline(std::move(outline));
  zone.scattered = false;
}

Result<> set_outline(Thing& zone, const Drawing& drawing, const Space& space) {
  const Rect room = drawing.box.value_or(Rect{space.size().xy() * 0.1F, space.size().xy() * 0.9F});
  TRY(check_box(room));
  const auto& [outline, frame] = drawing.tracing;
  set_outline(zone, stretched(outline, frame, fitted(frame.size(), room)));
  return Done{};
}

Result<> check_box(const Rect& box) {
  if (is_in_range(box.min) && is_in_range(box.max) && !box.empty()) return Done{};
  return Error{
      "a box is a left, a top, a width and a height, of which the last two are above 0; it must "
      "lie within " +
          number_text(2 * max_world_size) + " of the world's corner",
      "box"};
}

Result<> check_shape(const Thing& thing) {
  if (thing.outline) TRY(check_corners(thing));
  if (thing.kind != ThingKind::zone) {
    if (thing.name.empty() && thing.species.empty() && thing.does == Does::count && !thing.rate &&
        thing.team == 0)
      return Done{};
    return Error{"only a zone has a name, does, species, team or rate", "kind"};
  }
  if (!can_name_a_zone(thing.name)) {
    return Error{in_quotes(thing.name) + " cannot name a zone; use up to " +
                     std::to_string(max_zone_name) +
                     " letters, digits, _ and -, starting with a letter",
                 "name"};
  }
  if (thing.name == "all")
    return Error{"'all' cannot name a zone, since it stands for every one", "name"};
  if (thing.team > max_teams)
    return Error{"a zone's team is from 1 to " + std::to_string(max_teams) +
                     ", or 0 for none, not " + std::to_string(thing.team),
                 "team"};
  if (thing.scattered)
    return Error{"a zone needs a shape: at and radius, points, a text or a picture", "at"};
  if (thing.strength)
    TRY(parameter_named("zone.strength").check(widened(*thing.strength), "strength"));
  if (thing.rate) TRY(parameter_named("zone.rate").check(widened(*thing.rate), "rate"));
  return Done{};
}

Result<> check_together(const Scenario& scenario) {
  std::size_t corners = 0;
  std::set<std::string> names;
  for (const Thing& thing : scenario.things) {
    if (thing.outline) corners += corners_of(*thing.outline);
    if (thing.kind != ThingKind::zone) continue;
    if (!names.insert(case_folded(thing.name)).second)
      return Error{"there is already a zone " + thing.name, "name"};
    if (!thing.species.empty()) TRY(find_species(scenario.settings, thing.species));
  }
  if (corners <= max_corners_in_a_world) return Done{};
  return Error::over_limit("that would make " + counted(corners, "corner") +
                           ", but a world's zones and walls have at most " +
                           std::to_string(max_corners_in_a_world) + " together");
}

Result<> check_together(const World& world, std::vector<Thing> things) {
  Scenario after{.settings = world.settings(), .things = std::move(things)};
  TRY(check_together(after));
  list_zones(after);
  if (std::ranges::all_of(world.settings().zones, [&](const ZoneSettings& each) {
        return has_zone(after.settings, each.name);
      }))
    return Done{};
  TRY(check_names(after.settings));
  return check_cued_formulas(world, after.settings);
}

std::string free_zone_name(const Settings& settings) {
  for (int number = 1;; ++number) {
    std::string name = "zone" + std::to_string(number);
    if (std::ranges::none_of(settings.zones, [&](const ZoneSettings& each) {
          return case_folded(each.name) == name;
        }))
      return name;
  }
}

void list_zones(Scenario& scenario) {
  static const ZoneSettings defaults{
      "", static_cast<float>(std::get<double>(parameter_named("zone.strength").default_value)),
      static_cast<float>(std::get<double>(parameter_named("zone.rate").default_value))};
  std::vector<ZoneSettings> zones;
  for (Thing& thing : scenario.things) {
    if (thing.kind != ThingKind::zone) continue;
    const ZoneSettings& old =
        has_zone(scenario.settings, thing.name) ? scenario.settings.zone(thing.name) : defaults;
    zones.push_back({thing.name, std::exchange(thing.strength, {}).value_or(old.strength),
                     std::exchange(thing.rate, {}).value_or(old.rate)});
  }
  scenario.settings.zones = std::move(zones);
}

Change follow_zones(World& world) {
  Settings settings = world.settings();
  list_zones(world.scenario);
  std::swap(settings, world.scenario.settings);
  Change change;
  for (const ZoneSettings& old : world.settings().zones) {
    if (has_zone(settings, old.name)) continue;
    change += forget_keys(world, "zone." + old.name + ".");
    change.entered.insert(world.entered.extract(old.name));
    world.memo->forget(old.name);
  }
  change += adopt(world, std::move(settings));
  return change;
}

}  // namespace boids::sim
