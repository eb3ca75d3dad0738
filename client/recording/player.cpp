#include "client/recording/player.hpp"

#include <utility>

namespace boids::recording {

Result<Player> Player::open(Result<EntryReader> reader, const std::string& name, Timing timing) {
  Player player(TRY(std::move(reader)), timing);
  if (!player.start_from(Duration::min()))
    return Error{name + " holds no snapshot that can be read"};
  return player;
}

bool Player::start_from(Duration time) {
  scenes_.seek(time);
  has_coming_ = scenes_.next(coming_);
  // A cut may fall between a section's state and its first snapshot.
  if (!has_coming_ && time > Duration()) {
    scenes_.seek(std::min(time, reader().length()) - Duration(1));
    has_coming_ = scenes_.next(coming_);
  }
  if (!has_coming_) return false;
  std::swap(shown_, coming_);
  has_coming_ = scenes_.next(coming_);
  return true;
}

const sdk::Scene& Player::scene_at(Duration time, const OnEvent& on_event) {
  const bool is_film = scenes_.timing() == Timing::film;
  const bool jumps = !is_film && (time < time_ || time > time_ + section_length);
  time_ = time;
  if (jumps) start_from(time);
  while (has_coming_ && coming_.scene.time <= time) {
    const double ticks = coming_.scene.shown_tick() - shown_.scene.shown_tick();
    if (coming_.follows_jump || shown_.scene.shot.cuts_to(coming_.scene.shot, ticks)) ++cuts_;
    std::swap(shown_, coming_);
    for (const v1::Event& event : shown_.events) {
      if (on_event && !jumps) on_event(event);
    }
    has_coming_ = scenes_.next(coming_);
  }
  const sdk::Scene& from = shown_.scene;
  const sdk::Scene& to = coming_.scene;
  // Nothing moves during a pause, so the motion starts one interval before its end.
  const Duration start =
      from.paused && !is_film ? std::max(from.time, to.time - snapshot_interval) : from.time;
  if (!has_coming_ || is_in_gap() || time <= start || to.epoch != from.epoch ||
      coming_.follows_jump)
    return from;
  blend(from, to, start, time, replica().space(), blended_);
  return blended_;
}

}  // namespace boids::recording
