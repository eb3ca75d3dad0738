#pragma once

#include <span>
#include <vector>

#include "server/sim/world/world.hpp"

// Who leads a game, and who has won. A side is a team, or a player who has none.

namespace boids::sim {

struct Standing {
  const Player* player;
  std::uint32_t side_score = 0;
  std::uint32_t place = 0;  ///< One more than the number of sides that have a higher score.

  /// The least score that can win. Those who all play together must get half of what they could.
  std::uint32_t goal = 1;

  bool wins() const { return place == 1 && side_score >= goal; }
};

/// Best first.
std::vector<Standing> standings(std::span<const Player> players, std::span<const Tally> teams);

/// Those of the last round, unless the next has started.
const Results* shown_results(const Game& game);

/// Whether a player's score is its own, and not its team's.
inline bool scores_alone(const Settings& settings) {
  return settings.game_score == Scoring::catches || settings.game_score == Scoring::followers;
}

/// Someone who has left the field stays in the standings only for a score of its own.
inline bool is_listed(const World& world, const Player& player) {
  return is_on_field(world, player) || (player.score > 0 && scores_alone(world.settings()));
}

/// How many sides the measures have: the teams, or else the bots.
std::uint32_t measured_sides(const Settings& settings);
/// For a team's or a bot's number. NaN if there is no such side.
double score_of_side(const World& world, std::uint32_t side);
/// 1 for the only winner, a share of that in a tie, and NaN for a side that is in no results.
double share_of_win(const World& world, std::uint32_t side);

}  // namespace boids::sim
