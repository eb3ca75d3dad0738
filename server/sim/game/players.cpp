// Who plays: people and bots, with their colours, teams and starting places.
#include <algorithm>
#include <numbers>
#include <utility>

#include "common/core/clock.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/game/game.hpp"
#include "server/sim/world/random.hpp"

namespace boids::sim {
namespace {

/// On a circle round the middle, which each round turns at random, so that no place is better than
/// another. `share` is of the way round.
void put_on_ring(const World& world, Player& player, float share) {
  const Space space = world.settings().space();
  const Vec2 outward = rotated(Random(world, Purpose::game, 0).level_heading(0),
                               direction((2 * share - 1) * std::numbers::pi_v<float>));
  player.at =
      free_place(world, space.centre() + outward * (0.42F * std::min(space.width, space.height)));
  player.velocity = outward * -resting_speed;
  player.wish = {};
}

/// The first that the fewest have. People pass over the bots' colours, which then give way.
std::uint32_t free_colour(const Game& game, const Player& player) {
  std::array<int, player_colours.size()> uses{};
  for (const Player& other : game.players) {
    if (other.id != player.id && (player.is_bot() || !other.is_bot())) ++uses.at(other.colour);
  }
  const std::uint32_t own = colour_of_member(player.member);
  // The later colours are more alike, so a small room leaves them out.
  if (!player.is_bot() && uses.at(own) == 0 && own < std::max<std::size_t>(8, game.players.size()))
    return own;
  return static_cast<std::uint32_t>(std::ranges::min_element(uses) - uses.begin());
}

/// For each team, how many of the players on the field are such as `counts` chooses.
template <class Choose>
std::vector<int> team_sizes(const World& world, Choose counts) {
  std::vector<int> sizes(world.game.teams.size());
  for (const Player& player : world.game.players) {
    if (player.team > 0 && is_on_field(world, player) && counts(player)) ++sizes[player.team - 1];
  }
  return sizes;
}

bool is_anyone(const Player& /*player*/) { return true; }
bool is_person(const Player& player) { return !player.is_bot(); }

std::uint32_t team_at(const std::vector<int>& sizes, std::vector<int>::const_iterator place) {
  return sizes.empty() ? 0 : static_cast<std::uint32_t>(place - sizes.begin()) + 1;
}

/// People are shared out among the teams first, and bots fill up what is left.
void join_smallest_team(const World& world, Player& player) {
  player.team = 0;
  const std::vector<int> sizes = team_sizes(world, player.is_bot() ? is_anyone : is_person);
  player.team = team_at(sizes, std::ranges::min_element(sizes));
}

/// The newest of the largest team that `may_move` chooses. With no teams, the newest of all.
Player* newest_of_largest(World& world, const std::vector<int>& sizes,
                          bool (*may_move)(const Player&)) {
  Player* best = nullptr;
  const auto size_of = [&](const Player& each) { return each.team > 0 ? sizes[each.team - 1] : 0; };
  for (Player& each : world.game.players) {
    if (may_move(each) && (best == nullptr || size_of(each) >= size_of(*best))) best = &each;
  }
  return best;
}

bool is_bot(const Player& player) { return player.is_bot(); }

/// Moves players that `may_move` chooses until the teams' numbers of those that `counts` chooses
/// differ by one at most. Returns whether it moved any.
bool even_out(World& world, bool (*counts)(const Player&), bool (*may_move)(const Player&)) {
  for (bool has_moved = false;; has_moved = true) {
    const std::vector<int> sizes = team_sizes(world, counts);
    Player* const mover = newest_of_largest(world, sizes, may_move);
    if (mover == nullptr || sizes.empty() || sizes[mover->team - 1] <= std::ranges::min(sizes) + 1)
      return has_moved;
    mover->team = team_at(sizes, std::ranges::min_element(sizes));
  }
}

void add_player(World& world, Player player) {
  Game& game = world.game;
  player.id = ++game.last_player;
  player.colour = free_colour(game, player);
  join_smallest_team(world, player);
  put_on_ring(world, player, Random(world, Purpose::game).fraction(player.id));
  game.players.push_back(player);
  for (Player& bot : game.players) {
    if (bot.is_bot() && !player.is_bot() && bot.colour == player.colour)
      bot.colour = free_colour(game, bot);
  }
}

/// If the game is full, one who has left the field loses its seat.
bool make_room(World& world) {
  std::vector<Player>& players = world.game.players;
  if (players.size() < max_players) return true;
  const auto gone =
      std::ranges::find_if(players, [&](const Player& each) { return !is_on_field(world, each); });
  if (gone == players.end()) return false;
  players.erase(gone);
  return true;
}

bool fill_with_bots(World& world) {
  std::vector<Player>& players = world.game.players;
  bool has_changed = false;
  while (true) {
    const std::uint32_t playing = players_on_field(world);
    if (playing < world.settings().game_bots && make_room(world)) {
      std::uint32_t number = 1;
      while (std::ranges::count(players, number, &Player::number) > 0) ++number;
      add_player(world, {.number = number, .name = bot_name(number)});
    } else if (const Player* const spare =
                   playing > world.settings().game_bots
                       ? newest_of_largest(world, team_sizes(world, is_anyone), is_bot)
                       : nullptr) {
      players.erase(players.begin() + (spare - players.data()));
    } else {
      return even_out(world, is_anyone, is_bot) || has_changed;
    }
    has_changed = true;
  }
}

/// The seat of someone who has come back as another member. Several people may share a device, so
/// one of the same name comes first.
Player* left_seat(Game& game, const Entrant& entrant) {
  Player* found = nullptr;
  for (Player& each : game.players) {
    if (entrant.key == 0 || each.key != entrant.key || !each.away_since) continue;
    if (found == nullptr || each.name == entrant.name) found = &each;
  }
  return found;
}

/// Returns whether that changed anything.
bool take_seat(Game& game, Player& player, const Entrant& entrant) {
  if (!player.away_since && player.name == entrant.name && player.key == entrant.key) return false;
  player.member = entrant.member;
  player.key = entrant.key;
  player.name = entrant.name;
  player.away_since.reset();
  if (!game.results) return true;
  for (Player& then : game.results->players) {
    if (then.id != player.id) continue;
    then.member = player.member;
    then.name = player.name;
  }
  return true;
}

bool seat_people(World& world, std::span<const Entrant> entrants) {
  Game& game = world.game;
  bool has_changed = false;
  std::vector<bool> is_seated(entrants.size());
  for (Player& player : game.players) {
    const auto own = std::ranges::lower_bound(entrants, player.member, {}, &Entrant::member);
    if (own != entrants.end() && own->member == player.member) {
      is_seated[static_cast<std::size_t>(own - entrants.begin())] = true;
      has_changed |= take_seat(game, player, *own);
    } else if (!player.is_bot() && !player.away_since) {
      player.away_since = world.tick;
      has_changed = true;
    }
  }
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    if (is_seated[i]) continue;
    const Entrant& entrant = entrants[i];
    if (Player* const earlier = left_seat(game, entrant)) {
      take_seat(game, *earlier, entrant);
    } else if (make_room(world)) {
      add_player(world, {.member = entrant.member, .key = entrant.key, .name = entrant.name});
    } else {
      break;
    }
    has_changed = true;
  }
  return has_changed;
}

bool rename_absent(World& world, const GivenNames& names) {
  bool has_changed = false;
  const auto rename = [&](Player& player) {
    const auto given = names.find(player.member);
    if (given != names.end())
      has_changed |= std::exchange(player.name, given->second) != given->second;
  };
  Game& game = world.game;
  for (Player& player : game.players) {
    if (player.away_since) rename(player);
  }
  for (std::size_t i = 0; game.results && i < game.results->players.size(); ++i) {
    const auto now = game.find(game.results->players[i].id);
    if (!now || game.players[*now].away_since) rename(game.results->players[i]);
  }
  return has_changed;
}

bool fit_teams(World& world) {
  Game& game = world.game;
  if (game.teams.size() == world.settings().game_teams || game.is_in_round()) return false;
  game.teams.assign(world.settings().game_teams, {});
  for (Player& player : game.players) player.team = player.score = 0;
  for (const bool bots : {false, true}) {
    for (Player& player : game.players) {
      if (player.is_bot() == bots) join_smallest_team(world, player);
    }
  }
  return true;
}

}  // namespace

