// What agents see, each in its own frame. Senses::features() names the values, in this order.
#include <algorithm>
#include <bit>
#include <cmath>

#include "server/sim/agents/observer.hpp"
#include "server/sim/game/game.hpp"
#include "server/sim/kernel/neighbour_lists.hpp"

namespace boids::sim {
namespace {

using Mover = Observer::Mover;

/// Writes one agent's row.
template <bool Deep>
class Eye {
 public:
  Eye(const Senses& senses, const Perception& out, std::size_t agent, const Mover& self)
      : senses_(senses),
        self_(self),
        next_(&out.values[agent * senses.values()]),
        per_length_(1 / senses.sight),
        per_speed_(1 / senses.top_speed) {
    if (unit(self.velocity) != Vec3{}) ahead_ = unit(self.velocity);
    const Vec3 level{-ahead_.y, ahead_.x, 0};
    right_ = !Deep ? level : unit(level) != Vec3{} ? unit(level) : Vec3{0, 1, 0};
    up_ = cross(ahead_, right_);
    float* frame = &out.frames[agent * axes * axes];
    frame = write(write(frame, ahead_ * senses.force), right_ * senses.force);
    if constexpr (Deep) write(frame, up_ * senses.force);
  }

  void see_itself(const Space& space, Vec3 goal) {
    *next_++ = length(self_.velocity) * per_speed_;
    next_ = write(next_, ahead_);
    add(space.offset(self_.at, goal), 2 / std::max({space.width, space.height, space.depth}));
  }
  void see_value(float value) { *next_++ = value; }

  /// `is_kin(index)` is of a boid of the flock.
  void see_boids(std::span<const Neighbour> nearest, const Flock& flock, const auto& is_kin) {
    Eye eye = *this;  // A copy stays in registers, since no store can reach it.
    const auto [vx, vy, vz] = std::array{flock.vx.data(), flock.vy.data(), flock.vz.data()};
    for (const auto& [squared, i, offset] : nearest)
      eye.see(is_kin(i), offset, {vx[i], vy[i], Deep ? vz[i] : 0});
    next_ = eye.next_;
    see_nobody(senses_.nearest - nearest.size());
  }

  void see_others(const Space& space, std::span<const Mover> movers) {
    struct Seen {
      float squared;
      const Mover* mover;
    };
    std::array<Seen, max_nearest + 1> seen;
    std::size_t count = 0;
    for (const Mover& each : movers) {
      const Vec3 offset = space.offset(self_.at, each.at);
      const float squared = dot(offset, offset);
      if (squared >= senses_.sight * senses_.sight || is_self(each)) continue;
      std::size_t place = count;
      for (; place > 0 && seen[place - 1].squared > squared; --place) seen[place] = seen[place - 1];
      seen[place] = {squared, &each};
      count = std::min<std::size_t>(count + 1, senses_.others);
    }
    for (const Seen& each : std::span(seen).first(count))
      see(is_teammate(*each.mover), space.offset(self_.at, each.mover->at), each.mover->velocity);
    see_nobody(senses_.others - count);
  }

 private:
  static constexpr std::size_t axes = Deep ? 3 : 2;

  static float* write(float* to, Vec3 vector) {
    to[0] = vector.x;
    to[1] = vector.y;
    if constexpr (Deep) to[2] = vector.z;
    return to + axes;
  }
  void add(Vec3 vector, float scale) {
    const auto along = [&](Vec3 axis) {
      return Deep ? dot(vector, axis * scale) : dot(vector.xy(), axis.xy() * scale);
    };
    next_ = write(next_, {along(ahead_), along(right_), along(up_)});
  }
  void see(bool is_kin, Vec3 offset, Vec3 velocity) {
    *next_++ = std::bit_cast<float>(std::bit_cast<std::uint32_t>(1.0F) |
                                    (is_kin ? 0U : 1U << 31U));  // 1 or -1, with no branch.
    add(offset, per_length_);
    add(velocity, per_speed_);
  }
  void see_nobody(std::size_t places) {
    for (; places > 0; --places) next_ = std::fill_n(next_, 1 + 2 * axes, 0.0F);
  }

  bool is_self(const Mover& other) const {
    return self_.player != nullptr && other.player == self_.player;
  }
  bool is_teammate(const Mover& other) const {
    return self_.player != nullptr && other.player != nullptr && self_.player->team != 0 &&
           other.player->team == self_.player->team;
  }

