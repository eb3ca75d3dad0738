#pragma once

#include <functional>

#include "client/recording/frames.hpp"

namespace boids::recording {

/// Shows any moment of a recording, smoothly. It holds two frames, however long that is.
class Player {
 public:
  using OnEvent = std::function<void(const v1::Event&)>;

  /// An error if there is nothing to show. `name` is for that.
  static Result<Player> open(Result<Reader> reader, const std::string& name);

  const Reader& reader() const { return frames_.reader(); }
  /// As it was at the last scene.
  const sdk::Replica& replica() const { return *shown_.replica; }

  /// Whether the last scene stands in for some that damage has cost.
  bool is_in_gap() const { return has_coming_ && coming_.follows_damage; }

  /// Valid until the next call. `on_event` hears of those that playing passes, but not a jump.
  const sdk::Scene& scene_at(Duration time, const OnEvent& on_event = {});

 private:
  explicit Player(Reader reader) : frames_(std::move(reader)) {}
  bool start_from(Duration time);

  Frames frames_;
  Frame shown_;
  Frame coming_;
  bool has_coming_ = false;
  Duration time_{};
  sdk::Scene blended_;
};

}  // namespace boids::recording