std::optional<Change> keep_in_order(World& world) {
  const Settings& settings = world.settings();
  Game& game = world.game;
  const std::uint64_t life = std::uint64_t{settings.game_piece_seconds} * ticks_per_second;
  std::optional<Change> change = drop_pieces(world, [&](const Piece& piece) {
    return !settings.has_game() || world.tick >= piece.placed_at + life || !game.find(piece.player);
  });
  bool has_changed = false;
  for (Flock& flock : world.flocks) {
    if (settings.game_creature == Creature::leader || flock.leader.empty()) continue;
    flock.leader.clear();
    has_changed = true;
  }
  // A game that is turned off keeps its scores, since a slider may only be passing through 0.
  if (settings.has_game()) {
    has_changed |= fit_teams(world);
    has_changed |= fill_with_bots(world);
  }
  return has_changed && !change ? Change() : std::move(change);
}

std::optional<Change> seat(World& world, std::span<const Entrant> entrants,
                           const GivenNames& names) {
  bool has_changed = false;
  if (world.settings().has_game()) {
    has_changed |= fit_teams(world);
    has_changed |= seat_people(world, entrants);
    has_changed |= rename_absent(world, names);
  }
  std::optional<Change> change = keep_in_order(world);
  return has_changed && !change ? Change() : std::move(change);
}

Result<Player> find_player(const World& world, std::uint32_t id) {
  TRY(check_has_game(world));
  const Game& game = world.game;
  if (const auto index = game.find(id)) return game.players[*index];
  if (game.results) {
    const auto then = std::ranges::find(game.results->players, id, &Player::id);
    if (then != game.results->players.end()) return *then;
  }
  return Error{"there is no player with id " + std::to_string(id), "player",
               Error::Code::not_found};
}

Result<Change> remove_player(World& world, std::uint32_t id) {
  if (TRY(find_player(world, id)).is_bot())
    return Error{"another bot would take its place; lower game.bots instead", "player"};
  const auto is_it = [id](const Player& each) { return each.id == id; };
  std::erase_if(world.game.players, is_it);
  if (world.game.results) std::erase_if(world.game.results->players, is_it);
  return keep_in_order(world).value_or(Change());
}

void line_up(World& world) {
  Game& game = world.game;
  game.phase = Phase::lobby;
  fit_teams(world);
  even_out(world, is_person, is_person);
  fill_with_bots(world);
  game.teams.assign(game.teams.size(), {});
  for (std::size_t rank = 0; Player & player : game.players) {
    player.score = 0;
    player.ready_at = 0;
    put_on_ring(world, player,
                static_cast<float>(rank++) / static_cast<float>(game.players.size()));
  }
}

}  // namespace boids::sim
