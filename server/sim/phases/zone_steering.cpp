// Zones that gather, lead and burst. They bend the velocity that the model has chosen, and so work
// alike in every model and at every scale. docs/zones.md says what users see.

#include <atomic>

#include "common/core/wide_loops.hpp"
#include "server/sim/phases/motion.hpp"
#include "server/sim/phases/phases.hpp"
#include "server/sim/terrain/ways.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

/// A zone that acts on one species in this tick.
struct Goal {
  const Thing* zone;
  float strength;
  std::shared_ptr<const Region> region;
  std::shared_ptr<const Spots> spots;
  std::shared_ptr<const Ways> ways;  ///< Null if every way is straight.
};

std::vector<Goal> goals_of(const Tick& tick, std::size_t species, Does does) {
  std::vector<Goal> goals;
  const World& world = tick.world;
  for (const Thing& zone : world.scenario.things) {
    if (zone.does != does || !zone.acts_on(tick.settings.species[species])) continue;
    const float strength = tick.settings.zone(zone.name).strength;
    if (strength <= 0) continue;
    const bool needs_ways = does == Does::lead || tick.groups[species].obstacles->has_solids();
    goals.push_back({&zone, strength, region_of(world, zone), derived<Spots>(world, zone, species),
                     needs_ways ? derived<Ways>(world, zone, species) : nullptr});
  }
  return goals;
}

/// Once, until the obstacles change.
void warn_of_lost_boids(Tick& tick, Group& group, const Goal& goal) {
  const std::string& name = goal.zone->name;
  std::erase_if(group.warned_of, [](const auto& each) { return each.expired(); });
  if (!group.warned_of.insert(goal.ways).second) return;
  tick.warnings.push_back(
      {"zone." + name + ".strength",
       "some boids have no way to the zone " + name +
           ", so they fly as usual; a gap must be wider than twice boid.radius"});
}

/// At a strength of 1, a boid in a hurry crosses the world in this many ticks.
float hurried_speed(const Space& space, float strength) {
  constexpr float ticks_to_cross = 150;
  return std::min(length(space.size()) / ticks_to_cross * strength, speed_limit);
}

Vec3 blended(Vec3 from, Vec3 to, float share) { return from + (to - from) * std::min(share, 1.0F); }

/// A boid that is inside, and would leave, turns toward its spot instead, or else back.
Vec3 kept_inside(const Region& region, Vec3 at, Vec3 velocity, Vec3 to_spot) {
  if (region.contains((at + velocity).xy())) return velocity;
  for (const Vec3 way : {unit(velocity) + unit(to_spot) * 1.5F, -velocity}) {
    const Vec3 turned = unit(way) * length(velocity);
    if (region.contains((at + turned).xy())) return turned;
  }
  return unit(to_spot) * length(velocity);
}

/// Each boid has a spot in the zone. It hurries there, and then roams round it on a leash. None if
/// it has no way there.
std::optional<Vec3> gathered(const Tick& tick, const Group& group, std::size_t i, const Goal& goal,
                             float height) {
  const Flock& boids = *group.boids;
  const Vec3 at = boids.position(i);
  const float thickness = goal.spots->thickness();
  const Vec3 spot{goal.spots->of(boids.id[i]),
                  tick.space.centre().z + height * std::min(thickness, tick.space.depth / 5)};
  const Vec3 to_spot = tick.space.offset(at, spot);
  const float distance = length(to_spot);
  const Vec3 own_way = unit(boids.velocity(i)) + unit(group.next.at(i)) * 0.3F;
  const float top_speed = group.top_speed(i);
  const float cruise = std::min(top_speed, thickness / 25);
  // Just long enough to turn on. On a longer one, the rules would bunch the boids up.
  const float slack = distance / std::max(10 * cruise, goal.spots->spacing());

  const bool is_inside = goal.region->contains(at.xy());
  const bool is_home = is_inside && slack < 2;
  const bool is_blocked =
      !is_home && goal.ways && group.obstacles->block(at.xy(), (at + to_spot).xy());
  if (is_home || (is_inside && is_blocked)) {
    const float pull = is_home ? 0.2F * slack * slack : 0;
    return kept_inside(*goal.region, at, unit(own_way + unit(to_spot) * pull) * cruise, to_spot);
  }
  const Vec3 way = is_blocked ? Vec3{goal.ways->heading_from(at.xy())} : unit(to_spot);
  if (way == Vec3{}) return std::nullopt;
  const Vec3 heading = unit(own_way + way * 0.45F);
  const float wanted = std::max(
      cruise,
      std::min(distance / 10, std::max(top_speed, hurried_speed(tick.space, goal.strength))));
  // It turns first, and then speeds up.
  const float aim = std::max(dot(heading, way), 0.0F);
  const float turning = std::min(wanted, top_speed);
  return heading *
         (turning + (wanted - turning) * (aim * aim) * (aim * aim) * (is_blocked ? 0.25F : 1));
}

