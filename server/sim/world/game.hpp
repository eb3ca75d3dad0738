#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/sim/settings/settings.hpp"

// The state of a game, which is part of its world. server/sim/game has the rules.

namespace boids::sim {

inline constexpr std::uint32_t max_players = 500;
inline constexpr std::size_t max_trend_length = 240;

/// Members and players have these colours, and teams the first four. Those that come first differ
/// most, and all can be read on a dark sky.
inline constexpr std::array<std::uint32_t, 24> player_colours{
    0xFFA23C, 0x4DB5FF, 0x4FE08A, 0xFF7BC8, 0xF7EA48, 0xB48CFF, 0xFF6257, 0x3FE8E0,
    0xB6E33B, 0xFFD0A8, 0x8C9BFF, 0xF060FF, 0xBDF5D8, 0xD9A066, 0xC4DEFF, 0xFFB3C1,
    0x2FB8A0, 0xE0C8FF, 0xC9C25A, 0xFF8A65, 0x7CCB5B, 0x86E3FF, 0xE0709A, 0xFFF6B0};
inline std::uint32_t colour_of_member(std::uint32_t member) {
  return static_cast<std::uint32_t>((member - 1) % player_colours.size());
}
inline constexpr std::array<const char*, max_teams> team_names{"Orange", "Blue", "Green", "Pink"};

inline std::string bot_name(std::uint32_t number) { return "Bot " + std::to_string(number); }

/// In the order of the protocol's Game.Phase.
enum class Phase : std::uint8_t { lobby, countdown, playing, results };

/// A member or a bot, with its creature.
struct Player {
  std::uint32_t id = 0;
  std::uint32_t member = 0;  ///< 0 for a bot.
  std::uint64_t key = 0;     ///< Tells its person, if that comes back as another member.
  std::uint32_t number = 0;  ///< A bot's, from 1.
  std::string name{};
  std::uint32_t colour = 0;  ///< Its own, as an index into player_colours.
  std::uint32_t team = 0;    ///< From 1, or 0 if everyone plays alone.
  std::uint32_t score = 0;
  std::optional<std::uint64_t> away_since{};  ///< A tick.
  Vec3 at{};
  Vec3 velocity{};
  Vec3 wish{};                 ///< How a bot last chose to steer.
  std::uint64_t ready_at = 0;  ///< The tick from which its hawk can catch again.

  bool is_bot() const { return member == 0; }
  /// The index into player_colours that it is shown in.
  std::uint32_t shown_colour(std::size_t teams) const { return teams > 1 ? team - 1 : colour; }
};

/// A thing that a player has placed.
struct Piece {
  std::uint32_t thing = 0;
  std::uint32_t player = 0;
  std::uint64_t placed_at = 0;
};

struct Tally {
  std::uint32_t score = 0;
  std::optional<std::uint32_t> out_of{};
};

/// The means of a state variable, from the start of a round.
struct Trend {
  std::string name;
  std::vector<float> means{};
};

/// A round as it ended.
struct Results {
  std::vector<Player> players;
  std::vector<Tally> teams;
  std::uint32_t ticks = 0;  ///< That were played.
};

struct Game {
  Phase phase = Phase::lobby;
  std::uint32_t round = 0;
  std::uint64_t round_began = 0;  ///< A tick. The scenario's cues count from it.
  std::uint64_t phase_began = 0;
  std::uint32_t seconds = 0;  ///< The round's length, which no later change to game.seconds moves.
  std::uint32_t last_player = 0;  ///< The id that was given out last.
  std::vector<Player> players{};  ///< By ascending id.
  std::vector<Piece> pieces{};    ///< Oldest first.
  std::vector<Tally> teams{};
  std::vector<Trend> trends{};
  std::optional<Results> results{};  ///< Of the last round that ended.

  bool is_in_round() const { return phase == Phase::countdown || phase == Phase::playing; }

  /// The index of the player with this id.
  std::optional<std::size_t> find(std::uint32_t id) const {
    const auto found = std::ranges::lower_bound(players, id, {}, &Player::id);
    if (found == players.end() || found->id != id) return std::nullopt;
    return static_cast<std::size_t>(found - players.begin());
  }
};

}  // namespace boids::sim
