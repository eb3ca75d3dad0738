#pragma once

#include "client/viewer/things/plan.hpp"
#include "tests/support/clients.hpp"
#include "tests/viewer/rig.hpp"

namespace boids::test {

/// An empty, paused `classic`, with a second member who sees the things in it whole.
class Studio : public testing::Test {
 protected:
  Studio() {
    clear(server);
    EXPECT_TRUE(guest.comes_in());
  }

  const sdk::Replica& replica() const { return guest.client.replica(); }
  void place(const std::string& thing) { ASSERT_EQ(guest.ask("place { " + thing + " }"), ""); }
  /// A square with a side of 200 round the world's middle, which has a hole of 100.
  void place_frame(const std::string& does) {
    place("thing { kind: KIND_ZONE zone { name: 'frame' does: " + does + R"(
      outline { xy: [200, 200, 400, 200, 400, 400, 200, 400] }
      outline { xy: [250, 250, 350, 250, 350, 350, 250, 350] } } })");
  }

  bool comes_to_hold(std::size_t things) {
    return run_until(loop, [&] { return replica().things.size() == things; });
  }
  v1::Thing newest() const { return replica().things.rbegin()->second; }
  bool newest_comes_to(const std::function<bool(const v1::Thing&)>& holds) {
    return run_until(loop, [&] { return !replica().things.empty() && holds(newest()); });
  }
  bool newest_comes_to_span(const Rect& wanted, float slack = 3) {
    return newest_comes_to([&](const v1::Thing& thing) {
      const Rect extent = viewer::extent_of(thing);
      return length(extent.min - wanted.min) < slack && length(extent.max - wanted.max) < slack;
    });
  }
  bool comes_to_be_set(const std::string& key, double number) {
    return run_until(loop, [&] {
      return replica().settings.contains(key) && replica().settings.at(key).number() == number;
    });
  }

  static void select(const Viewer& window, Vec2 at) {
    window.click(tool("Move"));
    ASSERT_TRUE(eventually([&] {
      window.screen.click(window.pixel_of(at));
      return window.has(Wanted("Delete").in("thing"));
    }));
  }

  /// Drags through points of the world.
  static void draw(const Viewer& window, const Path& way) {
    window.screen.hold(window.pixel_of(way.front()));
    for (const Vec2 point : way) window.screen.point(window.pixel_of(point));
    window.screen.release();
  }

  Server server;
  net::Loop loop;
  Guest guest{loop, server.url()};
};

}  // namespace boids::test
