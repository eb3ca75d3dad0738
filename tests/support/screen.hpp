#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace boids::test {

struct Pixel {
  int x = 0;
  int y = 0;

  friend bool operator==(Pixel, Pixel) = default;
  friend std::ostream& operator<<(std::ostream& out, Pixel at) {
    return out << at.x << "," << at.y;
  }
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
  static constexpr int width = 1280;
  static constexpr int height = 720;
  using Matcher = std::function<bool(Rgb)>;

  explicit Screen(const Words& xvfb_flags = {});
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  const Environment& environment() const { return environment_; }

  Rgb at(Pixel pixel) const;
  /// The pixels between two corners that match, from top to bottom.
  std::vector<Pixel> find(Pixel from, Pixel to, const Matcher& matches) const;

  void point(Pixel at) const;
  void click(Pixel at, int button = 1) const;
  void drag(Pixel from, Pixel to, int button = 1) const;
  void press(const std::string& key) const;
  /// A line break at its end is the Enter key.
  void type(const std::string& text) const;
  /// For anything else.
  void xdotool(const Words& arguments) const;
  /// The same for the window of a viewer, such as `windowunmap`.
  void window(const Words& command) const;

 private:
  Sandbox files_;
  Process xvfb_;
  Environment environment_;
  std::span<unsigned char> file_;
};

}  // namespace boids::test
