#include <algorithm>
#include <cmath>

#include "client/ctl/verbs.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::ctl {
namespace {

constexpr std::size_t sides_in_a_line = 3;

Result<const sdk::Replica*> session_with_game(Context& context) {
  const sdk::Replica& replica = TRY(context.client())->replica();
  if (replica.has_game()) return &replica;
  return Error{
      "this world has no game; load one, as by 'boidsctl reset hawks' ('boidsctl scenario list' "
      "has more), or set game.seconds"};
}

Result<v1::GameReport> game_report(Context& context) {
  TRY(session_with_game(context));
  return TRY(context.call(wire::bare_request(v1::Request::kGetGame))).game();
}

std::string phase_name(const v1::Game& game) {
  const std::string name = lower_case(v1::Game::Phase_Name(game.phase()));
  return name.substr(name.find('_') + 1);
}

/// "round 2, playing, 34 s left".
std::string phase_text(const v1::GameReport& report) {
  const v1::Game& game = report.game();
  std::string text = phase_name(game);
  if (game.phase() != v1::Game::PHASE_LOBBY)
    text = "round " + std::to_string(game.round()) + ", " + text;
  if (game.has_ends_at()) text += ", " + number_text(std::ceil(report.seconds_left())) + " s left";
  return text;
}

/// Best first, without those who came and went and scored nothing.
std::vector<v1::Player> listed_players(const v1::GameReport& report) {
  std::vector<v1::Player> players(report.players().begin(), report.players().end());
  std::erase_if(players, [](const v1::Player& each) { return each.away() && each.score() == 0; });
  return players;
}

/// Those that go with the report's players.
const auto& teams_of(const v1::Game& game) {
  return game.phase() == v1::Game::PHASE_RESULTS ? game.results().teams() : game.teams();
}

/// "Orange 12, Blue 9": the teams, or else the best few players.
std::string standings_text(const v1::GameReport& report) {
  std::vector<std::string> sides;
  for (const v1::Team& team : teams_of(report.game())) {
    sides.push_back(team.name() + " " + std::to_string(team.score()) +
                    (team.has_out_of() ? " of " + std::to_string(team.out_of()) : ""));
  }
  if (!sides.empty()) return joined(sides);
  for (const v1::Player& player : listed_players(report)) {
    if (sides.size() < sides_in_a_line)
      sides.push_back(player.name() + " " + std::to_string(player.score()));
  }
  return joined(sides);
}

Json game_json(const v1::GameReport& report) {
  const v1::Game& game = report.game();
  Json json{{"phase", phase_name(game)},
            {"round", game.round()},
            {"seconds_left", report.seconds_left()},
            {"winners", Json::array()},
            {"scores", Json::array()}};
  for (const v1::Player& player : game.results().players()) {
    if (std::ranges::count(game.results().winners(), player.id()) != 0)
      json["winners"].push_back(player.name());
  }
  for (const v1::Player& player : listed_players(report)) {
    json["scores"].push_back({{"name", player.name()},
                              {"team", player.team()},
                              {"score", player.score()},
                              {"bot", player.member() == 0},
                              {"id", player.id()},
                              {"away", player.away()}});
  }
  return json;
}

std::string players_table(const v1::GameReport& report) {
  const auto& teams = teams_of(report.game());
  Rows rows{{"id", "team", "score", "is", "name"}};
  for (const v1::Player& player : listed_players(report)) {
    const int team = static_cast<int>(player.team()) - 1;
    const char* const presence = player.away() ? "away" : "here";
    rows.push_back(
        {std::to_string(player.id()), team >= 0 && team < teams.size() ? teams[team].name() : "-",
         std::to_string(player.score()), player.member() == 0 ? "a bot" : presence, player.name()});
  }
  if (teams.size() < 2) {
    for (auto& row : rows) row.erase(row.begin() + 1);
  }
  return rows.size() == 1 ? "no players" : table(rows);
}

Result<Output> show_game(Context& context) {
  const auto report = TRY(game_report(context));
  const v1::Game& game = report.game();
  Rows rows{{"goal", game.goal()}, {"phase", phase_text(report)}};
  if (!teams_of(game).empty()) rows.push_back({"teams", standings_text(report)});
  if (game.has_results()) rows.push_back({"last round", game.results().headline()});
  return Output{game_json(report), table(rows) + "\n\n" + players_table(report)};
}

Result<Output> start_round(Context& context) {
  TRY(session_with_game(context));
  return context.command(wire::bare_request(v1::Request::kStartRound), "started the countdown");
}

Result<Output> stop_round(Context& context) {
  const bool is_playing = TRY(session_with_game(context))->game.phase() == v1::Game::PHASE_PLAYING;
  return context.command(wire::bare_request(v1::Request::kStopRound),
                         is_playing ? "ended the round" : "went to the lobby");
}

Result<Output> save_results(Context& context, const std::string& path) {
  const auto file =
      TRY(OutputFile::open(path.empty() ? std::string(standard_stream) : path, csv_format));
  const auto report = TRY(game_report(context));
  if (report.csv().empty())
    return Error{"there are no results until a round has ended; see 'boidsctl game status'"};
  file->write(report.csv());
  TRY(file->commit());
  return Output{{{"bytes", report.csv().size()}},
                "wrote the last round's results",
                file->destination().is_stdout()};
}

Result<Output> remove_player(Context& context, const std::string& who) {
  const sdk::Replica* const replica = TRY(session_with_game(context));
  auto players = replica->players;
  for (const v1::Player& each : replica->game.results().players()) players.emplace(each.id(), each);
  const v1::Player player = TRY(find_named(players, who, "player"));
  v1::Request request;
  request.mutable_remove_player()->set_player(player.id());
  return context.command(request, "removed " + printable(player.name()) + " from the game");
}

}  // namespace

std::string game_line(Context& context) {
  const auto report = context.json ? Error{} : game_report(context);
  if (!report || report->game().phase() == v1::Game::PHASE_UNSPECIFIED) return "";
  if (report->game().phase() < v1::Game::PHASE_PLAYING)
    return phase_text(*report) + ": " + counted(listed_players(*report).size(), "player");
  const std::string standings = standings_text(*report);
  return phase_text(*report) + (standings.empty() ? "" : ": " + printable(standings));
}

void add_game_verbs(Verbs& verbs) {
  const cli::Command group =
      verbs.group("game", "Start or stop a round, show the scores, or save the results");
  group.examples({"boidsctl reset hawks && boidsctl game start", "boidsctl game status",
                  "boidsctl game results round.csv", "boidsctl game remove Mallory"});
  verbs.add(group, "start", "Start the world anew with the same players, and count down to a round",
            start_round);
  verbs.add(group, "stop", "End the round now, with its results; outside a round, go to the lobby",
            stop_round);
  verbs.add(group, "status", "Show the phase, the time left and the scores", show_game);

  auto& path = verbs.arguments<std::string>();
  verbs.add(group, "results", "Write the last round's results as CSV", save_results, path)
      .text({"file", "FILE.csv", "The file to write (default: standard output)"}, path);

  auto& who = verbs.arguments<std::string>();
  verbs
      .add(group, "remove", "Take a player out of the game and its results, and make it a watcher",
           remove_player, who)
      .argument({"player", "ID|NAME", "The player, as 'boidsctl game status' shows it"}, who);
}

}  // namespace boids::ctl
