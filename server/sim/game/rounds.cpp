// The phases of a round, and what moves a game from one to the next.
#include "common/core/clock.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/game/game.hpp"
#include "server/sim/measures/standings.hpp"

namespace boids::sim {
namespace {

constexpr std::uint64_t steps_of_a_trend = 60;

void enter(World& world, Phase phase) {
  world.game.phase = phase;
  world.game.phase_began = world.tick;
}

Result<> check_playable(const World& world) {
  TRY(check_has_game(world));
  const Settings& settings = world.settings();
  const auto needs = [](const std::string& score, const std::string& what) {
    return Error{"nobody could score: game.score=" + score + " needs " + what, "game.score"};
  };
  if (settings.game_score == Scoring::catches && settings.game_creature != Creature::hawk)
    return needs("catches", "game.creature=hawk");
  if (settings.game_score == Scoring::followers && settings.game_creature != Creature::leader)
    return needs("followers", "game.creature=leader");
  if (scores_alone(settings)) return Done{};
  for (std::uint32_t team = std::min(settings.game_teams, 1U); team <= settings.game_teams;
       ++team) {
    if (!zones_of_team(world, team, settings.game_teams).empty()) continue;
    const std::string whose = settings.game_teams > 1 ? " for team " + std::to_string(team) : "";
    return settings.game_score == Scoring::in_zone ? needs("in_zone", "a zone" + whose)
                                                   : needs("kept_out", "an absorbing zone" + whose);
  }
  if (settings.game_creature != Creature::none || settings.game_pieces > 0 ||
      settings.cursor_mode != CursorMode::off)
    return Done{};
  return Error{
      "the players would have nothing to do; set game.creature, game.pieces or cursor.mode",
      "game.creature"};
}

/// The new world stands at `tick`.
Change begin_round(World& world, std::uint64_t tick) {
  Scenario next = starting_scenario(world);
  const std::uint32_t seconds = world.settings().game_seconds;
  Game game = world.game;
  if (game.round++ > 0) next.seed = next_seed(next.seed);
  std::erase_if(game.players, [](const Player& each) { return each.away_since.has_value(); });
  game.pieces.clear();
  game.trends.clear();
  game.round_began = tick;
  Change change = restart(world, std::move(next));
  set_clock(world, tick);
  world.game = std::move(game);
  world.game.seconds = seconds;
  line_up(world);
  enter(world, Phase::countdown);
  return change;
}

void end_round(World& world) {
  Game& game = world.game;
  note_trends(world);
  game.results = {.players = {},
                  .teams = game.teams,
                  .ticks = static_cast<std::uint32_t>(world.tick - game.phase_began)};
  std::ranges::copy_if(game.players, std::back_inserter(game.results->players),
                       [&](const Player& each) { return is_listed(world, each); });
  enter(world, Phase::results);
}

void enter_lobby(World& world) {
  for (Player& player : world.game.players) player.score = 0;
  world.game.teams.assign(world.game.teams.size(), {});
  enter(world, Phase::lobby);
}

}  // namespace

Result<> check_has_game(const World& world) {
  if (world.settings().has_game()) return Done{};
  return Error{"this world has no game; choose one, such as hawks, or set game.seconds", "",
               Error::Code::not_found};
}

Result<Change> start_round(World& world) {
  TRY(check_playable(world));
  return begin_round(world, 0);
}

Result<Change> stop_round(World& world) {
  TRY(check_has_game(world));
  world.game.phase == Phase::playing ? end_round(world) : enter_lobby(world);
  return Change();
}

std::optional<std::uint64_t> end_of_phase(const World& world) {
  const Settings& settings = world.settings();
  const Game& game = world.game;
  if (game.phase == Phase::countdown) return game.phase_began + countdown_ticks;
  if (game.phase != Phase::playing && !settings.game_repeat) return std::nullopt;
  const std::uint64_t seconds =
      game.phase == Phase::playing ? game.seconds : settings.game_interval;
  return game.phase_began + seconds * ticks_per_second;
}

GameStep play_game(World& world) {
  GameStep step{keep_in_order(world).value_or(Change())};
  if (!world.settings().has_game()) return step;
  const Phase phase = world.game.phase;
  if (phase == Phase::playing) {
    count_scores(world);
    step.change += place_bots_pieces(world);
  }
  const auto end = end_of_phase(world);
  step.has_new_phase = end && world.tick >= *end;
  if (!step.has_new_phase) {
    const std::uint64_t began = world.game.phase_began;
    if (phase == Phase::playing && (world.tick - began) % ((*end - began) / steps_of_a_trend) == 0)
      note_trends(world);
  } else if (phase == Phase::lobby) {
    if (const Result<> playable = check_playable(world); !playable) {
      enter(world, Phase::lobby);
      return {std::move(step.change), false, playable.error()};
    }
    // The run goes on, so N ticks from now is still tick + N.
    step.change += begin_round(world, world.tick);
  } else if (phase == Phase::countdown) {
    enter(world, Phase::playing);
    note_trends(world);
  } else {
    phase == Phase::playing ? end_round(world) : enter_lobby(world);
  }
  return step;
}

}  // namespace boids::sim
