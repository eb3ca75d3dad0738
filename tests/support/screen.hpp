#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace boids::test {

struct Pixel {
  int x = 0;
  int y = 0;

  friend bool operator==(Pixel, Pixel) = default;
};

struct Rgb {
  int red = 0;
  int green = 0;
  int blue = 0;

  friend bool operator==(Rgb, Rgb) = default;
};

/// A virtual display of 1280x720, which a viewer's window fills, with a real mouse and keyboard.
class Screen {
 public:
  Screen();

  const Environment& environment() const { return environment_; }

  /// The pixels between two corners that match, from top to bottom.
  std::vector<Pixel> find(Pixel from, Pixel to, const std::function<bool(Rgb)>& matches) const;

  void click(Pixel at, int button = 1) const;
  void drag(Pixel from, Pixel to, int button = 1) const;
  void press(const std::string& key) const;
  /// Moves the mouse there, and keeps the key down.
  void hold(const std::string& key, Pixel at) const;

 private:
  void xdotool(const Words& arguments) const;

  Sandbox files_;
  Process xvfb_;
  Environment environment_;
};

}  // namespace boids::test
