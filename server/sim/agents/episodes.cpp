#include "server/sim/agents/episodes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/core/hash.hpp"
#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"

namespace boids::sim {
namespace {

/// The world as the agents first see it, but for a game's countdown.
Result<World> first_world(Scenario scenario, const Task& task) {
  World world = start_world(std::move(scenario));
  if (!world.settings().has_game()) return world;
  const Senses senses = TRY(senses_for(task, world));
  std::vector<Entrant> entrants;
  for (std::uint32_t member = 1; member <= senses.agents && !senses.species; ++member)
    entrants.push_back({member, member, "Agent " + std::to_string(member)});
  seat(world, entrants);
  TRY(start_round(world));
  return world;
}

Result<> check_size(const Episodes::Plan& plan, std::size_t boids) {
  const auto too_many = [](std::size_t wanted, std::size_t most, const char* what) {
    return Error{"that would make " + counted(wanted, what) + " in all, but the limit is " +
                     std::to_string(most),
                 "num_envs", Error::Code::limit};
  };
  if (plan.worlds == 0 || plan.ticks == 0) return Error{"num_envs and ticks must be at least 1"};
  if (plan.worlds > Episodes::max_worlds)
    return too_many(plan.worlds, Episodes::max_worlds, "world");
  if (plan.worlds * boids > Episodes::max_total_boids)
    return too_many(plan.worlds * boids, Episodes::max_total_boids, "boid");
  const std::size_t values = plan.worlds * plan.senses.agents * plan.senses.values();
  if (values <= Episodes::max_total_values) return Done{};
  return too_many(values, Episodes::max_total_values, "observed value");
}

template <class T>
std::span<T> row_of(std::span<T> all, std::size_t row, std::size_t rows) {
  return all.subspan(row * (all.size() / rows), all.size() / rows);
}

}  // namespace

Result<Episodes::Plan> Episodes::checked(Plan plan) {
  const World world = TRY(first_world(plan.scenario, plan.task));
  plan.senses = TRY(senses_for(plan.task, world));
  TRY(check_size(plan, world.boid_count()));
  plan.task.agents = static_cast<std::uint32_t>(plan.senses.agents);  // A cue may change the count.
  return plan;
}

Episodes::Episodes(Plan plan)
    : plan_(std::move(plan)), shared_(plan_.threads), runs_(plan_.worlds) {
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    runs_[i].next_seed = (plan_.scenario.seed + i) & max_seed;
    runs_[i].frames.resize(plan_.senses.agents * plan_.senses.axes * plan_.senses.axes);
  }
}

Result<> Episodes::check_running() const {
  if (is_running_) return Done{};
  return Error{"call reset() first, and again after a step that was interrupted or failed"};
}

Result<World> Episodes::world(std::size_t index) const {
  TRY(check_running());
  if (index < runs_.size()) return runs_[index].world;
  return Error::not_found("there is no world " + std::to_string(index) + " among " +
                          std::to_string(runs_.size()));
}

Result<> Episodes::reset(std::span<const std::optional<std::uint64_t>> seeds, const Results& out) {
  if (seeds.size() != runs_.size())
    return Error{counted(runs_.size(), "world") + " cannot take " + counted(seeds.size(), "seed"),
                 "seed"};
  if (std::ranges::max(seeds) > max_seed)
    return Error{"a seed is at most " + std::to_string(max_seed), "seed"};
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    runs_[i].next_seed = seeds[i].value_or(runs_[i].next_seed);
    runs_[i].has_ended = true;
  }
  return advance_all({}, out);
}

Result<> Episodes::step(std::span<const float> actions, const Results& out) {
  TRY(check_running());
  if (actions.size() != runs_.size() * plan_.senses.agents * plan_.senses.axes)
    return Error{"each agent needs an action of " + counted(plan_.senses.axes, "number"), "action"};
  if (std::ranges::count_if(actions, [](float part) { return std::isnan(part); }) > 0)
    return Error{"an action is NaN", "action"};
  return advance_all(actions, out);
}

