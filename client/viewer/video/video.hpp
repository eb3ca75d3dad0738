#pragma once

#include <string>

#include "client/recording/player.hpp"
#include "client/viewer/app/options.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "common/core/result.hpp"

namespace boids::viewer {

struct VideoOptions {
  static constexpr unsigned smallest_side = 16;

  std::string path;  ///< As FrameSink takes it. Empty for no video.
  std::optional<double> frames_per_second;
  recording::Excerpt excerpt;
  std::optional<double> shutter;  ///< The share of a frame's time over which it is blurred.

  double rate() const;
};

/// Draws a film frame by frame, with no window and as fast as the machine can. It needs a Desktop
/// all the same, for OpenGL.
Result<> render_video(recording::Player& player, const VideoOptions& video, const Options& options,
                      const Preferences& preferences);

}  // namespace boids::viewer
