#include "server/sim/agents/task.hpp"

#include <algorithm>
#include <array>

#include "common/core/text.hpp"
#include "server/sim/kernel/rules.hpp"
#include "server/sim/parameters/assignments.hpp"
#include "server/sim/parameters/model_table.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::sim {
namespace {

constexpr float shortest_sight = 0.001F;
constexpr float longest_sight = 1e7F;

Result<> check_ranges(const Task& task) {
  if (std::max(task.nearest, task.others) > max_nearest) {
    const std::string field = task.nearest > max_nearest ? "nearest" : "others";
    return Error{field + " is at most " + std::to_string(max_nearest) + ", not " +
                     std::to_string(std::max(task.nearest, task.others)),
                 field, Error::Code::limit};
  }
  if (task.sight != 0 && !(task.sight >= shortest_sight && task.sight <= longest_sight)) {
    return Error{"sight must be from " + number_text(shortest_sight) + " to " +
                     number_text(longest_sight) + ", not " + number_text(task.sight),
                 "sight"};
  }
  // An action's three parts together must stay within the limit of a push.
  if (task.force >= 0 && task.force <= speed_limit / 2) return Done{};
  return Error{"force must be from 0 to " + number_text(speed_limit / 2) + ", not " +
                   number_text(task.force),
               "force"};
}

Result<> check_variable(const std::string& name, const std::vector<std::string>& variables) {
  if (name.empty() || std::ranges::count(variables, name) > 0) return Done{};
  return Error{"the reward " + in_quotes(name) + " is not a state variable of these boids; " +
                   (variables.empty() ? "they have none" : "they have " + joined(variables)),
               "reward", Error::Code::not_found};
}

Result<> fit_to_creatures(const Task& task, const World& world, Senses& senses) {
  const Settings& settings = world.settings();
  if (settings.creature() == Creature::none) {
    return Error{
        "this world has no creatures to be the agents; choose a game such as hawks, or "
        "name a species, such as " +
            in_quotes(settings.species[0].name),
        "species"};
  }
  if (task.agents > max_players)
    return Error{"a game has at most " + counted(max_players, "player"), "agents",
                 Error::Code::limit};
  if (task.force != 0) return Error{"force is only for boids; a creature has game.force", "force"};
  senses.agents = std::max(task.agents, 1U);
  if (task.reward != "score") senses.rewarded = task.reward;
  senses.sight = std::max({settings.width, settings.height, settings.depth}) / 4;
  senses.top_speed = settings.game_speed;
  senses.force = 1;
  return senses.rewarded.empty() ? Done{} : check_variable(senses.rewarded, variables_in(world));
}

/// In a model that steers by headings, a push competes with unit vectors.
float usual_force(const Species& species) {
  const Steering steering = model_info(species.model).steering;
  const bool goes_by_headings = steering == Steering::turning || steering == Steering::mean_heading;
  if (goes_by_headings && !species.formula_velocity.is_set()) return 1;
  return std::min(species.max_force, speed_limit / 2);
}

Result<> fit_to_species(const Task& task, const World& world, Senses& senses) {
  senses.species = TRY(find_species(world.settings(), task.species));
  const Species& species = world.settings().species[*senses.species];
  senses.agents = task.agents > 0 ? task.agents : species.count;
  if (senses.agents == 0 || senses.agents > max_boids) {
    return Error{"agents must be from 1 to " + std::to_string(max_boids) + ", not " +
                     std::to_string(senses.agents) + "; by default it is the species' count",
                 "agents"};
  }
  for (const Variable& each : world.flocks[*senses.species].variables) {
    if (!is_rest(each)) senses.variables.push_back(each.name);
  }
  if (task.reward == "score" && std::ranges::count(senses.variables, task.reward) == 0)
    return Error{"only a game's creatures have a score; leave out species or reward", "reward"};
  senses.rewarded = task.reward;
  senses.sight = std::max({species.separation_radius, species.alignment_radius,
                           species.cohesion_radius, species.flee_radius, shortest_sight});
  senses.top_speed = species.max_speed;
  senses.force = task.force > 0 ? task.force : usual_force(species);
  return check_variable(senses.rewarded, senses.variables);
}

}  // namespace

std::vector<std::string> Senses::features() const {
  std::vector<std::string> names{"speed"};
  const auto add = [&](const std::string& vector, const std::array<const char*, 3>& parts) {
    for (std::size_t axis = 0; axis < axes; ++axis) names.push_back(vector + parts.at(axis));
  };
  const std::array own_frame{"_ahead", "_right", "_up"};
  add("heading", {"_x", "_y", "_z"});
  add("goal", own_frame);
  names.insert(names.end(), variables.begin(), variables.end());
  for (const auto& [kind, count] : {std::pair("boid", nearest), std::pair("other", others)}) {
    for (std::uint32_t number = 1; number <= count; ++number) {
      const std::string one = kind + std::to_string(number);
      names.push_back(one + "_kin");
      add(one, own_frame);
      add(one + "_velocity", own_frame);
    }
  }
  return names;
}

Result<Senses> senses_for(const Task& task, const World& world) {
  TRY(check_ranges(task));
  Senses senses{.nearest = task.nearest,
                .others = task.others,
                .axes = world.settings().space().has_depth() ? 3U : 2U};
  TRY(task.species.empty() ? fit_to_creatures(task, world, senses)
                           : fit_to_species(task, world, senses));
  if (task.sight > 0) senses.sight = task.sight;
  if (senses.top_speed < shortest_sight) senses.top_speed = 1;
  return senses;
}

}  // namespace boids::sim