Result<> Episodes::advance_all(std::span<const float> actions, const Results& out) {
  is_running_ = false;
  // A few worlds take turns, each on all the threads.
  const bool shares_worlds = runs_.size() >= shared_.threads();
  std::optional<Error> failure;
  (shares_worlds ? shared_ : alone_)
      .for_ranges(runs_.size(), 1, [&](std::size_t begin, std::size_t end) {
        std::unique_lock lock(mutex_);
        if (free_desks_.empty())
          free_desks_.push_back(std::make_unique<Desk>(shares_worlds ? alone_ : shared_));
        std::unique_ptr<Desk> desk = std::move(free_desks_.back());
        free_desks_.pop_back();
        lock.unlock();
        Result<> done = Done{};
        for (std::size_t i = begin; i < end && done; ++i) done = advance(i, *desk, actions, out);
        lock.lock();
        if (!done) failure = done.error();
        free_desks_.push_back(std::move(desk));
      });
  if (failure) return *failure;
  is_running_ = true;
  return Done{};
}

Result<> Episodes::advance(std::size_t index, Desk& desk, std::span<const float> actions,
                           const Results& out) {
  Run& run = runs_[index];
  const auto own = [&](auto all) { return row_of(all, index, runs_.size()); };
  if (run.has_ended) {
    TRY(begin(run, desk));
  } else {
    convert_actions(plan_.senses, run.roster, run.frames, own(actions), desk.actions);
    for (std::uint32_t i = 0; i < plan_.ticks && !has_moved_on(run.world, run.roster); ++i)
      tick(run, desk);
    ++run.steps;
  }
  // A cue may have changed the world since the episodes began.
  const Senses senses = TRY(senses_for(plan_.task, run.world));
  if (senses.axes != plan_.senses.axes || senses.variables != plan_.senses.variables)
    return Error{
        "a cue has changed the world's depth or state variables, and so the observations' shape"};
  const Perception seen{own(out.values), own(out.rewards), own(out.died), run.frames};
  const bool is_over = desk.observer.observe(run.world, senses, run.roster, seen);
  if (run.steps == 0) std::ranges::fill(seen.rewards, 0.0F);
  std::ranges::transform(run.roster.ids, own(out.alive).begin(),
                         [](std::uint32_t id) { return id != Roster::vacant; });
  out.mean_rewards[index] = std::reduce(seen.rewards.begin(), seen.rewards.end(), 0.0) /
                            static_cast<double>(senses.agents);
  out.terminated[index] = is_over ? 1 : 0;
  out.truncated[index] = !is_over && plan_.steps > 0 && run.steps >= plan_.steps ? 1 : 0;
  run.has_ended = is_over || out.truncated[index] != 0;
  return Done{};
}

Result<> Episodes::begin(Run& run, Desk& desk) {
  Scenario scenario = plan_.scenario;
  scenario.seed = std::exchange(run.next_seed, mix64(run.next_seed) & max_seed);
  std::shared_ptr<Memo> memo = run.world.memo;
  run.world = TRY(first_world(std::move(scenario), plan_.task));
  run.world.memo = std::move(memo);
  desk.actions = {};
  while (run.world.settings().has_game() && run.world.game.phase == Phase::countdown)
    tick(run, desk);
  run.roster = Roster::start(run.world, plan_.senses, 1);
  run.steps = 0;
  return Done{};
}

void Episodes::tick(Run& run, Desk& desk) {
  const std::uint64_t most = max_total_boids / runs_.size();
  const auto limit = [most] {
    return "each of these worlds holds at most " + counted(most, "boid");
  };
  const auto allows = [&](const World& world, const Settings& next) -> Result<> {
    if (most_boids(world, next) <= std::max(most, most_boids(world, world.settings())))
      return Done{};
    return Error::over_limit(limit());
  };
  const auto allows_births = [&](std::uint64_t boids, std::uint64_t wanted) {
    return boids + wanted <= most ? Allowance{wanted}
                                  : Allowance{most - std::min(most, boids), limit()};
  };
  const StepReport report = desk.engine.step(run.world, desk.actions, allows, allows_births);
  for (const Warning& warning : report.warnings) {
    const std::lock_guard lock(mutex_);
    warnings_.try_emplace(warning.key, warning.text);
  }
}

std::vector<std::string> Episodes::take_warnings() {
  std::vector<std::string> texts;
  for (auto& [key, text] : warnings_) {
    if (!text.empty()) texts.push_back(std::exchange(text, {}));
  }
  return texts;
}

}  // namespace boids::sim
