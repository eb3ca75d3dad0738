#pragma once

#include <optional>
#include <span>
#include <string>

#include "server/sim/edits/change.hpp"
#include "server/sim/tick/tick.hpp"

// The rules of games, which docs/games.md gives. World::game has their state.

namespace boids::sim {

inline constexpr std::uint32_t countdown_ticks = 180;
/// A creature that stands still keeps this much of its velocity, and so its heading.
inline constexpr float resting_speed = 0.01F;
/// The least time between two pieces of one player.
inline constexpr std::uint32_t ticks_between_pieces = 10;

// Between ticks. An error leaves the world as it was.

Result<> check_has_game(const World& world);

/// A member who wants to play, and may.
struct Entrant {
  std::uint32_t member = 0;
  std::uint64_t key = 0;  ///< As a Player's.
  std::string name{};
};

/// By member: the names that admins have given, which also reach the players who are away.
using GivenNames = std::map<std::uint32_t, std::string>;

/// Gives each entrant a player, and marks the players of other members as away. The entrants ascend
/// by member. It also brings the game in line with the settings. None if nothing has changed.
std::optional<Change> seat(World& world, std::span<const Entrant> entrants,
                           const GivenNames& names = {});
Result<Player> find_player(const World& world, std::uint32_t id);
Result<Change> remove_player(World& world, std::uint32_t id);

/// Starts the world anew, from tick 0. Each round after the first has the next seed.
Result<Change> start_round(World& world);
/// From a round that is being played to its results, and from any other phase to the lobby.
Result<Change> stop_round(World& world);
/// The tick at which the phase ends by itself.
std::optional<std::uint64_t> end_of_phase(const World& world);

/// The thing becomes the scenario's last. Only its kind and its ends count.
Result<Change> place_piece(World& world, std::uint32_t player, const Thing& wanted);

/// The zones that count toward the score of one of so many teams, or with 0 toward that of a player
/// who has no team.
std::vector<const Thing*> zones_of_team(const World& world, std::uint32_t team, std::size_t teams);

// The phases of a tick, in the order that Engine::step calls them.

void catch_by_hawks(Tick& tick);
void follow_creatures(Tick& tick);
void steer_bots(Tick& tick);
void move_creatures(Tick& tick);

/// What a game did at the end of a step.
struct GameStep {
  Change change{};
  bool has_new_phase = false;
  std::optional<Error> refusal{};  ///< Of a round that game.repeat was to start.
};
/// Keeps the score, the pieces and the clock.
GameStep play_game(World& world);

// For the files of this folder.

/// Makes the teams, the bots and the pieces fit the settings. None if they did.
std::optional<Change> keep_in_order(World& world);
/// Leads to the lobby, evens the teams out, clears the scores, and puts the creatures at their
/// starting places.
void line_up(World& world);
/// Removes the pieces for which `goes` is true, and forgets those whose things have gone.
std::optional<Change> drop_pieces(World& world, const std::function<bool(const Piece&)>& goes);
Change place_bots_pieces(World& world);
void count_scores(World& world);
/// Adds the present means to the trends.
void note_trends(World& world);

}  // namespace boids::sim
