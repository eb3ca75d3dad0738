// A full room of players on the real server, and whole rounds of bots offline.
#include <fmt/format.h>

#include "server/scenario/builtin.hpp"
#include "tests/bench/venue.hpp"

namespace boids::bench {
namespace {

using test::operator+;

void measure_full_room(const std::string& game) {
  const Venue venue({game, "--set", "count=5000", "--set", "game.seconds=600"}, 1);
  venue.server.json({"game", "start"});
  venue.server.json({"step", std::to_string(3 * ticks_per_second)});
  venue.server.json({"resume"});
  const auto [report, cores] =
      venue.load_with_cores({.viewers = 200, .duration = std::chrono::seconds(8), .plays = true});
  fmt::print("{:<28}{:>9.1f}{:>13.1f}{:>11}{:>7}{:>7.2f}{:>8.0f}{:>14.0f}\n", game,
             report.ticks_per_second, report.snapshots_per_second, report.fewest_creatures,
             venue.server.json({"status"})["boids"].get<int>(), cores, report.kbit_per_second,
             report.turn_p95_ms.value_or(0));
}

double seconds_to_simulate(const test::Words& arguments) {
  const Time began = Clock::now();
  const test::Finished finished = test::simulate(arguments + test::Words{"--threads", "1"});
  if (finished.code != 0) throw std::runtime_error(finished.err);
  return to_seconds(Clock::now() - began);
}

void measure_round(const std::string& game, std::uint32_t times) {
  const sim::Settings settings = scenario::load_builtin(game)->settings;
  const std::uint32_t boids = times * settings.species[0].count;
  const std::uint32_t bots = times * settings.game_bots;
  const test::Words world{
      "--scenario", game,
      "--set",      fmt::format("count={}", boids),
      "--set",      fmt::format("game.bots={}", bots),
      "--ticks",    std::to_string((3 + settings.game_seconds) * ticks_per_second)};
  const double with = seconds_to_simulate(world);
  const double without = seconds_to_simulate(world + test::Words{"--set", "game.seconds=0"});
  fmt::print("{:<28}{:>9}{:>9}{:>11.2f}{:>14.2f}{:>9.2f}\n", game, boids, bots, with, without,
             with / without);
}

}  // namespace

void measure_games() {
  fmt::print("\n{:<28}{:>9}{:>13}{:>11}{:>7}{:>7}{:>8}{:>14}\n", "200 players, 5,000 boids",
             "ticks/s", "snapshots/s", "creatures", "boids", "cores", "kbit/s", "turn p95, ms");
  for (const char* const game : {"hawks", "pipers"}) measure_full_room(game);
  fmt::print("\n{:<28}{:>9}{:>9}{:>11}{:>14}{:>9}\n", "a round of bots, one thread", "boids",
             "bots", "seconds", "with no game", "ratio");
  for (const std::uint32_t times : {1U, 10U}) {
    for (const char* const game : {"hawks", "sheepdogs", "pipers", "defend"})
      measure_round(game, times);
  }
}

}  // namespace boids::bench
