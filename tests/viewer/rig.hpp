#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "tests/support/server.hpp"
#include "tests/support/worlds.hpp"
#include "tests/viewer/controls.hpp"

// Real viewers under Xvfb, driven by real input events, and judged by their pixels and the server.
// A viewer says where its controls and its world are, so that no test knows the layout.

namespace boids::test {

inline bool is_boid(Rgb pixel) { return pixel.green > 120; }
inline bool is_predator(Rgb pixel) { return pixel == Rgb{255, 64, 72}; }
inline bool is_obstacle(Rgb pixel) { return pixel == Rgb{98, 110, 150}; }
inline bool is_warning_text(Rgb pixel) {
  return pixel.red > 200 && pixel.green > 140 && pixel.blue < 100;
}

class Viewer {
 public:
  /// `launcher` goes in front of the command, as env does.
  explicit Viewer(const Words& arguments, Environment environment = {}, const Words& launcher = {},
                  std::shared_ptr<const Screen> display = std::make_shared<Screen>())
      : display_(std::move(display)),
        process(launcher + Words{program_path("boids-viewer")} + arguments,
                with_own(std::move(environment))) {}
  /// Waits until it shows the session. It has no trails unless `more` asks for them: they are much
  /// of the work of a frame that is drawn in software.
  Viewer(const std::string& url, const std::string& name, const Words& more = {})
      : Viewer(Words{url, "--name", name, "--prefer", "trails=0"} + more) {
    EXPECT_TRUE(comes_in()) << process.err();
  }

  bool comes_in() const { return comes_to_have(any("world")); }

  // Controls.

  bool has(const Wanted& wanted) const { return !controls_.all(wanted).empty(); }
  bool comes_to_have(const Wanted& wanted) const {
    return eventually([&] { return has(wanted); });
  }
  bool comes_to_lose(const Wanted& wanted) const {
    return eventually([&] { return !has(wanted); });
  }
  bool comes_to_choose(const Wanted& wanted) const {
    return eventually([&] { return find(wanted).is_chosen; });
  }

  /// The first that fits. If none ever comes, the test ends with a list of what is there.
  Control find(const Wanted& wanted) const {
    std::vector<Control> found;
    if (!eventually([&] { return !(found = controls_.all(wanted)).empty(); }))
      give_up("there is no", wanted);
    return found.front();
  }

  /// Scrolls to it, and puts the pointer on it. The viewer has then handled all earlier input.
  Control point_at(const Wanted& wanted) const {
    Control found;
    const bool is_there = eventually([&] {
      found = find(wanted);
      const Pixel middle = found.area.middle();
      if (found.view.contains(middle)) return point_near(middle) && find(wanted).area == found.area;
      screen.click(found.view.middle(), middle.y < found.view.min.y ? wheel_up : wheel_down);
      point_near(found.view.middle());
      return false;
    });
    if (!is_there) give_up("the pointer cannot reach", wanted);
    return found;
  }

  void click(const Wanted& wanted) const {
    point_at(wanted);
    screen.click(controls_.pointer());
  }
  /// Clicks a box, and types.
  void type(const Wanted& box, const std::string& text) const {
    click(box);
    screen.type(text);
  }
  /// Opens a list, and clicks one of its lines.
  void choose(const Wanted& list, const std::string& line) const {
    click(list);
    click(any("line", line));
  }
  /// In the dialog, once that has opened.
  void choose_file(const std::string& path) const {
    click(any("box").in("files"));
    screen.press("ctrl+a");
    screen.type(path + "\n");
  }

  /// What the box beside a slider says.
  double number_of(const std::string& slider) const {
    return std::stod(find(any("box").beside(slider)).names[0]);
  }
  /// Drags a slider past its right end, and returns its number there.
  double drag_to_top(const std::string& slider) const {
    const Area area = point_at(slider).area;
    screen.drag(area.middle(), area.at(1.05, 0.5));
    point_at(slider);
    return number_of(slider);
  }

  // The world.

  Area world() const { return find(any("world")).area; }
  Pixel middle() const { return world().middle(); }
  /// What the camera fills: it reaches a pixel under the controls.
  Area picture() const { return world().grown(1); }
  /// While the whole world is shown. The usual size is that of `classic`.
  float pixels_to_a_unit(Vec2 world_size = {600, 600}) const {
    const Pixel size = picture().size();
    return std::min(static_cast<float>(size.x) / world_size.x,
                    static_cast<float>(size.y) / world_size.y);
  }
  /// Of a point of `classic`, while the whole world is shown.
  Pixel pixel_of(Vec2 point) const {
    const Vec2 offset = (point - Vec2{300, 300}) * pixels_to_a_unit();
    return middle() + Pixel{static_cast<int>(offset.x), static_cast<int>(offset.y)};
  }

  // Pixels.

  std::size_t count(const Screen::Matcher& thing, Pixel near, int reach = 20) const {
    return screen.find(Area{near, near}.grown(reach), thing).size();
  }
  bool shows(const Screen::Matcher& thing, Pixel near, int reach = 20) const {
    return count(thing, near, reach) > 0;
  }
  bool shows(const Screen::Matcher& thing, const Wanted& on) const {
    return !screen.find(find(on).area, thing).empty();
  }
  bool comes_to_show(const Screen::Matcher& thing, Pixel near, int reach = 20) const {
    return eventually([&] { return shows(thing, near, reach); });
  }
  bool comes_to_show(const Screen::Matcher& thing, const Wanted& on) const {
    return eventually([&] { return shows(thing, on); });
  }
  bool comes_to_lack(const Screen::Matcher& thing, Pixel near, int reach = 20) const {
    return eventually([&] { return !shows(thing, near, reach); });
  }

  /// Whether the banner says that something is wrong.
  bool warns() const {
    const auto is_banner = [](Rgb pixel) { return pixel == Rgb{150, 82, 10}; };
    return std::ranges::any_of(controls_.all(any("text").in("world")), [&](const Control& text) {
      return !screen.find(text.area, is_banner).empty();
    });
  }
  /// The pane "world" has the feed's last lines.
  bool comes_to_complain(const std::string& pane = "world") const {
    return comes_to_show(is_warning_text, any("warning").in(pane));
  }

 private:
  static constexpr int wheel_up = 4;
  static constexpr int wheel_down = 5;

  Environment with_own(Environment environment) const {
    environment.insert(display_->environment().begin(), display_->environment().end());
    environment.merge(controls_.environment());
    return environment;
  }

  /// Waits until the viewer has seen the move. It aims to the left and to the right in turn, so
  /// that there always is a move, and two clicks never make a double one.
  bool point_near(Pixel at) const {
    at.x += aside_ = -aside_;
    screen.point(at);
    return eventually([&] { return controls_.pointer() == at; });
  }

  [[noreturn]] void give_up(const std::string& why, const Wanted& wanted) const {
    throw std::runtime_error(why + " " + wanted.text() + ". The viewer has:\n" + controls_.text() +
                             process.err());
  }

  std::shared_ptr<const Screen> display_;
  mutable ControlList controls_;
  mutable int aside_ = 4;

 public:
  const Screen& screen = *display_;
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
