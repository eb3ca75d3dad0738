#include "server/session/protocol/agents.hpp"

#include "common/core/text.hpp"
#include "server/sim/agents/observer.hpp"

namespace boids::session {
namespace {

template <class T>
std::string raw_bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

Result<sim::Roster> roster_for(const sim::World& world, const sim::Senses& senses, const Peer& peer,
                               const v1::Observe& asked) {
  sim::Roster fresh = sim::Roster::start(world, senses, peer.member_id);
  if (!asked.has_roster()) return fresh;
  const v1::Roster& last = asked.roster();
  if (std::cmp_not_equal(last.ids_size(), senses.agents))
    return Error{"the roster must have an id for each agent", "roster"};
  // After a break, the same player may be another member.
  return sim::Roster{last.epoch(),
                     senses.species ? std::vector(last.ids().begin(), last.ids().end()) : fresh.ids,
                     {last.scores().begin(), last.scores().end()},
                     last.in_round()};
}

}  // namespace

sim::Task from_wire(const v1::Task& task) {
  return {task.species(), task.agents(), task.reward(), task.nearest(),
          task.others(),  task.sight(),  task.force()};
}

Result<v1::Observation> observe(const sim::World& world, const Peer& peer,
                                const v1::Observe& asked) {
  const sim::Senses senses = TRY(sim::senses_for(from_wire(asked.task()), world));
  if (peer.member_id == 0) return Error{"only a member has agents; set join in the hello"};
  if (senses.species && peer.role != v1::ROLE_ADMIN)
    return Error::forbidden("steering a species is only for admins");
  if (!senses.species && senses.agents > 1)
    return Error{"a member has one creature, so each agent needs a connection of its own",
                 "agents"};
  if (senses.agents * senses.values() > max_observed_values) {
    return Error::over_limit(
        "on a server an observation has at most " + counted(max_observed_values, "value") +
        ", not " + std::to_string(senses.agents * senses.values()) + "; lower agents or nearest");
  }
  sim::Roster roster = TRY(roster_for(world, senses, peer, asked));
  std::vector<float> values(senses.agents * senses.values());
  std::vector<float> rewards(senses.agents);
  std::vector<std::uint8_t> died(senses.agents);
  std::vector<float> frames(senses.agents * senses.axes * senses.axes);
  const sim::Workers alone(1);
  v1::Observation seen;
  seen.set_is_over(
      sim::Observer(alone).observe(world, senses, roster, {values, rewards, died, frames}));
  seen.set_axes(static_cast<std::uint32_t>(senses.axes));
  for (const std::string& name : senses.features()) seen.add_features(name);
  seen.set_values(raw_bytes(values));
  seen.set_rewards(raw_bytes(rewards));
  seen.set_died(raw_bytes(died));
  seen.set_frames(raw_bytes(frames));
  v1::Roster& next = *seen.mutable_roster();
  next.set_epoch(roster.epoch);
  next.mutable_ids()->Add(roster.ids.begin(), roster.ids.end());
  next.mutable_scores()->Add(roster.scores.begin(), roster.scores.end());
  next.set_in_round(roster.is_in_round);
  return seen;
}

}  // namespace boids::session
