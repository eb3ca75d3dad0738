// Follows who the agents are, and rewards them. looking.cpp has what they see.
#include "server/sim/agents/observer.hpp"

#include <algorithm>
#include <cmath>

#include "server/sim/measures/measures.hpp"

namespace boids::sim {
namespace {

struct Seat {
  std::uint32_t id;
  std::uint32_t agent;
};

/// Of the agents that have a boid, in the order of their ids.
std::vector<Seat> seats_in(const Roster& roster) {
  std::vector<Seat> seats(roster.ids.size());
  std::size_t count = 0;
  for (std::uint32_t agent = 0; agent < roster.ids.size(); ++agent) {
    if (roster.ids[agent] != Roster::vacant) seats[count++] = {roster.ids[agent], agent};
  }
  seats.resize(count);
  if (!std::ranges::is_sorted(seats, {}, &Seat::id)) std::ranges::sort(seats, {}, &Seat::id);
  return seats;
}

void reward_creatures(const World& world, const Senses& senses, Roster& roster,
                      std::span<float> rewards) {
  const double mean = senses.rewarded.empty() ? NAN : mean_of(world, senses.rewarded);
  // The lobby clears the scores, which is no loss.
  const bool counts =
      roster.is_in_round && roster.epoch == world.epoch && world.game.phase != Phase::lobby;
  roster.scores.resize(roster.ids.size());
  for (std::size_t agent = 0; agent < roster.ids.size(); ++agent) {
    const Player* const player = creature_of(world, roster.ids[agent]);
    if (player == nullptr) continue;
    const double gain =
        static_cast<double>(player->score) - std::exchange(roster.scores[agent], player->score);
    if (!std::isnan(mean)) rewards[agent] = static_cast<float>(mean);
    if (senses.rewarded.empty() && counts) rewards[agent] = static_cast<float>(gain);
  }
}

}  // namespace

Roster Roster::start(const World& world, const Senses& senses, std::uint32_t first_member) {
  Roster roster{world.epoch, std::vector(senses.agents, vacant)};
  for (std::uint32_t agent = 0; agent < senses.agents && !senses.species; ++agent)
    roster.ids[agent] = first_member + agent;
  return roster;
}

const Player* creature_of(const World& world, std::uint32_t member) {
  const auto found = std::ranges::find_if(world.game.players, [&](const Player& each) {
    return each.member == member && !each.is_bot() && !each.away_since;
  });
  return found != world.game.players.end() ? &*found : nullptr;
}

bool has_moved_on(const World& world, const Roster& roster) {
  if (!world.settings().has_game()) return world.epoch != roster.epoch;
  return roster.is_in_round && (world.epoch != roster.epoch || !world.game.is_in_round());
}

void convert_actions(const Senses& senses, const Roster& roster, std::span<const float> frames,
                     std::span<const float> given, Actions& actions) {
  const std::size_t axes = senses.axes;
  const auto vector_of = [&](std::size_t agent) {
    Vec3 sum;
    for (std::size_t part = agent * axes; part < (agent + 1) * axes; ++part) {
      const float* const axis = &frames[part * axes];
      sum += Vec3{axis[0], axis[1], axes == 3 ? axis[2] : 0} * std::clamp(given[part], -1.0F, 1.0F);
    }
    return sum;
  };
  actions.controls.clear();
  actions.pushes.entries.clear();
  for (const auto& [id, agent] : seats_in(roster)) {
    const Vec3 vector = vector_of(agent);
    if (senses.species) {
      auto& push = actions.pushes.entries.emplace_back();
      push.id = id;
      push.vector = vector;
    } else {
      actions.controls.push_back({id, Point{vector.x, vector.y, vector.z}});
    }
  }
}

bool Observer::follow_boids(const Flock& flock, const Senses& senses, Roster& roster,
                            const Perception& out) {
  const std::vector<Seat> seats = seats_in(roster);
  const PaddedColumn* const rewarded = flock.find_variable(senses.rewarded);
  for (const Seat& seat : seats) out.died[seat.agent] = 1;
  agent_of_.assign(flock.size(), Roster::vacant);
  std::size_t living = 0;
  for (std::size_t i = 0; i < flock.size(); ++i) {
    const Seat* const seat = find_id(std::span(seats), flock.id[i]);
    if (seat == nullptr) continue;
    agent_of_[i] = seat->agent;
    out.died[seat->agent] = 0;
    out.rewards[seat->agent] = rewarded != nullptr ? (*rewarded)[i] : 1;
    ++living;
  }
  if (living == roster.ids.size()) return false;

  // The other boids take the vacant places, those with the lowest ids first.
  std::vector<std::pair<std::uint32_t, std::size_t>> waiting;
  for (std::size_t i = 0; i < flock.size() && living < flock.size(); ++i) {
    if (agent_of_[i] == Roster::vacant) waiting.emplace_back(flock.id[i], i);
  }
  const auto last =
      waiting.begin() +
      std::min(std::ssize(waiting), std::ssize(roster.ids) - static_cast<std::ptrdiff_t>(living));
  std::ranges::partial_sort(waiting, last);
  auto next = waiting.begin();
  for (std::uint32_t agent = 0; agent < roster.ids.size(); ++agent) {
    if (roster.ids[agent] != Roster::vacant && out.died[agent] == 0) continue;
    roster.ids[agent] = next != last ? next->first : Roster::vacant;
    if (next != last) agent_of_[next++->second] = agent;
  }
  return !seats.empty() && flock.size() == 0;
}

bool Observer::observe(const World& world, const Senses& senses, Roster& roster,
                       const Perception& out) {
  bool is_over = has_moved_on(world, roster);
  std::ranges::fill(out.rewards, 0.0F);
  std::ranges::fill(out.died, 0);
  if (senses.species) {
    // In another epoch the same ids are other boids.
    if (roster.epoch != world.epoch) std::ranges::fill(roster.ids, Roster::vacant);
    is_over |= follow_boids(world.flocks[*senses.species], senses, roster, out);
  } else {
    reward_creatures(world, senses, roster, out.rewards);
  }
  roster.epoch = world.epoch;
  roster.is_in_round = world.settings().has_game() && world.game.is_in_round();
  look(world, senses, roster, out);
  return is_over;
}

}  // namespace boids::sim
