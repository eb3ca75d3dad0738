#pragma once

#include <string>

#include "tests/support/screen.hpp"
#include "tests/support/server.hpp"
#include "tests/support/worlds.hpp"

// Real viewers under Xvfb, driven by real input events, and judged by their pixels and the server.

namespace boids::test {

inline bool is_boid(Rgb pixel) { return pixel.green > 120; }
inline bool is_predator(Rgb pixel) { return pixel == Rgb{255, 64, 72}; }
inline bool is_obstacle(Rgb pixel) { return pixel == Rgb{98, 110, 150}; }
inline bool is_chosen(Rgb pixel) { return pixel == Rgb{48, 104, 180}; }
inline bool is_warning_text(Rgb pixel) {
  return pixel.red > 200 && pixel.green > 140 && pixel.blue < 100;
}

inline constexpr Pixel world_corner{64, 38};
inline constexpr Pixel world_end{944, 688};
inline constexpr Pixel world_middle{504, 363};
/// For `classic`'s world of 600x600.
inline constexpr float pixels_to_a_unit = 652.0F / 600;
inline Pixel pixel_of(Vec2 point) {
  return {world_middle.x + static_cast<int>((point.x - 300) * pixels_to_a_unit),
          world_middle.y + static_cast<int>((point.y - 300) * pixels_to_a_unit)};
}

inline constexpr Pixel rules_tab{973, 53};
inline constexpr Pixel world_tab{1028, 53};
inline constexpr Pixel people_tab{1082, 53};
inline constexpr Pixel look_tab{1136, 53};
inline constexpr Pixel plots_tab{1184, 53};
inline constexpr Pixel inspect_tab{1240, 53};
/// The rows of a tab are 28 pixels apart.
inline Pixel panel_row(int row, int x) { return {x, 85 + 28 * row}; }

struct Viewer {
  explicit Viewer(const Words& arguments, Environment environment = {})
      : process(Words{program_path("boids-viewer")} + arguments,
                with_display(std::move(environment))) {}
  /// Waits until it shows the session.
  Viewer(const std::string& url, const std::string& name, const Words& more = {})
      : Viewer(Words{url, "--name", name} + more) {
    EXPECT_TRUE(comes_in()) << process.err();
  }

  Environment with_display(Environment environment) const {
    environment.insert(screen.environment().begin(), screen.environment().end());
    return environment;
  }

  /// The panel's first heading is there only with a session.
  bool comes_in() const {
    return eventually([&] { return !screen.find({1150, 100}, {1160, 190}, is_heading).empty(); });
  }
  static bool is_heading(Rgb pixel) { return pixel.blue > 55 && pixel.blue < 90 && pixel.red < 50; }

  std::size_t count(const Screen::Matcher& thing, Pixel near, int reach = 20) const {
    return screen.find({near.x - reach, near.y - reach}, {near.x + reach, near.y + reach}, thing)
        .size();
  }
  bool shows(const Screen::Matcher& thing, Pixel near, int reach = 20) const {
    return count(thing, near, reach) > 0;
  }
  bool comes_to_show(const Screen::Matcher& thing, Pixel near, int reach = 20) const {
    return eventually([&] { return shows(thing, near, reach); });
  }
  bool comes_to_lack(const Screen::Matcher& thing, Pixel near, int reach = 20) const {
    return eventually([&] { return !shows(thing, near, reach); });
  }
  /// The banner.
  bool warns() const {
    return shows([](Rgb pixel) { return pixel == Rgb{150, 82, 10}; }, {world_middle.x, 60});
  }
  /// In the feed's last lines.
  bool comes_to_complain() const { return comes_to_show(is_warning_text, {130, 640}, 44); }

  /// Opens a list, and clicks one of its lines, from 0.
  void choose(Pixel list, int line) const {
    screen.click(list);
    screen.click({list.x, list.y + 27 + 20 * line});
  }

  /// The box of a dialog, with the keyboard.
  void choose_file(const std::string& path) const {
    EXPECT_TRUE(comes_to_show(is_chosen, {850, 546}, 4));
    screen.click({600, 546});
    screen.press("ctrl+a");
    screen.type(path + "\n");
  }

  Screen screen;
  Process process;
};

/// An empty, paused world, so that whatever appears was put there by the test.
inline void clear(const Server& server) { server.json({"reset", "--set", "count=0", "--paused"}); }

inline void put_boids(const Server& server, const std::string& rows) {
  const Sandbox files;
  server.json({"import", files.write("boids.csv", "x,y,vx,vy\n" + rows)});
}

/// Whether a key of what boidsctl prints comes to have the value.
inline bool comes_to_say(const Server& server, const std::string& verb, const std::string& key,
                         const nlohmann::json& value) {
  return eventually([&] { return server.json({verb})[key] == value; });
}

}  // namespace boids::test
