#include "server/session/storage/stored_game.hpp"

#include <algorithm>
#include <cmath>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/session/protocol/games.hpp"
#include "server/session/storage/stored_world.hpp"

namespace boids::session {
namespace {

using StoredPlayers = google::protobuf::RepeatedPtrField<v1::StoredPlayer>;
using StoredTallies = google::protobuf::RepeatedPtrField<v1::StoredTally>;

void write_players(std::span<const sim::Player> players, const Space& space, StoredPlayers& out) {
  for (const sim::Player& player : players) {
    v1::StoredPlayer& stored = *out.Add();
    wire::write_motion(player, space, stored);
    stored.set_member(player.member);
    stored.set_key(player.key);
    stored.set_number(player.number);
    stored.set_name(player.name);
    stored.set_colour(player.colour);
    stored.set_team(player.team);
    stored.set_score(player.score);
    if (player.away_since) stored.set_away_since(*player.away_since);
    *stored.mutable_wish() = wire::to_wire(space.point_at(player.wish));
    stored.set_ready_at(player.ready_at);
  }
}

void write_tallies(std::span<const sim::Tally> tallies, StoredTallies& out) {
  for (const sim::Tally& tally : tallies) {
    out.Add()->set_score(tally.score);
    if (tally.out_of) out.rbegin()->set_out_of(*tally.out_of);
  }
}

Result<std::vector<sim::Tally>> read_tallies(const StoredTallies& stored) {
  std::vector<sim::Tally> tallies;
  for (const v1::StoredTally& each : stored)
    tallies.push_back(
        {each.score(), each.has_out_of() ? std::optional(each.out_of()) : std::nullopt});
  if (tallies.size() > sim::max_teams) return Error{"its game has too many teams"};
  return tallies;
}

Result<std::vector<sim::Player>> read_players(const StoredPlayers& stored, std::size_t teams,
                                              std::uint32_t last_id, const Space& space) {
  std::vector<sim::Player> players;
  for (const v1::StoredPlayer& each : stored) {
    const sim::Player player{
        .id = each.id(),
        .member = each.member(),
        .key = each.key(),
        .number = each.number(),
        .name = printable(each.name(), wire::max_name_bytes),
        .colour = each.colour(),
        .team = each.team(),
        .score = each.score(),
        .away_since = each.has_away_since() ? std::optional(each.away_since()) : std::nullopt,
        .at = wire::vector_of(each.at()),
        .velocity = wire::vector_of(each.velocity()),
        .wish = wire::vector_of(each.wish()),
        .ready_at = each.ready_at()};
    const bool has_own_id =
        player.id > (players.empty() ? 0 : players.back().id) && player.id <= last_id;
    if (!has_own_id || players.size() == sim::max_players ||
        player.colour >= sim::player_colours.size() || player.team > teams ||
        (player.team == 0 && teams > 0) || (player.is_bot() && player.away_since) ||
        !is_sane(player.at, space) || !is_sane(player.velocity, space) ||
        !is_sane(player.wish, space))
      return Error{"a player is out of range"};
    players.push_back(player);
  }
  return players;
}

}  // namespace

void write_game(const sim::World& world, v1::StoredWorld& out) {
  const sim::Game& game = world.game;
  if (game.last_player == 0 && game.round == 0 && game.round_began == 0 && game.phase_began == 0)
    return;
  const Space space = world.settings().space();
  v1::StoredGame& stored = *out.mutable_game();
  stored.set_phase(static_cast<v1::Game::Phase>(static_cast<int>(game.phase) + 1));
  stored.set_round(game.round);
  stored.set_round_began(game.round_began);
  stored.set_phase_began(game.phase_began);
  stored.set_seconds(game.seconds);
  stored.set_last_player(game.last_player);
  write_players(game.players, space, *stored.mutable_players());
  write_tallies(game.teams, *stored.mutable_teams());
  write_trends(game.trends, *stored.mutable_trends());
  if (!game.results) return;
  write_players(game.results->players, space, *stored.mutable_final_players());
  write_tallies(game.results->teams, *stored.mutable_final_teams());
  stored.set_final_ticks(game.results->ticks);
}

void write_pieces(const sim::World& world, v1::StoredWorld& out) {
  for (const sim::Piece& piece : world.game.pieces) {
    v1::StoredPiece& stored = *out.mutable_game()->add_pieces();
    stored.set_thing(piece.thing);
    stored.set_player(piece.player);
    stored.set_placed_at(piece.placed_at);
  }
}

Result<sim::Game> read_game(const v1::StoredGame& stored, const sim::World& world) {
  if (!v1::Game::Phase_IsValid(stored.phase()) || stored.round_began() > world.tick ||
      stored.phase_began() > world.tick || stored.last_player() > UINT32_MAX / 2 ||
      (stored.phase() > v1::Game::PHASE_LOBBY && stored.seconds() == 0) ||
      (stored.phase() == v1::Game::PHASE_RESULTS && !stored.has_final_ticks()))
    return Error{"its game is out of range"};
  const Space space = world.settings().space();
  sim::Game game{.phase = static_cast<sim::Phase>(std::max(stored.phase() - 1, 0)),
                 .round = stored.round(),
                 .round_began = stored.round_began(),
                 .phase_began = stored.phase_began(),
                 .seconds = stored.seconds(),
                 .last_player = stored.last_player()};
  game.teams = TRY(read_tallies(stored.teams()));
  game.players = TRY(read_players(stored.players(), game.teams.size(), game.last_player, space));
  for (const v1::StoredPiece& piece : stored.pieces())
    game.pieces.push_back({piece.thing(), piece.player(), piece.placed_at()});
  for (const v1::Results::Trend& trend : stored.trends())
    game.trends.push_back({printable(trend.name()), {trend.means().begin(), trend.means().end()}});
  if (!stored.has_final_ticks()) return game;
  auto teams = TRY(read_tallies(stored.final_teams()));
  auto players = TRY(read_players(stored.final_players(), teams.size(), game.last_player, space));
  game.results = {std::move(players), std::move(teams), stored.final_ticks()};
  return game;
}

}  // namespace boids::session
