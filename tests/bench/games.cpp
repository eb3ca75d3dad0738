// A full room of players on the real server.
#include <fmt/format.h>

#include "tests/bench/venue.hpp"

namespace boids::bench {
namespace {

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

}  // namespace

void measure_games() {
  fmt::print("\n{:<28}{:>9}{:>13}{:>11}{:>7}{:>7}{:>8}{:>14}\n", "200 players, 5,000 boids",
             "ticks/s", "snapshots/s", "creatures", "boids", "cores", "kbit/s", "turn p95, ms");
  for (const char* const game : {"hawks", "pipers"}) measure_full_room(game);
}

}  // namespace boids::bench
