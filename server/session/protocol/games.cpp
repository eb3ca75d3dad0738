#include "server/session/protocol/games.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "common/core/clock.hpp"
#include "common/core/text.hpp"
#include "common/csv/boid_writer.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/sim/game/game.hpp"
#include "server/sim/measures/standings.hpp"

namespace boids::session {
namespace {

static_assert(v1::Game::PHASE_RESULTS == static_cast<int>(sim::Phase::results) + 1);
static_assert(v1::Game::CREATURE_LEADER == static_cast<int>(sim::Creature::leader));

using Teams = google::protobuf::RepeatedPtrField<v1::Team>;

std::string team_name(std::size_t team, std::size_t teams) {
  return team == 0 ? "" : teams == 1 ? "Everyone" : sim::team_names.at(team - 1);
}

void write_teams(std::span<const sim::Tally> tallies, Teams& out) {
  for (std::size_t i = 0; i < tallies.size(); ++i) {
    v1::Team& team = *out.Add();
    team.set_name(team_name(i + 1, tallies.size()));
    team.set_colour(sim::player_colours.at(i));
    team.set_score(tallies[i].score);
    if (tallies[i].out_of) team.set_out_of(*tallies[i].out_of);
  }
}

v1::Player player_to_wire(const sim::Player& player, std::size_t teams, std::uint32_t place = 0) {
  v1::Player out;
  out.set_id(player.id);
  out.set_member(player.member);
  out.set_name(player.name);
  out.set_colour(sim::player_colours.at(player.shown_colour(teams)));
  out.set_team(player.team);
  out.set_score(player.score);
  out.set_away(player.away_since.has_value());
  out.set_place(place);
  return out;
}

std::string goal_of(const sim::World& world) {
  const sim::Settings& settings = world.settings();
  static const std::string unnamed = sim::default_settings().species[0].name;
  const bool is_named = settings.species.size() == 1 && settings.species[0].name != unnamed;
  const std::string boids = is_named ? settings.species[0].name : "boids";
  const auto zones = sim::zones_of_team(world, 1, world.game.teams.size());
  const bool is_shared = world.game.teams.size() < 2 && zones.size() == 1;
  switch (settings.game_score) {
    case sim::Scoring::catches:
      return "Catch the most " + boids;
    case sim::Scoring::followers:
      return "Win the most followers";
    case sim::Scoring::in_zone:
      return "Get the " + boids + " into " +
             (is_shared ? "the " + zones[0]->name : "your team's zone");
    case sim::Scoring::kept_out:
      break;
  }
  return "Keep the " + boids + " out of " +
         (is_shared ? "the " + zones[0]->name : "your team's zone");
}

const char* unit_of(sim::Scoring scoring) {
  constexpr std::array units{"caught", "following", "inside", "kept out"};
  return units.at(static_cast<std::size_t>(scoring));
}

std::string headline_of(const sim::Results& results) {
  if (results.teams.size() == 1) {
    const sim::Tally& all = results.teams[0];
    if (all.out_of.value_or(0) == 0) return fmt::format("Together you scored {}", all.score);
    const std::uint64_t percent = std::uint64_t{100} * all.score / *all.out_of;
    return percent >= 50 ? fmt::format("You win, with {}% kept out", percent)
                         : fmt::format("You kept out {}%, and needed half", percent);
  }
  std::vector<std::string> winners;
  for (const sim::Standing& each : sim::standings(results.players, results.teams)) {
    const sim::Player& player = *each.player;
    const std::string name =
        player.team > 0 ? team_name(player.team, results.teams.size()) : player.name;
    if (each.wins() && (winners.empty() || winners.back() != name)) winners.push_back(name);
  }
  if (winners.empty()) return "Nobody scored";
  if (winners.size() == 1) return winners[0] + " wins";
  return winners.size() == 2 ? joined(winners, " and ") + " tie"
                             : fmt::format("{} tie for first place", winners.size());
}

v1::Results results_to_wire(const sim::Results& results, const sim::World& world) {
  v1::Results out;
  for (const sim::Standing& each : sim::standings(results.players, results.teams)) {
    *out.add_players() = player_to_wire(*each.player, results.teams.size(), each.place);
    if (each.wins()) out.add_winners(each.player->id);
  }
  write_teams(results.teams, *out.mutable_teams());
  out.set_headline(headline_of(results));
  write_trends(world.game.trends, *out.mutable_trends());
  out.set_seconds(static_cast<float>(results.ticks) / ticks_per_second);
  return out;
}

v1::Game game_to_wire(const sim::World& world) {
  const sim::Settings& settings = world.settings();
  v1::Game out;
  out.set_phase(static_cast<v1::Game::Phase>(static_cast<int>(world.game.phase) + 1));
  out.set_round(world.game.round);
  if (const auto end = sim::end_of_phase(world)) out.set_ends_at(*end);
  out.set_seconds(world.game.is_in_round() ? world.game.seconds : settings.game_seconds);
  out.set_creature(static_cast<v1::Game::Creature>(settings.game_creature));
  out.set_goal(goal_of(world));
  out.set_score_unit(unit_of(settings.game_score));
  write_teams(world.game.teams, *out.mutable_teams());
  out.set_pieces(settings.game_pieces);
  if (settings.game_pieces > 0) out.set_longest_wall(settings.game_wall);
  if (const sim::Results* const results = sim::shown_results(world.game))
    *out.mutable_results() = results_to_wire(*results, world);
  return out;
}

std::string csv_of(const sim::Results& results) {
  std::string text = "place,name,team,score,team_score,bot,winner\n";
  for (const sim::Standing& each : sim::standings(results.players, results.teams)) {
    const sim::Player& player = *each.player;
    text += fmt::format("{},{},{},{},{},{},{}\n", each.place, csv::text_field(player.name),
                        team_name(player.team, results.teams.size()), player.score,
                        player.team > 0 ? std::to_string(each.side_score) : "", player.is_bot(),
                        each.wins());
  }
  return text;
}

}  // namespace

void write_trends(std::span<const sim::Trend> trends, TrendList& out) {
  for (const sim::Trend& trend : trends) {
    out.Add()->set_name(trend.name);
    out.rbegin()->mutable_means()->Add(trend.means.begin(), trend.means.end());
  }
}

void describe_game(const sim::World& world, v1::Update& state) {
  if (!world.settings().has_game()) return;
  *state.mutable_game() = game_to_wire(world);
  for (const sim::Player& player : world.game.players)
    *state.add_players() = player_to_wire(player, world.game.teams.size());
  for (const sim::Piece& piece : world.game.pieces) {
    if (const auto owner = world.game.find(piece.player))
      state.mutable_players(static_cast<int>(*owner))->add_pieces(piece.thing);
  }
}

void add_game_news(const v1::Update& before, const v1::Update& after, v1::Update& update) {
  if (differ(before.game(), after.game())) *update.mutable_game() = after.game();
  auto old = before.players().begin();
  const auto drop_below = [&](std::uint64_t id) {
    for (; old != before.players().end() && old->id() < id; ++old)
      update.add_dropped_players(old->id());
  };
  for (const v1::Player& player : after.players()) {
    drop_below(player.id());
    v1::Player known =
        old != before.players().end() && old->id() == player.id() ? *old++ : v1::Player();
    const bool has_scored = known.score() != player.score();
    known.set_score(player.score());
    if (differ(known, player)) {
      *update.add_players() = player;
    } else if (has_scored) {
      update.mutable_scores()->add_player(player.id());
      update.mutable_scores()->add_score(player.score());
    }
  }
  drop_below(UINT64_MAX);
}

v1::GameReport report_of_game(const sim::World& world) {
  const sim::Game& game = world.game;
  v1::GameReport report;
  *report.mutable_game() = game_to_wire(world);
  if (game.phase == sim::Phase::results) {
    *report.mutable_players() = report.game().results().players();
  } else {
    for (const sim::Standing& each : sim::standings(game.players, game.teams)) {
      if (sim::is_listed(world, *each.player))
        *report.add_players() = player_to_wire(*each.player, game.teams.size(), each.place);
    }
  }
  const std::uint64_t end = std::max(sim::end_of_phase(world).value_or(0), world.tick);
  report.set_seconds_left(static_cast<double>(end - world.tick) / ticks_per_second);
  if (game.results) report.set_csv(csv_of(*game.results));
  return report;
}

std::string phase_summary(const sim::World& world) {
  const std::string round = "round " + std::to_string(world.game.round);
  switch (world.game.phase) {
    case sim::Phase::countdown:
      return "started " + round;
    case sim::Phase::playing:
      return "ended the countdown";
    case sim::Phase::results:
      return "ended " + round + ": " + headline_of(*world.game.results);
    case sim::Phase::lobby:
      break;
  }
  return "opened the lobby";
}

}  // namespace boids::session
