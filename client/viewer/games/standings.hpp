#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/sdk/replica.hpp"
#include "client/sdk/scene.hpp"
#include "client/viewer/draw/palette.hpp"

// What the picture and the sound read from a game's state.

namespace boids::viewer {

/// A player, or in a game with teams a team.
struct Contender {
  std::uint32_t id = 0;  ///< A player's id, or a team's number.
  std::string name;
  Colour colour;
  std::uint32_t score = 0;
  std::optional<std::uint32_t> out_of{};
  std::uint32_t place = 0;  ///< From 1. Equal scores share one.
  bool is_own = false;

  /// "1,234", or "1,234 of 3,000".
  std::string score_text() const;
};

/// Best first. In the phase of results, those of the results. `own` may be null.
std::vector<Contender> standings(const sdk::Replica& replica, const v1::Player* own);

/// "1st", "12th".
std::string place_text(std::size_t place);

inline bool is_between_rounds(const v1::Game& game) {
  return game.phase() == v1::Game::PHASE_LOBBY || game.phase() == v1::Game::PHASE_RESULTS;
}
/// Until the phase ends by itself, or 0.
float seconds_left(const v1::Game& game, const sdk::Moment& moment);
/// "1:05", rounded up.
std::string clock_text(float seconds);

/// Notices whose scores rise.
class Gains {
 public:
  /// For how many ticks a gain is kept.
  static constexpr float lifetime = 45;

  struct Gain {
    std::uint32_t points = 0;
    float age = 0;  ///< From 0 to 1.
  };

  /// Call each frame. True if the score of `player` has risen, or with 0 anyone's.
  bool note(const sdk::Replica& replica, const sdk::Moment& moment, std::uint32_t player = 0);
  /// By player.
  const std::map<std::uint32_t, Gain>& recent() const { return recent_; }

 private:
  std::map<std::uint32_t, std::uint32_t> scores_;
  std::map<std::uint32_t, Gain> recent_;
  sdk::Moment last_;
};

}  // namespace boids::viewer
