// The cost of a frame before its draw calls, and a real viewer on software rendering.
#include <thread>

#include <fmt/format.h>

#include "client/sdk/playback.hpp"
#include "client/viewer/draw/boid_geometry.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/sim/edits/edits.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/screen.hpp"
#include "tests/support/server.hpp"
#include "tests/support/worlds.hpp"

namespace boids::bench {
namespace {

sdk::Scene scene_of(const sim::World& world) {
  const BoidTable boids = sim::export_boids(world);
  sdk::Scene scene;
  for (std::size_t i = 0; i < boids.size(); ++i)
    scene.boids.push_back({boids.id[i], boids.position(i), boids.velocity(i)});
  return scene;
}

/// Between two snapshots, with every boid in a window of 1280x720.
struct Drawing {
  Drawing(sim::World world, float boid_radius, float strings) {
    replica.apply(session::describe(world));
    replica.layout.set_boid_radius(boid_radius);
    preferences = with_suggestions(preferences, replica);
    preferences.strings = strings;
    playback.add(scene_of(world), Time());
    test::step(world, 3);
    sdk::Scene later = scene_of(world);
    later.time = snapshot_interval;
    playback.add(later, Time());
    playback.keep_step(-snapshot_interval / 2);
    camera.set_viewport(replica.space(), {{}, {1280, 720}});
    camera.choose(static_cast<viewer::Viewpoint>(preferences.camera));
  }

  void build() {
    const sdk::Scene& scene = playback.scene_at(Time(), replica.space());
    camera.follow(scene, replica.layout.boid_radius(), 1, {});
    geometry.build(scene, replica, camera, preferences, 1);
  }

  sdk::Replica replica;
  sdk::Playback playback;
  viewer::Camera camera;
  viewer::Preferences preferences;
  viewer::BoidGeometry geometry;
};

void measure_frame_building() {
  const sim::World world = warmed_up(bench_of(100'000));
  const auto drawing = [&](const std::string& name, float boid_radius, float strings) {
    return Case{name, 100'000,
                [each = std::make_shared<Drawing>(world, boid_radius, strings)] { each->build(); }};
  };
  std::vector<Case> cases{drawing("far off, as mist", 4, 0),
                          drawing("each as a sprite, with trails", 40, 0),
                          drawing("the same, with strings of 200 units", 40, 200)};
  run_in_turns(cases);
  fmt::print("\n{:<44}{:>8}\n", "building a frame of 100,000 boids", "ms");
  for (Case& each : cases) fmt::print("{:<44}{:>8.2f}\n", each.name, 1000 * each.median_seconds());
}

/// Frames are counted from outside, as changes to a line across the screen.
void watch_viewer(const std::string& name, const test::Screen& screen,
                  const test::Process& viewer) {
  constexpr double seconds = 10;
  std::this_thread::sleep_for(std::chrono::seconds(8));  // Until the last notice has gone.
  const double used = processor_seconds_of(viewer);
  int frames = -1;
  std::vector<test::Rgb> last;
  for (const Time end = Clock::now() + from_seconds(seconds); Clock::now() < end;) {
    std::vector<test::Rgb> line;
    for (int x = 64; x < 944; ++x) line.push_back(screen.at({x, 360}));
    const bool changed = std::exchange(last, line) != line;
    frames += changed ? 1 : 0;
    std::this_thread::sleep_for(std::chrono::milliseconds(changed ? 8 : 3));
  }
  fmt::print("{:<44}{:>10.1f}{:>14.1f}\n", name, frames / seconds,
             100 * (processor_seconds_of(viewer) - used) / seconds);
}

}  // namespace

void measure_perspective() {
  const sim::World world = warmed_up(test::builtin_world("starlings", "count=50000").scenario);
  Drawing drawing(world, world.settings().boid_radius, 0);
  std::vector<Case> cases{{"", world.boid_count(), [&] { drawing.build(); }}};
  run_in_turns(cases, 100);
  fmt::print("\n");
  print_figure(fmt::format("ms to build a frame of 50,000 starlings, {} of them in view",
                           drawing.geometry.sprites.vertices().size() / 3),
               1000 * cases[0].median_seconds());
}

void measure_viewer() {
  measure_frame_building();
  const test::Server server(test::Words{});
  const test::Screen screen;
  const test::Process viewer({test::program_path("boids-viewer"), server.url()},
                             screen.environment());
  fmt::print("\n{:<44}{:>10}{:>14}\n", "the default scenario and looks, 1280x720", "frames/s",
             "% of a core");
  watch_viewer("running", screen, viewer);
  server.json({"pause"});
  watch_viewer("paused", screen, viewer);
  server.json({"resume"});
  screen.window({"windowunmap"});
  watch_viewer("running, minimised", screen, viewer);
}

}  // namespace boids::bench