void gather_in(Tick& tick, Group& group, std::vector<Goal> goals) {
  std::erase_if(goals, [](const Goal& goal) { return goal.spots->empty(); });
  if (goals.empty()) return;
  // Zones share the flock by their areas, so that all are equally full.
  std::vector<float> shares;
  shares.reserve(goals.size());
  for (float sum = 0; const Goal& goal : goals)
    shares.push_back(sum += goal.spots->area() * std::min(goal.strength, 1.0F));

  // Fear is stronger, so a predator tears a hole in a word.
  std::vector<std::uint8_t> is_afraid(group.boids->size());
  if (const auto threats = threats_in(tick.world, tick.actions.cursors);
      group.species->flees() && !threats.empty())
    tick.for_each_with_nearest(group, threats, group.species->flee_radius / 2,
                               [&](std::size_t i, Vec3) { is_afraid[i] = 1; });

  std::vector<std::atomic<bool>> has_lost(goals.size());
  const Random heights(tick.world, Purpose::zone, 0);
  tick.for_each_boid(group, [&](std::size_t i) {
    if (is_afraid[i] != 0) return;
    interruption_point();
    const std::uint32_t id = group.boids->id[i];
    // As even over a run of ids as the choice of a spot, and unrelated to it.
    const float lot = static_cast<float>(id * 0xC13FA9A9U) * 0x1p-32F * shares.back();
    const auto which = static_cast<std::size_t>(
        std::lower_bound(shares.begin(), shares.end() - 1, lot) - shares.begin());
    const Goal& goal = goals[which];
    if (const auto velocity = gathered(tick, group, i, goal, heights.centred(id, 1))) {
      group.next.set(i, blended(group.next.at(i), *velocity, goal.strength));
    } else if (goal.ways) {
      has_lost[which].store(true, std::memory_order_relaxed);
    }
  });
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (has_lost[i]) warn_of_lost_boids(tick, group, goals[i]);
  }
}

/// For a block of boids: the way that each should go, and the share by which it gives in.
struct Leads {
  LaneVectors heading;
  Lanes share;
  Lanes top_speed;
};

template <bool Deep>
BOIDS_WIDE_LOOPS void follow(const Leads& leads, SpeedRange speeds, std::size_t count,
                             LaneVectors& __restrict velocity) {
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 old{velocity.x[i], velocity.y[i]};
    const Vec2 level =
        old +
        (Vec2{leads.heading.x[i], leads.heading.y[i]} * leads.top_speed[i] - old) * leads.share[i];
    const float speed =
        std::sqrt(dot(level, level) + (Deep ? velocity.z[i] * velocity.z[i] : 0) + 1e-30F);
    const float scale = leads.share[i] > 0 ? speeds.clamped(speed, leads.top_speed[i]) / speed : 1;
    velocity.x[i] = level.x * scale;
    velocity.y[i] = level.y * scale;
    if constexpr (Deep) velocity.z[i] *= scale;
  }
}

