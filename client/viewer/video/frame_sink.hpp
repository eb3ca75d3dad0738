#pragma once

#include <memory>
#include <string>

#include "client/viewer/video/exposure.hpp"
#include "common/core/result.hpp"

namespace boids::viewer {

/// Where a video's frames go. Until finish() has succeeded, what was at its path stays there.
class FrameSink {
 public:
  struct Format {
    sf::Vector2u size;
    double frames_per_second;
    bool is_transparent;
  };

  /// An error unless the path names a kind of video that can hold such frames. Its size may be 0.
  static Result<> check(const std::string& path, const Format& format);
  /// The path must have passed check().
  static Result<std::unique_ptr<FrameSink>> open(const std::string& path, const Format& format);
  virtual ~FrameSink() = default;

  virtual Result<> add(FramePixels frame) = 0;
  virtual Result<> finish() = 0;
  /// As people call it: "H.264".
  virtual std::string codec() const = 0;
  virtual bool is_stdout() const { return false; }
};

}  // namespace boids::viewer
