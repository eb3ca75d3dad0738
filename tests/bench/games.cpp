// A full room of players on the real server, and whole rounds of bots offline.
#include <regex>

#include <fmt/format.h>

#include "tests/bench/venue.hpp"

namespace boids::bench {
namespace {

using test::operator+;

void measure_full_room(const std::string& game) {
  const Venue venue(
      {game, "--set", "count=5000", "--set", "population.limit=5000", "--set", "game.seconds=600"},
      1);
  venue.server.json({"game", "start"});
  venue.server.json({"step", std::to_string(3 * ticks_per_second)});
  venue.server.json({"resume"});
  const auto [report, cores] = venue.load_with_cores(200, /*plays=*/true);
  fmt::print("{:<28}{:>9.1f}{:>13.1f}{:>11}{:>7}{:>7.2f}{:>8.0f}{:>14.0f}\n", game,
             report.ticks_per_second, report.snapshots_per_second, report.fewest_creatures,
             venue.server.json({"status"})["boids"].get<int>(), cores, report.kbit_per_second,
             report.turn_p95_ms.value_or(0));
}

/// The seconds that it took, and its summary.
std::pair<double, nlohmann::json> simulated(const test::Words& arguments) {
  const Time began = Clock::now();
  const test::Finished finished =
      test::simulate(arguments + test::Words{"--threads", "1", "--json"});
  if (finished.code != 0) throw std::runtime_error(finished.err);
  return {to_seconds(Clock::now() - began), nlohmann::json::parse(finished.out)};
}

/// A scenario's file with ten times the boids and bots, in a world of the same size.
std::string tenfold(const std::string& scenario) {
  return std::regex_replace(scenario, std::regex("(count|limit|rate|bots) = [1-9][0-9]*"), "$&0");
}

void measure_round(const std::string& name, const std::string& scenario) {
  const test::Sandbox files;
  const test::Words world{"--scenario", files.write("game.toml", scenario)};
  const auto [with, summary] = simulated(world);
  const auto [without, plain] =
      simulated(world + test::Words{"--set", "game.seconds=0", "--ticks", summary["ticks"].dump()});
  fmt::print("{:<28}{:>9}{:>9}{:>9}{:>9.2f}{:>14.2f}{:>9.2f}\n", name, summary["ticks"].dump(),
             summary["boids"].dump(), summary["parameters"]["game.bots"].dump(), with, without,
             with / without);
}

}  // namespace

void measure_games() {
  fmt::print("\n{:<28}{:>9}{:>13}{:>11}{:>7}{:>7}{:>8}{:>14}\n", "200 players, 5,000 boids",
             "ticks/s", "snapshots/s", "creatures", "boids", "cores", "kbit/s", "turn p95, ms");
  for (const char* const game : {"hawks", "pipers"}) measure_full_room(game);
  fmt::print("\n{:<28}{:>9}{:>9}{:>9}{:>9}{:>14}{:>9}\n", "a round of bots, one thread", "ticks",
             "boids", "bots", "seconds", "with no game", "ratio");
  for (const std::string game : {"hawks", "sheepdogs", "pipers", "defend"}) {
    const std::string scenario =
        test::run({test::program_path("boids-server"), "scenarios", game}).out;
    measure_round(game, scenario);
    measure_round(game + ", ten times", tenfold(scenario));
  }
}

}  // namespace boids::bench