  const Senses& senses_;
  Mover self_;
  float* next_;
  float per_length_;
  float per_speed_;
  Vec3 ahead_{1, 0, 0};
  Vec3 right_;
  Vec3 up_;
};

void see_nothing(const Senses& senses, const Perception& out, std::size_t agent) {
  const std::size_t frame = senses.axes * senses.axes;
  std::ranges::fill(out.values.subspan(agent * senses.values(), senses.values()), 0.0F);
  std::ranges::fill(out.frames.subspan(agent * frame, frame), 0.0F);
}

NeighbourLists& own_lists() {
  static thread_local const auto lists = std::make_unique<NeighbourLists>();
  return *lists;
}

Reach reach_of(const Senses& senses) {
  return {.radius = senses.nearest > 0 ? senses.sight : 0, .nearest = senses.nearest};
}

/// The zone that its team plays for, if there is one.
Vec3 goal_of(const World& world, const Player& player) {
  const Settings& settings = world.settings();
  const auto zones =
      settings.game_score == Scoring::in_zone || settings.game_score == Scoring::kept_out
          ? zones_of_team(world, player.team, world.game.teams.size())
          : std::vector<const Thing*>();
  return zones.empty() ? settings.space().centre() : settings.space().position_of(zones[0]->at);
}

}  // namespace

template <bool Deep>
void Observer::look_from_boids(const World& world, const Senses& senses, const Perception& out) {
  const Space space = world.settings().space();
  const std::size_t species = senses.species.value_or(0);
  const Flock& all = mixed_.index.flock();
  std::vector<const float*> variables;
  variables.reserve(senses.variables.size());
  for (const std::string& name : senses.variables)
    variables.push_back(world.flocks[species].find_variable(name)->data());
  const auto is_kin = [ids = all.id.data(), species](std::uint32_t i) {
    return MixedFlock::place_of(ids[i]).species == species;
  };
  const auto agent_at = [&](std::uint32_t i) {
    return is_kin(i) ? agent_of_[MixedFlock::place_of(all.id[i]).index] : Roster::vacant;
  };
  const auto look_from = [&](Span boids, NeighbourLists& lists) __attribute__((flatten)) {
    while (boids.size() > 0 && agent_at(boids.begin) == Roster::vacant) ++boids.begin;
    while (boids.size() > 0 && agent_at(boids.end - 1) == Roster::vacant) --boids.end;
    if (boids.size() > 0) lists.find(Block(all, boids), {mixed_.index}, reach_of(senses));
    for (std::uint32_t i = boids.begin; i < boids.end; ++i) {
      if (agent_at(i) == Roster::vacant) continue;
      Eye<Deep> eye(senses, out, agent_at(i), {all.position(i), all.velocity(i)});
      eye.see_itself(space, space.centre());
      for (const float* const values : variables)
        eye.see_value(values[MixedFlock::place_of(all.id[i]).index]);
      eye.see_boids(lists.of(i - boids.begin), all, is_kin);
      eye.see_others(space, movers_);
    }
  };
  const std::span<const Span> blocks = mixed_.index.blocks();
  workers_.for_ranges(blocks.size(), 16, [&](std::size_t begin, std::size_t end) {
    for (const Span& boids : blocks.subspan(begin, end - begin)) look_from(boids, own_lists());
  });
}

template <bool Deep>
void Observer::look_from_creatures(const World& world, const Senses& senses, const Roster& roster,
                                   const Perception& out) {
  const Space space = world.settings().space();
  const Flock& all = mixed_.index.flock();
  NeighbourLists& lists = own_lists();
  for (std::size_t agent = 0; agent < roster.ids.size(); ++agent) {
    const Player* const player = creature_of(world, roster.ids[agent]);
    if (player == nullptr) {
      see_nothing(senses, out, agent);
      continue;
    }
    seeker_.resize(0);
    seeker_.add(0, player->at, player->velocity, Deep);
    lists.find(Block(seeker_, {0, 1}), {mixed_.index}, all.size() > 0 ? reach_of(senses) : Reach{});
    Eye<Deep> eye(senses, out, agent, {player->at, player->velocity, player});
    eye.see_itself(space, goal_of(world, *player));
    eye.see_boids(lists.of(0), all, [&](std::uint32_t i) {
      return !all.leader.empty() && all.leader[i] == player->id;
    });
    eye.see_others(space, movers_);
  }
}

void Observer::look(const World& world, const Senses& senses, const Roster& roster,
                    const Perception& out) {
  mixed_.build(world, std::array{Rule{reach_of(senses)}}, workers_);
  movers_.clear();
  for (const Predator& each : world.predators) movers_.push_back({each.at, each.velocity});
  for (const Player* const each : creatures_in(world))
    movers_.push_back({each->at, each->velocity, each});
  const bool is_deep = senses.axes == 3;
  if (!senses.species) {
    return is_deep ? look_from_creatures<true>(world, senses, roster, out)
                   : look_from_creatures<false>(world, senses, roster, out);
  }
  for (std::size_t agent = 0; agent < roster.ids.size(); ++agent) {
    if (roster.ids[agent] == Roster::vacant) see_nothing(senses, out, agent);
  }
  is_deep ? look_from_boids<true>(world, senses, out) : look_from_boids<false>(world, senses, out);
}

}  // namespace boids::sim
