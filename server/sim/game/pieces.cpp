// The things that players place.
#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/game/game.hpp"

namespace boids::sim {

std::optional<Change> drop_pieces(World& world, const std::function<bool(const Piece&)>& goes) {
  std::vector<Piece>& pieces = world.game.pieces;
  if (pieces.empty()) return std::nullopt;
  std::vector<std::uint32_t> things;
  things.reserve(world.scenario.things.size());
  for (const Thing& thing : world.scenario.things) things.push_back(thing.id);
  std::ranges::sort(things);
  Change change;
  const auto dropped = std::erase_if(pieces, [&](const Piece& piece) {
    if (std::ranges::binary_search(things, piece.thing) && !goes(piece)) return false;
    change += replace_thing(world, piece.thing, std::nullopt);
    return true;
  });
  return dropped > 0 ? std::optional(std::move(change)) : std::nullopt;
}

Result<Change> place_piece(World& world, std::uint32_t player, const Thing& wanted) {
  TRY(check_has_game(world));
  const Settings& settings = world.settings();
  Game& game = world.game;
  const auto index = game.find(player);
  if (!index) return Error::forbidden("only a player can place a piece, and you are watching");
  if (settings.game_pieces == 0) return Error::forbidden("this game has no pieces");
  if (wanted.kind != ThingKind::wall && wanted.kind != ThingKind::lightbulb &&
      wanted.kind != ThingKind::predator)
    return Error{"a piece is a wall, a lightbulb or a predator", "kind"};
  const auto is_own = [player](const Piece& piece) { return piece.player == player; };
  if (std::ranges::any_of(game.pieces, [&](const Piece& piece) {
        return is_own(piece) && world.tick - piece.placed_at < ticks_between_pieces;
      }))
    return Error::over_limit("a player places at most one piece in " +
                             counted(ticks_between_pieces, "tick"));

  TRY(check_inside(world, wanted.at, "at"));
  Thing thing{.kind = wanted.kind, .at = wanted.at};
  if (thing.kind == ThingKind::wall) {
    const Vec3 end = least(greatest(wanted.to.xy(), {}), settings.space().size().xy());
    const Vec3 cut = wanted.at.xy() + capped(end.xy() - wanted.at.xy(), settings.game_wall);
    thing.to = least(greatest(cut, {}), settings.space().size()).xy();
  }
  Change change = TRY(place(world, thing));
  game.pieces.push_back({world.scenario.things.back().id, player, world.tick});
  auto spare = std::ranges::count_if(game.pieces, is_own) - std::int64_t{settings.game_pieces};
  change += drop_pieces(world, [&](const Piece& piece) {
              return is_own(piece) && spare-- > 0;
            }).value_or(Change());
  return change;
}

}  // namespace boids::sim
