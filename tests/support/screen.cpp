#include "tests/support/screen.hpp"

#include <filesystem>

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

namespace boids::test {
namespace {

Words move_to(Pixel at) { return {"mousemove", std::to_string(at.x), std::to_string(at.y)}; }

}  // namespace

Screen::Screen(const Words& xvfb_flags)
    : xvfb_(Words{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-screen",
                  "0", "1280x720x24", "-fbdir", files_.path("")} +
            xvfb_flags) {
  const std::string number = xvfb_.first_line();
  EXPECT_NE(number, "") << xvfb_.err();
  environment_["DISPLAY"] = ":" + number;
  const std::string path = files_.path("Xvfb_screen0");
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const std::size_t size = std::filesystem::file_size(path);
  file_ = {static_cast<unsigned char*>(mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0)), size};
  close(file);
}

Screen::~Screen() { munmap(file_.data(), file_.size()); }

Rgb Screen::at(Pixel pixel) const {
  // Xvfb keeps its screen in an XWD file, which ends with the pixels: blue, green, red, unused.
  const auto bytes = file_.end() - std::ptrdiff_t{4} * ((height - pixel.y) * width - pixel.x);
  return {bytes[2], bytes[1], bytes[0]};
}

std::vector<Pixel> Screen::find(Area area, const Matcher& matches) const {
  std::vector<Pixel> found;
  for (int y = std::max(area.min.y, 0); y < std::min(area.max.y, height); ++y) {
    for (int x = std::max(area.min.x, 0); x < std::min(area.max.x, width); ++x) {
      if (matches(at({x, y}))) found.push_back({x, y});
    }
  }
  return found;
}

void Screen::point(Pixel at) const { xdotool(move_to(at)); }

void Screen::click(Pixel at, int button) const {
  xdotool(move_to(at) + Words{"click", "--delay", "0", std::to_string(button)});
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

void Screen::hold(Pixel at) const { xdotool(move_to(at) + Words{"mousedown", "1"}); }

void Screen::release() const { xdotool({"mouseup", "1"}); }

void Screen::press(const std::string& key) const { xdotool({"key", key}); }

void Screen::type(const std::string& text) const {
  xdotool({"type", "--", text.substr(0, text.find('\n'))});
  if (text.ends_with('\n')) press("Return");
}

void Screen::window(const Words& command) const {
  xdotool(Words{"search", "--name", "^Boids", command[0], "%1"} +
          Words(command.begin() + 1, command.end()));
}

void Screen::xdotool(const Words& arguments) const {
  const Finished finished = run(Words{"xdotool"} + arguments, environment_);
  EXPECT_EQ(finished.code, 0) << finished.err;
}

}  // namespace boids::test
