// The processor's share of a frame, and a real viewer on software rendering.
#include <ctime>
#include <thread>

#include <fmt/format.h>

#include "client/sdk/playback.hpp"
#include "client/viewer/draw/painter.hpp"
#include "client/viewer/framing.hpp"
#include "common/wire/messages.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/sim/edits/edits.hpp"
#include "tests/bench/cases.hpp"
#include "tests/support/server.hpp"
#include "tests/support/worlds.hpp"
#include "tests/viewer/drawing/own_display.hpp"

namespace boids::bench {
namespace {

constexpr std::size_t ticks_to_a_snapshot = 3;

/// A second or so of a world, as a viewer gets it.
struct Broadcast {
  Broadcast(const sim::Scenario& scenario, float pixels_per_unit) {
    sim::World world = warmed_up(scenario);
    replica.apply(session::describe(world));
    wire::Picture picture;
    for (std::uint64_t i = 0; i < 24; ++i, test::step(world, ticks_to_a_snapshot)) {
      v1::Snapshot snapshot;
      snapshot.set_tick(world.tick);
      snapshot.set_time_us(i * 1'000'000 / snapshots_per_second);
      snapshot.mutable_readings()->set_mean_speed(2);
      const BoidTable boids = sim::export_boids(world);
      const Space space = replica.space();
      picture =
          wire::encode_compact(i == 0 ? nullptr : &picture, ticks_to_a_snapshot,
                               {boids, space, wire::step_exponent_for(pixels_per_unit, space)},
                               *snapshot.mutable_compact());
      messages.push_back(snapshot.SerializeAsString());
    }
  }

  sdk::Replica replica;
  std::vector<std::string> messages;
};

using Choices = std::vector<std::pair<std::string, std::string>>;

/// In a window of 1920x1080, from a message's bytes to the last call of OpenGL.
void time_frames(const std::string& name, const Broadcast& broadcast, const Choices& choices,
                 std::optional<float> boid_radius = {}) {
  sdk::Replica replica = broadcast.replica;
  if (boid_radius) replica.layout.set_boid_radius(*boid_radius);
  viewer::Preferences preferences;
  for (const auto& [key, value] : choices)
    require(bool(preferences.set(key, value)), "the benchmark's preferences are right");
  sf::RenderTexture canvas;
  require(canvas.create(1920, 1080), "OpenGL works");
  viewer::Painter painter;
  viewer::Camera camera;
  viewer::Framing framing;
  sdk::SceneDecoder decoder;
  sdk::Playback playback;
  playback.keep_step(snapshot_interval * 7 / 6);
  std::array<std::vector<double>, ticks_to_a_snapshot> milliseconds;
  for (std::size_t frame = 0; frame < ticks_to_a_snapshot * broadcast.messages.size(); ++frame) {
    const Time now(from_seconds(static_cast<double>(frame) / ticks_per_second));
    const std::clock_t began = std::clock();
    if (frame % ticks_to_a_snapshot == 0) {
      v1::Snapshot snapshot;
      sdk::Scene scene = playback.take_spare();
      require(snapshot.ParseFromString(broadcast.messages[frame / ticks_to_a_snapshot]) &&
                  decoder.decode(snapshot, scene),
              "a snapshot decodes");
      playback.add(std::move(scene), now);
    }
    const sdk::Scene& scene = playback.scene_at(now, replica.space());
    framing.place(camera, replica, scene, {{}, {1920, 1080}});
    framing.steer(camera, replica, scene, preferences, std::nullopt);
    painter.paint(canvas,
                  {replica, scene, camera, with_suggestions(preferences, replica), {}, now});
    canvas.display();
    milliseconds[frame % ticks_to_a_snapshot].push_back(
        1000.0 * static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC);
  }
  double sum = 0;
  for (const std::vector<double>& each : milliseconds) sum += median_of(each);
  fmt::print("{:<52}{:>8.2f}{:>18.2f}\n", name, sum / ticks_to_a_snapshot,
             median_of(milliseconds[0]));
}

/// Mesa's driver takes the data and the calls as a graphics card's would, and draws nothing. With a
/// thread of its own it damages memory, in Mesa 22.
test::OwnDisplay display_that_draws_nothing(const std::string& heading) {
  fmt::print("\n{:<52}{:>8}{:>18}\n", heading + ", ms of CPU", "a frame", "with a snapshot");
  return test::OwnDisplay(test::Environment{{"GALLIUM_NOOP", "1"}, {"GALLIUM_THREAD", "0"}});
}

void measure_flat_frames() {
  const Broadcast flat(bench_of(500'000), 0.05F);
  const auto display = display_that_draws_nothing("500,000 boids");
  time_frames("far off, as mist", flat, {});
  time_frames("each as a sprite, with trails", flat, {}, 60);
  time_frames("the same, with strings of 200 units", flat, {{"strings", "200"}}, 60);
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
  const auto deep = [](const std::string& more) {
    return test::builtin_world(
               "bench",
               "count=500000 world.width=22000 world.height=22000 world.depth=1000 " + more)
        .scenario;
  };
  const Broadcast steady(deep(""), 0.4F);
  const Broadcast changing(deep("lifetime.ticks=600 lifetime.spread=90 lifetime.replace=true"),
                           0.4F);
  const Broadcast starlings(test::builtin_world("starlings", "count=50000").scenario, 0.75F);
  const auto display = display_that_draws_nothing("in depth");
  time_frames("500,000 boids, with trails", steady, {});
  time_frames("500,000 birds at dusk", steady, {{"look", "dusk"}, {"shape", "bird"}});
  time_frames("500,000 fish under water", steady, {{"look", "underwater"}, {"shape", "fish"}});
  time_frames("500,000 boids, with births and deaths", changing, {});
  time_frames("50,000 starlings", starlings, {});
}

void measure_viewer() {
  measure_flat_frames();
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
