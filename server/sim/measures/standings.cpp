#include "server/sim/measures/standings.hpp"

#include <cmath>
#include <set>

namespace boids::sim {
namespace {

std::uint32_t side_number(const Player& player) {
  return player.team > 0 ? player.team : player.number;
}

}  // namespace

std::vector<Standing> standings(std::span<const Player> players, std::span<const Tally> teams) {
  std::vector<Standing> all;
  all.reserve(players.size());
  for (const Player& player : players)
    all.push_back({&player, player.team > 0 ? teams[player.team - 1].score : player.score});
  std::ranges::sort(all, [](const Standing& a, const Standing& b) {
    return std::tie(b.side_score, a.player->team, b.player->score, a.player->id) <
           std::tie(a.side_score, b.player->team, a.player->score, b.player->id);
  });
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::uint32_t score = all[i].side_score;
    if (teams.size() == 1) all[i].goal = std::max((teams[0].out_of.value_or(0) + 1) / 2, 1U);
    const auto teams_ahead =
        std::ranges::count_if(teams, [score](const Tally& team) { return team.score > score; });
    all[i].place = i > 0 && all[i - 1].side_score == score ? all[i - 1].place
                   : teams.empty()                         ? static_cast<std::uint32_t>(i + 1)
                                   : static_cast<std::uint32_t>(teams_ahead + 1);
  }
  return all;
}

const Results* shown_results(const Game& game) {
  return game.results && !game.is_in_round() ? &*game.results : nullptr;
}

std::uint32_t measured_sides(const Settings& settings) {
  if (!settings.has_game()) return 0;
  return settings.game_teams > 0 ? settings.game_teams : settings.game_bots;
}

double score_of_side(const World& world, std::uint32_t side) {
  const Game& game = world.game;
  if (!game.teams.empty())
    return side <= game.teams.size() ? game.teams[side - 1].score * 1.0 : NAN;
  const auto bot = std::ranges::find(game.players, side, &Player::number);
  return bot != game.players.end() ? bot->score * 1.0 : NAN;
}

double share_of_win(const World& world, std::uint32_t side) {
  const Results* const results = shown_results(world.game);
  if (results == nullptr || std::ranges::count(results->players, side, side_number) == 0)
    return NAN;
  std::set<std::uint32_t> winners;
  bool has_won = false;
  for (const Standing& each : standings(results->players, results->teams)) {
    if (!each.wins()) continue;
    winners.insert(each.player->team > 0 ? each.player->team : each.player->id);
    has_won = has_won || side_number(*each.player) == side;
  }
  return has_won ? 1.0 / static_cast<double>(winners.size()) : 0;
}

}  // namespace boids::sim
