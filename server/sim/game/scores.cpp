// The scores that follow from where the boids are, and how the boids have changed.
#include <cmath>

#include "server/sim/game/game.hpp"
#include "server/sim/measures/measures.hpp"
#include "server/sim/measures/standings.hpp"

namespace boids::sim {
namespace {

void count_followers(World& world) {
  Game& game = world.game;
  for (Player& player : game.players) player.score = 0;
  for (const Flock& flock : world.flocks) {
    for (const std::uint32_t leader : flock.leader) {
      if (const auto index = game.find(leader)) ++game.players[*index].score;
    }
  }
  game.teams.assign(game.teams.size(), {});
  for (const Player& player : game.players) {
    if (player.team > 0) game.teams[player.team - 1].score += player.score;
  }
}

Tally tally_of_zones(const World& world, std::uint32_t team) {
  const std::vector<const Thing*> zones = zones_of_team(world, team, world.game.teams.size());
  std::uint32_t absorbed = 0;
  for (const Thing* const zone : zones) {
    const auto entered = world.entered.find(zone->name);
    if (zone->does == Does::absorb && entered != world.entered.end())
      absorbed += static_cast<std::uint32_t>(entered->second);
  }
  // A round starts the ids from 0, so the next one says how many boids it has had.
  if (world.settings().game_score == Scoring::kept_out)
    return {world.next_boid_id - std::min(absorbed, world.next_boid_id), world.next_boid_id};
  return {absorbed + boids_inside(world, zones)};
}

}  // namespace

std::vector<const Thing*> zones_of_team(const World& world, std::uint32_t team, std::size_t teams) {
  const Settings& settings = world.settings();
  std::vector<const Thing*> zones;
  for (const Thing& zone : world.scenario.things) {
    if (zone.kind != ThingKind::zone) continue;
    const bool is_own = zone.team == team || teams < 2;
    const bool counts = settings.game_score == Scoring::kept_out
                            ? zone.does == Does::absorb && (is_own || zone.team == 0)
                            : is_own && zone.does != Does::block && zone.does != Does::emit;
    if (counts) zones.push_back(&zone);
  }
  return zones;
}

void count_scores(World& world) {
  Game& game = world.game;
  if (world.settings().game_score == Scoring::followers) count_followers(world);
  if (scores_alone(world.settings())) return;
  for (std::uint32_t team = 1; Tally & tally : game.teams) tally = tally_of_zones(world, team++);
  const Tally common = game.teams.empty() ? tally_of_zones(world, 0) : Tally{};
  for (Player& player : game.players)
    player.score = (player.team > 0 ? game.teams[player.team - 1] : common).score;
}

void note_trends(World& world) {
  const auto mutates = [](const Species& species) { return species.formula_child.is_set(); };
  if (std::ranges::none_of(world.settings().species, mutates)) return;
  std::vector<Trend>& trends = world.game.trends;
  for (const VariableValue& mean : variable_means(world)) {
    auto trend = std::ranges::find(trends, mean.name, &Trend::name);
    if (trend == trends.end() && trends.size() < max_variables)
      trend = trends.insert(trend, {mean.name});
    if (trend != trends.end() && !std::isnan(mean.value) && trend->means.size() < max_trend_length)
      trend->means.push_back(static_cast<float>(mean.value));
  }
}

}  // namespace boids::sim
