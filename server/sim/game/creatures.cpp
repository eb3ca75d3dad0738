// How the players' creatures move, and what they do to the boids. Hawks and dogs scare as predators
// do, in flee().
#include <algorithm>

#include "server/sim/game/game.hpp"
#include "server/sim/phases/motion.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/phases/prey.hpp"

namespace boids::sim {
namespace {

/// A creature starts to slow this long before it would reach what it goes to.
constexpr float ticks_to_arrive = 10;

bool can_act(const World& world, const Player& player) {
  return !player.away_since && world.game.phase != Phase::countdown;
}

/// Of a length up to 1, which is the top speed.
Vec3 wish_of(const Tick& tick, const Player& player, std::vector<Span>& spans) {
  if (!can_act(tick.world, player)) return {};
  if (player.is_bot()) return player.wish;
  const std::vector<Control>& controls = tick.actions.controls;
  const auto own = std::ranges::lower_bound(controls, player.member, {}, &Control::member);
  if (own == controls.end() || own->member != player.member) return {};
  const float per_unit = 1 / std::max(ticks_to_arrive * tick.settings.game_speed, 1e-3F);
  const std::optional<Point>& given = own->steering ? own->steering : own->aim;
  if (!given) return {};
  const Vec3 wish = capped(own->steering ? Vec3{given->xy(), given->z.value_or(0)}
                                         : tick.space.offset_from(*given, player.at) * -per_unit,
                           1);
  if (!tick.space.has_depth()) return wish.xy();
  if (given->z) return wish;
  const auto prey = nearest_prey(tick, player.at, std::numeric_limits<float>::infinity(), spans);
  return capped({wish.xy(), prey ? std::clamp(prey->offset.z * per_unit, -1.0F, 1.0F) : 0}, 1);
}

/// So that it slides along an edge, and does not rebound from it.
Vec3 kept_inside(const Space& space, Vec3 at, Vec3 velocity) {
  const Vec3 inside = least(greatest(velocity, least(-at, {})), greatest(space.size() - at, {}));
  return {space.wraps.x ? velocity.x : inside.x, space.wraps.y ? velocity.y : inside.y,
          space.wraps.z ? velocity.z : inside.z};
}

}  // namespace

void move_creatures(Tick& tick) {
  const Settings& settings = tick.settings;
  if (settings.creature() == Creature::none) return;
  std::vector<Span> spans;
  for (Player& player : tick.world.game.players) {
    const Vec3 wanted = wish_of(tick, player, spans) * settings.game_speed;
    const Vec3 steered = player.velocity + capped(wanted - player.velocity, settings.game_force);
    Vec3 velocity = kept_inside(tick.space, player.at, capped(steered, settings.game_speed));
    if (length(velocity) <= 2 * resting_speed && length(wanted) <= 2 * resting_speed) velocity = {};
    if (velocity != Vec3{}) advance(tick, tick.obstacles, player.at, velocity);
    player.velocity = unit(velocity) != Vec3{} ? velocity : capped(player.velocity, resting_speed);
  }
}

void catch_by_hawks(Tick& tick) {
  World& world = tick.world;
  if (tick.settings.creature() != Creature::hawk) return;
  struct Strike {
    float distance;
    Player* hawk;
    BoidPlace prey;
  };
  std::vector<Strike> strikes;
  std::vector<Span> spans;
  for (Player& hawk : world.game.players) {
    if (!can_act(world, hawk) || world.tick < hawk.ready_at) continue;
    const auto prey = nearest_prey(tick, hawk.at, tick.settings.game_reach, spans);
    if (prey && !tick.obstacles.block(hawk.at.xy(), (hawk.at + prey->offset).xy()))
      strikes.push_back({length(prey->offset), &hawk, prey->place});
  }
  std::ranges::stable_sort(strikes, {}, &Strike::distance);
  for (const auto& [distance, hawk, prey] : strikes) {
    if (!tick.caught.insert(prey).second) continue;
    hawk->ready_at = world.tick + tick.settings.game_rest;
    if (world.game.phase != Phase::playing || tick.settings.game_score != Scoring::catches)
      continue;
    ++hawk->score;
    if (hawk->team > 0) ++world.game.teams[hawk->team - 1].score;
  }
}

void follow_creatures(Tick& tick) {
  const Settings& settings = tick.settings;
  if (settings.creature() != Creature::leader) return;
  const Game& game = tick.world.game;
  std::vector<Point> places;
  std::vector<std::uint32_t> ids;  // One for each place.
  for (const Player& player : game.players) {
    if (!can_act(tick.world, player)) continue;
    places.push_back(tick.space.point_at(player.at));
    ids.push_back(player.id);
  }
  for (Group& group : tick.groups) {
    Flock& boids = *group.boids;
    boids.leader.resize(boids.size());
    const auto from_own_leader = [&](std::size_t i) -> std::optional<Vec3> {
      const auto index = boids.leader[i] != 0 ? game.find(boids.leader[i]) : std::nullopt;
      if (!index || !is_on_field(tick.world, game.players[*index])) return std::nullopt;
      const Vec3 away = tick.space.offset(game.players[*index].at, boids.position(i));
      return length(away) <= settings.leader_radius ? std::optional(away) : std::nullopt;
    };
    tick.for_each_with_nearest(group, places, settings.game_reach, [&](std::size_t i, Vec3 away) {
      const std::uint32_t nearest = ids[group.nearest[i].index];
      if (nearest == boids.leader[i]) return;
      if (const auto own = from_own_leader(i); !own || dot(away, away) < dot(*own, *own))
        boids.leader[i] = nearest;
    });
    VectorColumn& push = group.pushes();
    tick.for_each_boid(group, [&](std::size_t i) {
      if (const auto away = from_own_leader(i)) {
        push.add(
            i, pull_of_leader(*away, boids.velocity(i), group.top_speed(i), settings.leader_pull));
      } else {
        boids.leader[i] = 0;
      }
    });
  }
}

}  // namespace boids::sim
