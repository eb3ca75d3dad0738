#pragma once

#include <memory>
#include <string>

#include <SFML/Graphics/Image.hpp>

#include "client/recording/player.hpp"
#include "client/viewer/app/options.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "common/core/result.hpp"

namespace boids::viewer {

/// Where a video's frames go. Until finish() has succeeded, what was at its path stays there.
class FrameSink {
 public:
  /// Whether open() takes it: FILE.mp4, FILE.gif, FOLDER/, or - for MP4 on standard output.
  static bool takes(const std::string& path);
  static Result<std::unique_ptr<FrameSink>> open(const std::string& path, sf::Vector2u size,
                                                 double frames_per_second);
  virtual ~FrameSink() = default;

  virtual Result<> add(const sf::Image& frame) = 0;
  virtual Result<> finish() = 0;
  virtual bool is_stdout() const { return false; }
};

struct VideoOptions {
  static constexpr unsigned smallest_side = 16;

  std::string path;  ///< As FrameSink takes it. Empty for no video.
  std::optional<double> frames_per_second;
  std::optional<double> seconds;
};

/// Draws a recording frame by frame, with no window and as fast as the machine can. It needs a
/// Desktop all the same, for OpenGL.
Result<> render_video(recording::Player& player, const VideoOptions& video, const Options& options,
                      const Preferences& preferences);

}  // namespace boids::viewer
