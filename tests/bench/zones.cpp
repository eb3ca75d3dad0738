// What zones cost, and how soon they act.
#include <numbers>

#include <fmt/format.h>

#include "common/tracing/tracing.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/engine.hpp"
#include "tests/bench/venue.hpp"
#include "tests/support/clients.hpp"
#include "tests/unit/tracing/mazes.hpp"

namespace boids::bench {
namespace {

sim::Scenario with_zone(sim::Scenario scenario, const std::string& name, Does does,
                        Outline outline) {
  sim::Thing zone{.kind = ThingKind::zone, .name = name, .does = does};
  sim::set_outline(zone, std::move(outline));
  scenario.things.push_back(zone);
  return scenario;
}

Outline filling(const Result<Tracing>& traced, const Rect& box) {
  return stretched(traced->outline, traced->frame, fitted(traced->frame.size(), box));
}

/// An island of 5,000 corners. The more bays it has, the more boids are near its shore.
Outline island_in(const Rect& world, float bays) {
  Path shore;
  for (int i = 0; i < 5000; ++i) {
    const float angle = static_cast<float>(i) / 2500 * std::numbers::pi_v<float>;
    const float radius = (0.3F + 0.08F * std::sin(bays * angle)) * world.size().x;
    shore.push_back(world.middle() + Vec2{std::cos(angle), std::sin(angle)} * radius);
  }
  return {shore};
}

void measure_ticks(std::uint32_t boids, int rooms) {
  const sim::Scenario plain = bench_of(boids);
  const Rect world{{}, plain.settings.space().size().xy()};
  const Outline maze = filling(tracing::trace_picture(test::Maze(rooms, 1).picture()), world);
  const float room = world.size().x / static_cast<float>(rooms);
  const std::array goal =
      Rect{world.max - Vec2{room, room} * 0.8F, world.max - Vec2{room, room} * 0.3F}.corners();
  const std::vector<std::pair<std::string, sim::Scenario>> scenarios{
      {"bench", plain},
      {"blocked by an island with 5 bays", with_zone(plain, "z", Does::block, island_in(world, 5))},
      {"blocked by an island with 40 bays",
       with_zone(plain, "z", Does::block, island_in(world, 40))},
      {"counted on that island", with_zone(plain, "z", Does::count, island_in(world, 40))},
      {fmt::format("led through a maze of {0} by {0} rooms", rooms),
       with_zone(with_zone(plain, "maze", Does::block, maze), "goal", Does::lead,
                 {{goal.begin(), goal.end()}})},
      {"gathered in a word",
       with_zone(plain, "z", Does::gather, filling(tracing::trace_text("TOGETHER"), world))}};
  // A zone also crowds the boids, which any tick pays for. So each flock is timed without it too.
  std::vector<Case> cases;
  for (const auto& [name, scenario] : scenarios) {
    sim::World flown = warmed_up(scenario);
    cases.push_back(engine_case(name, flown, {.rewinds = true}));
    sim::remove_all_things(flown).take();
    flown.memo = std::make_shared<sim::Memo>();
    cases.push_back(engine_case("", flown, {.rewinds = true}));
  }
  run_in_turns(cases, 21, 3);
  fmt::print("\n{:<44}{:>12}{:>14}{:>30}\n", fmt::format("{} boids, one thread", boids),
             "ns a boid", "over bench", "over the same boids, no zone");
  for (std::size_t i = 0; i < cases.size(); i += 2) {
    const double own = cases[i].ns_per_boid();
    fmt::print("{:<44}{:>12.1f}{:>14.2f}{:>30.2f}\n", cases[i].name, own,
               own / cases[0].ns_per_boid(), own / cases[i + 1].ns_per_boid());
  }
}

/// The median time from sending a request until a snapshot shows a tick that came after it.
double milliseconds_until_flown(const std::string& scenario, const std::string& request) {
  const Venue venue({scenario}, 900);
  net::Loop loop;
  test::Guest guest(loop, venue.server.url());
  std::vector<double> times;
  for (int i = 0; i < 15 && guest.comes_in() && guest.sees_ticks(10); ++i) {
    const Time began = Clock::now();
    const std::uint64_t applied = guest.client.call(test::request(request))->tick();
    test::run_until(loop, [&] { return guest.snapshot.tick() > applied; });
    times.push_back(1000 * to_seconds(Clock::now() - began));
    guest.ask("undo {}");
  }
  return median_of(times);
}

}  // namespace

void measure_zones() {
  measure_ticks(100'000, 30);
  measure_ticks(5000, 12);
  print_figure("from a word to a snapshot of boids that have turned to it, ms",
               milliseconds_until_flown("murmuration",
                                        "place { thing { kind: KIND_ZONE zone { does: DOES_GATHER "
                                        "} } drawing { text: 'TOGETHER' } }"));
  print_figure(
      "from a new wall in the maze to a snapshot on the new way, ms",
      milliseconds_until_flown(
          "maze", "place { thing { kind: KIND_WALL at { x: 750 y: 750 } to { x: 750 y: 890 } } }"));
}

}  // namespace boids::bench
