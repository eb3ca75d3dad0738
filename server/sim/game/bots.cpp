// How bots play. They see what a person would, and choose about as often.
#include <algorithm>
#include <limits>

#include "common/core/clock.hpp"
#include "server/sim/game/game.hpp"
#include "server/sim/phases/prey.hpp"
#include "server/sim/terrain/region.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

constexpr std::uint64_t ticks_between_choices = 12;
/// A bot that has chosen at random keeps to that for this long.
constexpr std::uint64_t ticks_of_a_whim = 36;
constexpr std::uint64_t ticks_of_a_plan = 480;
constexpr float strays_in_mind = 12;
/// Of each species, a bot looks at about this many.
constexpr std::size_t boids_in_a_glance = 600;
constexpr float unbounded = std::numeric_limits<float>::infinity();

struct Sighting {
  std::uint32_t id = 0;
  Vec3 at;
  Vec3 velocity;
  std::uint32_t leader = 0;
  const Species* species = nullptr;
};

/// The same boids for a while, chosen by id, so that their order in memory does not matter.
std::vector<Sighting> glance(const World& world) {
  std::vector<Sighting> seen;
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    const Flock& boids = world.flocks[species];
    const std::uint64_t last = (std::uint64_t{boids_in_a_glance} << 32U) / (boids.size() + 1);
    for (std::size_t i = 0; i < boids.size(); ++i) {
      if (mix32(boids.id[i]) > last) continue;
      seen.push_back({boids.id[i], boids.position(i), boids.velocity(i),
                      boids.leader.empty() ? 0 : boids.leader[i],
                      &world.settings().species[species]});
    }
  }
  std::ranges::sort(seen, {}, &Sighting::id);
  return seen;
}

/// A bot's own random numbers, which hold for so many ticks.
Random luck_of(const World& world, const Player& bot, std::uint64_t ticks) {
  return Random(world, Purpose::game, (world.tick - world.game.round_began) / ticks)
      .fork(ticks)
      .fork(bot.number);
}

/// The one whose cost is least, unless that is unbounded.
template <class Cost>
const Sighting* cheapest(std::span<const Sighting> sightings, Cost cost_of) {
  const Sighting* best = nullptr;
  float least = unbounded;
  for (const Sighting& each : sightings) {
    if (const float cost = cost_of(each); cost < least) {
      least = cost;
      best = &each;
    }
  }
  return best;
}

/// What a bot knows when it chooses.
struct Bot {
  const World& world;
  const Player& self;
  std::span<const Sighting> sightings;
  Space space = world.settings().space();

  Vec3 way_to(Vec3 place) const { return space.offset(self.at, place); }

  /// The nearest of those that count toward its score. Null if its score goes by no zone.
  std::shared_ptr<const Region> zone() const {
    const Settings& settings = world.settings();
    if (settings.game_score != Scoring::in_zone && settings.game_score != Scoring::kept_out)
      return nullptr;
    const std::vector<const Thing*> zones =
        zones_of_team(world, self.team, world.game.teams.size());
    if (zones.empty()) return nullptr;
    return region_of(world, *std::ranges::min(zones, {}, [&](const Thing* each) {
                       return length(way_to(each->at.xy()).xy());
                     }));
  }

  /// Toward where something will be by the time that the bot gets there.
  Vec3 intercept(Vec3 offset, Vec3 velocity) const {
    const float ticks = length(offset) / std::max(world.settings().game_speed, 1e-3F);
    return unit(offset + velocity * std::min(ticks, 20.0F));
  }

  /// Drives the boids near one stray toward the zone, or away from it, from behind.
  Vec3 herd(const Region& zone, bool inward) const {
    const auto to_zone = [&](Vec3 from) {
      return space.offset(from, {zone.bounds().middle(), from.z});
    };
    // It has only a few in mind, so it goes for large groups, and not where its team-mates do.
    const Random fancy = luck_of(world, self, ticks_of_a_plan);
    const Sighting* const stray = cheapest(sightings, [&](const Sighting& boid) {
      if (fancy.fraction(boid.id) * static_cast<float>(sightings.size()) > strays_in_mind ||
          zone.contains(boid.at.xy()))
        return unbounded;
      // By the place behind it, or else the bot would turn to each one that it passes.
      const Vec3 behind =
          boid.at - unit(to_zone(boid.at)) * (inward ? 1.0F : -1.0F) * boid.species->flee_radius;
      return length(way_to(behind)) + (inward ? 0.2F : 1) * length(to_zone(boid.at));
    });
    if (stray == nullptr) return {};
    const float reach = stray->species->flee_radius;
    Vec3 sum;
    float count = 0;
    for (const Sighting& boid : sightings) {
      const Vec3 offset = space.offset(stray->at, boid.at);
      if (length(offset) > reach || zone.contains(boid.at.xy())) continue;
      sum += offset;
      ++count;
    }
    const Vec3 middle = stray->at + sum * (1 / count);
    const Vec3 onward = unit(to_zone(middle)) * (inward ? 1.0F : -1.0F);
    const Vec3 from_middle = -way_to(middle);
    // From the wrong side it goes round them.
    const bool is_behind = dot(unit(from_middle), onward) < -0.3F;
    const Vec3 side = side_of(onward) * (dot(side_of(onward), from_middle) < 0 ? -1.0F : 1.0F);
    const Vec3 post = is_behind ? onward * -0.6F : side * 1.3F - onward * 0.8F;
    return capped(way_to(middle + post * reach) * (2 / reach), 1);
  }

