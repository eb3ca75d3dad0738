// What depth costs, and how the search for the nearest few compares with a k-d tree.
#include <fmt/format.h>
#include <nanoflann.hpp>

#include "server/scenario/builtin.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/bench/venue.hpp"
#include "tests/support/worlds.hpp"

namespace boids::bench {
namespace {

using namespace std::chrono_literals;

/// Within the widest of the rules' radii.
double neighbours_in(sim::World world) {
  world.scenario.settings.measure_radius = world.settings().species[0].cohesion_radius;
  return sim::mean_neighbours(world);
}

sim::Scenario bench_in_cube(float side) {
  sim::Scenario scenario = bench_of(100'000);
  scenario.settings.width = scenario.settings.height = scenario.settings.depth = std::round(side);
  return scenario;
}

/// Boids gather, so the side that gives as many neighbours has to be found by trying.
sim::World cube_with(double neighbours) {
  float side = 1700;
  for (int attempt = 0;; ++attempt) {
    sim::World world = warmed_up(bench_in_cube(side));
    const double ratio = neighbours_in(world) / neighbours;
    if ((ratio >= 1 && ratio < 1.02) || attempt == 5) return world;
    side *= static_cast<float>(std::cbrt(ratio / 1.01));
  }
}

/// As nanoflann reads points.
struct Cloud {
  std::vector<std::array<float, 3>> points;

  std::size_t kdtree_get_point_count() const { return points.size(); }
  float kdtree_get_pt(std::size_t i, std::size_t axis) const { return points[i][axis]; }
  bool kdtree_get_bbox(auto& /*box*/) const { return false; }
};

/// The points are in the engine's order, which is kind to the tree's cache too. It does not look
/// across the wrapped edges.
Case tree_case(const sim::Flock& flock) {
  using Tree =
      nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3>;
  Cloud cloud;
  for (std::size_t i = 0; i < flock.size(); ++i)
    cloud.points.push_back({flock.x[i], flock.y[i], flock.z[i]});
  return {"nanoflann", flock.size(), [cloud] {
            const Tree tree(3, cloud, {10});
            std::array<std::uint32_t, 8> found{};  // Seven, and the boid itself.
            std::array<float, 8> squared{};
            for (const auto& point : cloud.points) {
              require(tree.knnSearch(point.data(), found.size(), found.data(), squared.data()) ==
                          found.size(),
                      "the tree finds every boid's neighbours");
            }
          }};
}

ctl::LoadReport live_starlings(std::uint32_t birds, std::size_t viewers) {
  const Venue venue({"starlings", "--set", "count=" + std::to_string(birds)}, 1200);
  return venue.load(viewers, 6s);
}

}  // namespace

void measure_depth() {
  const sim::World flat = warmed_up(bench_of(100'000));
  const sim::World deep = cube_with(neighbours_in(flat));
  sim::Scenario by_rank = deep.scenario;
  by_rank.settings = *sim::assigned(
      by_rank.settings,
      test::assignments("separation.nearest=7 alignment.nearest=7 cohesion.nearest=7 "
                        "separation.radius=400 alignment.radius=400 "
                        "cohesion.radius=400"));
  const sim::World nearest = warmed_up(by_rank);
  std::vector<Case> cases{
      engine_case("bench", flat, {.rewinds = true}),
      engine_case("bench in a cube", deep, {.rewinds = true}),
      engine_case("the same, with the nearest 7 for each rule", nearest, {.rewinds = true}),
      tree_case(nearest.flocks[0])};
  run_in_turns(cases, 21, 2);
  fmt::print("\n{:<68}{:>8}\n", "100,000 boids, one thread", "ns a boid");
  for (Case& each : cases) fmt::print("{:<68}{:>8.1f}\n", each.name, each.ns_per_boid());
  const auto ratio = [&](std::size_t a, std::size_t b) {
    return cases[a].ns_per_boid() / cases[b].ns_per_boid();
  };
  print_figure(fmt::format("depth over flat, with {:.1f} and {:.1f} neighbours",
                           neighbours_in(deep), neighbours_in(flat)),
               ratio(1, 0));
  print_figure("the nearest 7 over flat", ratio(2, 0));
  print_figure("nanoflann's tree and queries over flat", ratio(3, 0));
}

void measure_depth_live() {
  const ctl::LoadReport report = live_starlings(50'000, 4);
  fmt::print("\n");
  print_figure("ticks a second of 50,000 starlings, with storage and 4 viewers",
               report.ticks_per_second);
  print_figure("bits a bird at one pixel a unit, every byte on the socket", report.bits_per_boid);
  const Venue cube({"bench", "--set", "count=10000", "--set", "world.width=800", "--set",
                    "world.height=800", "--set", "world.depth=800"},
                   300);
  print_figure("the same for 10,000 of bench in a cube", cube.load(1, 3s).bits_per_boid);
}

}  // namespace boids::bench
