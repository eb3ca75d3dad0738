#include "server/sim/world/world.hpp"

#include "common/core/clock.hpp"
#include "server/sim/parameters/parameters.hpp"

namespace boids::sim {
namespace {

/// The fields of the parameters that a row of `thing_kinds` names. Null where it names none.
struct KindFields {
  std::uint32_t Settings::* count;
  float Settings::* radius;
  float Settings::* strength;
};

template <class Value>
Value Settings::* field_named(std::string_view key) {
  return key.empty() ? nullptr : std::get<Value Settings::*>(parameter_named(key).field);
}

const KindFields& fields_of(ThingKind kind) {
  static const std::vector<KindFields> all = [] {
    std::vector<KindFields> fields;
    fields.reserve(thing_kinds.size());
    for (const ThingKindInfo& each : thing_kinds) {
      require(&kind_info(each.kind) == &each, "thing_kinds is in the order of ThingKind");
      fields.push_back({field_named<std::uint32_t>(each.count_parameter),
                        field_named<float>(each.radius ? each.radius->parameter : ""),
                        field_named<float>(each.strength ? each.strength->parameter : "")});
    }
    return fields;
  }();
  return all[static_cast<std::size_t>(kind)];
}

}  // namespace

std::uint32_t Settings::* count_field(ThingKind kind) { return fields_of(kind).count; }

Thing with_defaults(Thing thing, const Settings& settings) {
  const ThingKindInfo& kind = kind_info(thing.kind);
  const KindFields& fields = fields_of(thing.kind);
  if (!kind.is_upright())
    thing.at = settings.space().point_at(settings.space().position_of(thing.at));
  if (kind.radius && !thing.radius && (kind.two_ended || !thing.outline))
    thing.radius = kind.radius->factor * settings.*fields.radius;
  if (kind.strength && !thing.strength)
    thing.strength = kind.strength->factor * settings.*fields.strength;
  return thing;
}

bool is_on_field(const World& world, const Player& player) {
  const std::uint64_t grace = std::uint64_t{ticks_per_second} * (world.game.is_in_round() ? 30 : 3);
  return !player.away_since || world.tick < *player.away_since + grace;
}

std::uint32_t players_on_field(const World& world) {
  if (!world.settings().has_game()) return 0;
  return static_cast<std::uint32_t>(std::ranges::count_if(
      world.game.players, [&](const Player& each) { return is_on_field(world, each); }));
}

std::vector<const Player*> creatures_in(const World& world) {
  std::vector<const Player*> players;
  for (const Player& player : world.game.players) {
    if (world.settings().creature() != Creature::none && is_on_field(world, player))
      players.push_back(&player);
  }
  return players;
}

std::vector<Point> hunters_in(const World& world) {
  std::vector<Point> places;
  if (world.predators.empty() && world.game.players.empty()) return places;
  const Space space = world.settings().space();
  places.reserve(world.predators.size());
  for (const Predator& predator : world.predators) places.push_back(space.point_at(predator.at));
  if (const Creature kind = world.settings().creature();
      kind != Creature::hawk && kind != Creature::dog)
    return places;
  for (const Player& player : world.game.players) {
    if (is_on_field(world, player)) places.push_back(space.point_at(player.at));
  }
  return places;
}

}  // namespace boids::sim