  /// Makes for free boids and for larger followings, and keeps clear of smaller ones, no faster
  /// than its own can keep up.
  Vec3 gather(const Region* zone) const {
    const Game& game = world.game;
    const Settings& settings = world.settings();
    std::vector<float> followings(game.players.size());
    for (const Sighting& boid : sightings) {
      if (const auto leader = game.find(boid.leader)) ++followings[*leader];
    }
    const float own = followings[*game.find(self.id)];
    Vec3 pull;
    float pace = settings.game_speed;
    const auto add = [&](Vec3 offset, float worth) {
      const float nearness = settings.game_reach / (length(offset) + 2 * settings.game_reach + 1);
      pull += unit(offset) * (worth * nearness * nearness);
    };
    for (const Sighting& boid : sightings) {
      const Vec3 offset = way_to(boid.at + boid.velocity * ticks_between_choices);
      if (boid.leader == 0) add(offset, 1);
      if (boid.leader == self.id && length(offset) > 0.6F * settings.leader_radius)
        pace = boid.species->max_speed;
    }
    for (std::size_t i = 0; i < followings.size(); ++i) {
      const Player& other = game.players[i];
      if (other.id == self.id || (self.team > 0 && other.team == self.team)) continue;
      add(way_to(other.at + other.velocity * ticks_between_choices), (followings[i] - own) / 2);
    }
    if (zone != nullptr &&
        2 * own * static_cast<float>(followings.size()) > static_cast<float>(sightings.size()))
      return capped(way_to({zone->bounds().middle(), self.at.z}) * 0.01F, 0.5F);
    // The pull to the middle keeps it out of the corners.
    const Vec3 inward = way_to(space.centre()) * (1 / std::max(space.width, space.height));
    return unit(unit(pull) + inward) * (pace / std::max({settings.game_speed, pace, 1e-3F}));
  }

  /// Something in the way of a boid that is nearing the zone: one of the first few, by `luck`.
  Thing piece_against(const Region& zone, ThingKind kind, const Random& luck) const {
    const Vec2 middle = zone.bounds().middle();
    const Sighting* const boid = cheapest(sightings, [&](const Sighting& each) {
      return length(space.offset(each.at, middle).xy()) * (1 + 2 * luck.fraction(each.id));
    });
    const Vec2 at = boid != nullptr ? boid->at.xy() : middle;
    const Vec2 inward = unit(space.offset(at, middle).xy());
    const Vec2 half = perpendicular(inward) * (world.settings().game_wall / 2);
    if (kind == ThingKind::lightbulb)
      return {kind, at - inward * (world.settings().lightbulb_radius / 2)};
    const Vec2 ahead = at + space.offset(at, middle).xy() * 0.2F;
    return kind == ThingKind::wall ? Thing{kind, ahead - half, ahead + half} : Thing{kind, ahead};
  }
};

bool is_skilled(const World& world, const Random& luck) {
  return luck.fork(1).fraction(0) < world.settings().game_skill;
}

}  // namespace

void steer_bots(Tick& tick) {
  const World& world = tick.world;
  const Creature creature = tick.settings.creature();
  if (creature == Creature::none ||
      (world.tick - world.game.round_began) % ticks_between_choices != 0)
    return;
  std::vector<Sighting> sightings;
  std::vector<Span> spans;
  for (Player& player : tick.world.game.players) {
    if (!player.is_bot()) continue;
    interruption_point();
    if (sightings.empty() && creature != Creature::hawk) sightings = glance(world);
    const Bot bot{world, player, sightings};
    const auto zone = bot.zone();
    const bool inward = tick.settings.game_score == Scoring::in_zone;
    if (const Random luck = luck_of(world, player, ticks_of_a_whim); !is_skilled(world, luck)) {
      player.wish = luck.heading(tick.space, 0);
    } else if (creature == Creature::leader) {
      player.wish = bot.gather(inward ? zone.get() : nullptr);
    } else if (creature == Creature::dog && zone) {
      player.wish = bot.herd(*zone, inward);
    } else if (const auto prey = nearest_prey(tick, player.at, unbounded, spans)) {
      player.wish = bot.intercept(
          prey->offset, tick.groups[prey->place.species].boids->velocity(prey->place.index));
    }
  }
}

Change place_bots_pieces(World& world) {
  const Settings& settings = world.settings();
  if (settings.game_pieces == 0) return {};
  constexpr std::array kinds{ThingKind::wall, ThingKind::predator, ThingKind::lightbulb};
  const std::uint64_t turn =
      std::max<std::uint64_t>(std::uint64_t{std::min(settings.game_piece_seconds, 9U)} *
                                  ticks_per_second / settings.game_pieces,
                              ticks_per_second);
  const std::uint64_t played = world.tick - world.game.phase_began;
  const Space space = settings.space();
  Change change;
  for (const Player& player : world.game.players) {
    // Each has its own moment in the turn.
    if (!player.is_bot() || (played + std::uint64_t{47} * player.number) % turn != 0) continue;
    const Random luck = luck_of(world, player, 1);
    const ThingKind kind = kinds.at((played / turn + player.number) % kinds.size());
    const std::vector<Sighting> sightings = glance(world);
    const Bot bot{world, player, sightings};
    const auto zone = bot.zone();
    Thing piece = zone && is_skilled(world, luck)
                      ? bot.piece_against(*zone, kind, luck)
                      : Thing{kind, luck.point_in(space, 0).xy(), luck.point_in(space, 1).xy()};
    piece.at = least(greatest(piece.at.xy(), {}), space.size()).xy();
    if (auto placed = place_piece(world, player.id, piece)) change += placed.take();
  }
  return change;
}

}  // namespace boids::sim
