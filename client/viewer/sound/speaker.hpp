#pragma once

#include <memory>
#include <optional>

#include "client/viewer/sound/cues.hpp"

namespace boids::viewer {

/// Plays what the scenes sound like. It opens the audio device when it first has something to play,
/// and if there is none it stays silent and says nothing.
class Speaker {
 public:
  Speaker();
  ~Speaker();

  /// Call each frame. `volume` is from 0 to 1.
  void hear(const sdk::Scene& scene, const sdk::Replica& replica, float volume, Time now);
  /// Call when there is no frame to hear.
  void hush(Time now);

 private:
  class Stream;

  bool open();
  void rest_if_silent(Time now);

  std::unique_ptr<Stream> stream_;
  bool has_tried_ = false;
  std::optional<sdk::Moment> last_;
  GameCues cues_;
  Time last_tick_{};
  Time last_sound_{};
};

}  // namespace boids::viewer