/// Each boid makes for the nearest goal. Returns whether any has no way to one.
bool lead_to(const Tick& tick, Group& group, std::span<const Goal> goals) {
  constexpr float share_per_tick = 0.25F;
  const Flock& boids = *group.boids;
  group.is_led.assign(boids.size(), 1);
  std::atomic<bool> has_lost = false;
  const auto lead = [&](Span span) {
    Leads leads;
    leads.top_speed.fill(group.species->max_speed);
    if (!group.top_speeds.empty()) leads.top_speed.load(group.top_speeds, span);
    for (std::uint32_t i = span.begin; i < span.end; ++i) {
      const Vec2 at{boids.x[i], boids.y[i]};
      const Goal* goal = goals.data();
      for (const Goal& other : goals.subspan(1)) {
        if (other.ways->from(at).distance < goal->ways->from(at).distance) goal = &other;
      }
      const Vec2 heading = goal->ways->heading_from(at);
      const std::uint32_t lane = i - span.begin;
      leads.heading.x[lane] = heading.x;
      leads.heading.y[lane] = heading.y;
      leads.share[lane] = std::min(share_per_tick * goal->strength, 1.0F);
      if (dot(heading, heading) > 0) continue;
      leads.share[lane] = 0;
      if (!goal->region->contains(at)) {
        group.is_led[i] = 0;
        if (goal->ways->from(at).distance == Ways::unreachable)
          has_lost.store(true, std::memory_order_relaxed);
      } else if (!goal->spots->empty()) {
        const Vec3 next = group.next.at(i);
        group.next.set(
            i,
            blended(next, kept_inside(*goal->region, at, next, goal->spots->of(boids.id[i]) - at),
                    goal->strength));
      }
    }
    LaneVectors velocity;
    group.next.load(span, velocity);
    (boids.has_depth() ? follow<true> : follow<false>)(leads, SpeedRange(*group.species),
                                                       span.size(), velocity);
    group.next.store(span, velocity);
  };
  tick.for_each_range(group,
                      [&](std::size_t begin, std::size_t end) { for_each_span(begin, end, lead); });
  return has_lost;
}

/// The boids in and near the box round the zone fly apart, each as far as its lot says.
void burst(const Tick& tick, Group& group, const Rect& box, float strength) {
  const Random random(tick.world, Purpose::zone, 1);
  const Flock& boids = *group.boids;
  const float hurry = hurried_speed(tick.space, strength);
  const float furthest = std::max(box.size().x, box.size().y) / 4;
  tick.for_each_boid(group, [&](std::size_t i) {
    const Vec2 at{boids.x[i], boids.y[i]};
    const float lot = random.fork(0).fraction(boids.id[i]);
    if (!box.contains(at, furthest * lot)) return;
    const Vec2 out = at - box.middle();
    const Vec3 way = Vec3{unit(Vec2{out.x / box.size().x, out.y / box.size().y})} +
                     random.heading(tick.space, boids.id[i]) * 0.7F;
    group.next.set(i, blended(group.next.at(i),
                              unit(way) * std::max(group.top_speed(i), hurry * lot), strength));
  });
}

}  // namespace

void steer_by_zones(Tick& tick) {
  if (tick.settings.zones.empty()) return;
  for (std::size_t species = 0; species < tick.groups.size(); ++species) {
    Group& group = tick.groups[species];
    const std::vector<Goal> goals = goals_of(tick, species, Does::lead);
    if (!goals.empty() && lead_to(tick, group, goals)) warn_of_lost_boids(tick, group, goals[0]);
    gather_in(tick, group, goals_of(tick, species, Does::gather));
    for (const Thing& zone : tick.world.scenario.things) {
      if ((zone.does != Does::gather && zone.does != Does::lead) || !zone.acts_on(*group.species))
        continue;
      if (const float strength = tick.settings.zone(zone.name).strength; strength < 0)
        burst(tick, group, region_of(tick.world, zone)->bounds(), -strength);
    }
  }
}

}  // namespace boids::sim
