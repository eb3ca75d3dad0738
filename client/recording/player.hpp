#pragma once

#include <functional>

#include "client/recording/scene_reader.hpp"

namespace boids::recording {

/// Shows any moment of a recording, smoothly. It holds only two scenes, however long the recording
/// is.
class Player {
 public:
  using OnEvent = std::function<void(const v1::Event&)>;

  /// An error, which names the file by `name`, if there is nothing to show.
  static Result<Player> open(Result<EntryReader> reader, const std::string& name,
                             Timing timing = Timing::as_recorded);

  const EntryReader& reader() const { return scenes_.reader(); }
  EntryReader& reader() { return scenes_.reader(); }
  /// As it was at the last scene.
  const sdk::Replica& replica() const { return *shown_.replica; }

  /// Whether the last scene stands in for some that damage has cost.
  bool is_in_gap() const { return has_coming_ && coming_.follows_damage; }

  /// How often so far the camera has cut, or a film has jumped.
  std::uint64_t cuts() const { return cuts_; }

  /// Valid until the next call. `on_event` gets the events since the last call, except after a
  /// jump. In a film, the time must not go back.
  const sdk::Scene& scene_at(Duration time, const OnEvent& on_event = {});

 private:
  Player(EntryReader reader, Timing timing) : scenes_(std::move(reader), timing) {}
  bool start_from(Duration time);

  SceneReader scenes_;
  RecordedScene shown_;
  RecordedScene coming_;
  bool has_coming_ = false;
  Duration time_{};
  std::uint64_t cuts_ = 0;
  sdk::Scene blended_;
};

}  // namespace boids::recording
