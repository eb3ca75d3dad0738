#pragma once

#include "client/viewer/games/standings.hpp"
#include "client/viewer/sound/synth.hpp"

namespace boids::viewer {

/// Hears the moments of a game that have a tune.
class GameCues {
 public:
  /// Call each frame.
  std::optional<Tune> next(const sdk::Replica& replica, const sdk::Moment& moment, Time now) {
    const v1::Game::Phase phase = replica.game.phase();
    const v1::Game::Phase before = std::exchange(phase_, phase);
    const int second = static_cast<int>(std::ceil(seconds_left(replica.game, moment)));
    const bool strikes = std::exchange(second_, second) != second || phase != before;
    const v1::Player* const own = replica.own_player();
    const bool scores = gains_.note(replica, moment, own != nullptr ? own->id() : 0);
    if (phase == v1::Game::PHASE_COUNTDOWN && strikes) return Tune::count;
    if (phase == v1::Game::PHASE_RESULTS && before == v1::Game::PHASE_PLAYING) return Tune::fanfare;
    if (phase != v1::Game::PHASE_PLAYING) return std::nullopt;
    if (before == v1::Game::PHASE_COUNTDOWN) return Tune::start;
    if (strikes && second >= 1 && second <= 5) return Tune::hurry;
    if (!scores || now < scored_at_ + std::chrono::milliseconds(250)) return std::nullopt;
    scored_at_ = now;
    return Tune::score;
  }

 private:
  v1::Game::Phase phase_{};
  int second_ = 0;
  Gains gains_;
  Time scored_at_{};
};

}  // namespace boids::viewer
