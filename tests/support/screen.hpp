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
  friend Pixel operator+(Pixel a, Pixel b) { return {a.x + b.x, a.y + b.y}; }
  friend std::ostream& operator<<(std::ostream& out, Pixel at) {
    return out << at.x << "," << at.y;
  }
};

/// It ends just before `max`.
struct Area {
  Pixel min;
  Pixel max;

  friend bool operator==(Area, Area) = default;

  Pixel size() const { return {max.x - min.x, max.y - min.y}; }
  /// By fractions of its width and its height.
  Pixel at(double x, double y) const {
    return min + Pixel{static_cast<int>(x * size().x), static_cast<int>(y * size().y)};
  }
  Pixel middle() const { return at(0.5, 0.5); }
  Area part(double left, double top, double right, double bottom) const {
    return {at(left, top), at(right, bottom)};
  }
  Area row(int y) const { return {{min.x, y}, {max.x, y + 1}}; }
  Area grown(int by) const { return {min + Pixel{-by, -by}, max + Pixel{by, by}}; }
  bool contains(Pixel at) const {
    return at.x >= min.x && at.x < max.x && at.y >= min.y && at.y < max.y;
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
  static constexpr Area whole{{}, {width, height}};
  using Matcher = std::function<bool(Rgb)>;

  explicit Screen(const Words& xvfb_flags = {});
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  const Environment& environment() const { return environment_; }

  Rgb at(Pixel pixel) const;
  /// The pixels that match, from top to bottom.
  std::vector<Pixel> find(Area area, const Matcher& matches) const;

  void point(Pixel at) const;
  void click(Pixel at, int button = 1) const;
  void drag(Pixel from, Pixel to, int button = 1) const;
  void press(const std::string& key) const;
  /// A line break at its end is the Enter key.
  void type(const std::string& text) const;
  /// Presses the left button, and leaves it down.
  void hold(Pixel at) const;
  void release() const;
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
