#pragma once

#include <memory>
#include <string>

#include <SFML/Graphics/Image.hpp>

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

}  // namespace boids::viewer
