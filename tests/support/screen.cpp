#include "tests/support/screen.hpp"

#include <gtest/gtest.h>

namespace boids::test {
namespace {

constexpr int width = 1280;
constexpr int height = 720;

Words move_to(Pixel at) { return {"mousemove", std::to_string(at.x), std::to_string(at.y)}; }

}  // namespace

Screen::Screen()
    : xvfb_({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-screen", "0",
             "1280x720x24", "-fbdir", files_.path("")}) {
  const std::string number = xvfb_.first_line();
  EXPECT_NE(number, "") << xvfb_.err();
  environment_["DISPLAY"] = ":" + number;
}

std::vector<Pixel> Screen::find(Pixel from, Pixel to,
                                const std::function<bool(Rgb)>& matches) const {
  // Xvfb keeps its screen in an XWD file, which ends with the pixels: blue, green, red, unused.
  const std::string file = content_of(files_.path("Xvfb_screen0"));
  const auto* const pixels = reinterpret_cast<const unsigned char*>(file.data() + file.size()) -
                             std::ptrdiff_t{4} * width * height;
  std::vector<Pixel> found;
  for (int y = from.y; y < to.y; ++y) {
    for (int x = from.x; x < to.x; ++x) {
      const unsigned char* const pixel = pixels + std::ptrdiff_t{4} * (y * width + x);
      if (matches({pixel[2], pixel[1], pixel[0]})) found.push_back({x, y});
    }
  }
  return found;
}

void Screen::click(Pixel at, int button) const {
  xdotool(move_to(at) + Words{"click", std::to_string(button)});
}

void Screen::drag(Pixel from, Pixel to, int button) const {
  constexpr int steps = 10;
  Words script = move_to(from) + Words{"mousedown", std::to_string(button)};
  for (int i = 1; i <= steps; ++i) {
    const Pixel at{from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * i / steps};
    script = script + move_to(at) + Words{"sleep", "0.02"};
  }
  xdotool(script + Words{"mouseup", std::to_string(button)});
}

void Screen::press(const std::string& key) const { xdotool({"key", key}); }

void Screen::hold(const std::string& key, Pixel at) const {
  xdotool(move_to(at) + Words{"keydown", key});
}

void Screen::xdotool(const Words& arguments) const {
  const Finished finished = run(Words{"xdotool"} + arguments, environment_);
  EXPECT_EQ(finished.code, 0) << finished.err;
}

}  // namespace boids::test
