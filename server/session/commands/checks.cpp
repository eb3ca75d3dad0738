#include "server/session/commands/checks.hpp"

#include <algorithm>

#include "common/core/hash.hpp"
#include "common/core/text.hpp"
#include "common/wire/locks.hpp"
#include "common/wire/request_table.hpp"
#include "server/session/commands/editing.hpp"

namespace boids::session {
namespace {

/// A world that is past the limit already may stay there.
Result<> check_player_boids(const Forecast& forecast, const sim::World& world,
                            std::uint64_t limit) {
  const std::uint64_t peak = peak_boids(world, world.settings(), nullptr);
  const std::uint64_t overshoot = forecast.overshoot.value_or(peak - size_of(world).boids);
  if (limit == 0 || (forecast.size.boids + overshoot <= std::max(limit, peak) &&
                     forecast.living <= std::max<std::uint64_t>(limit, world.boid_count())))
    return Done{};
  return Error{"an admin has limited the players to " + counted(limit, "boid") + " in all", "count",
               Error::Code::limit};
}

/// For a member who is no admin.
Result<> check_fair_play(const Command& command, const sim::Settings& settings) {
  if (settings.has_game() &&
      wire::rules_of(request_of(command)).is_barred_by(v1::Policy::LOCK_EDITS))
    return Error::forbidden("in a game, only an admin can change the world");
  const auto is_of_game = [&](const sim::Assignment& each) {
    const auto target = sim::resolve(settings, each.key);
    return target && target->parameter->key.starts_with("game.");
  };
  const auto* const set = std::get_if<Set>(std::get_if<Edit>(&command));
  if (set != nullptr && std::ranges::any_of(set->assignments, is_of_game))
    return Error::forbidden("only an admin can set up a game");
  return Done{};
}

}  // namespace

bool RoomState::is_demoted(const Peer& peer) const {
  return peer.is_demoted || std::ranges::count(demoted, peer.client_key) != 0 ||
         std::ranges::count(demoted, peer.token_key) != 0;
}

Result<> RoomState::check_rights(const Peer& peer, v1::Request::KindCase request) const {
  if (peer.is_cut_off) return Error::forbidden("the connection has been ended");
  if (is_demoted(peer)) return Error::forbidden("an admin has made you a watcher");
  if (peer.role == v1::ROLE_ADMIN || !wire::rules_of(request).is_barred_by(policy.lock()))
    return Done{};
  return Error::forbidden(std::string("an admin has ") + wire::lock_info(policy.lock()).deed);
}

bool RoomState::may_play(const Peer& peer) const {
  return peer.present_role() >=
         (policy.lock() == v1::Policy::LOCK_ALL ? v1::ROLE_ADMIN : v1::ROLE_PLAY);
}

std::vector<sim::Cursor> RoomState::cursors(const sim::Settings& settings) const {
  const Space space = settings.space();
  std::vector<sim::Cursor> all;
  if (settings.creature() != sim::Creature::none) return all;
  for (const auto& member : *members) {
    auto cursor = member->cursor();
    if (!cursor || !space.contains(space.position_of(cursor->at))) continue;
    if (!space.has_depth()) cursor->at.z.reset();
    if (settings.has_game()) cursor = {.at = cursor->at};
    if (!may_play(*member) || (settings.has_game() && member->spectates))
      cursor = {.at = cursor->at, .mode = sim::CursorMode::off, .is_onlooker = true};
    cursor->member = member->member_id;
    all.push_back(*cursor);
  }
  return all;
}

sim::Actions RoomState::actions(const sim::Settings& settings) const {
  sim::Actions actions{cursors(settings)};
  const Space space = settings.space();
  for (const auto& member : *members) {
    if (const auto pushes = member->role == v1::ROLE_ADMIN ? member->pushes() : nullptr;
        pushes && may_play(*member))
      actions.pushes.add(*pushes);
  }
  sim::confine(actions, space);
  if (settings.creature() == sim::Creature::none) return actions;
  for (const auto& member : *members) {
    if (!may_play(*member) || member->spectates) continue;
    sim::Control control{member->member_id, member->steering()};
    if (const auto cursor = control.steering ? std::nullopt : member->cursor()) {
      const Vec3 inside = least(greatest(space.position_of(cursor->at), {}), space.size());
      control.aim = cursor->at.z ? space.point_at(inside) : inside.xy();
    }
    actions.controls.push_back(control);
  }
  std::ranges::sort(actions.controls, {}, &sim::Control::member);
  return actions;
}

std::vector<sim::Entrant> RoomState::entrants() const {
  std::vector<sim::Entrant> all;
  for (const auto& member : *members) {
    if (!may_play(*member) || member->spectates || !member->connected()) continue;
    std::string name = member->name();
    // A token may be traded for another at each visit, so the device tells a person better.
    const std::uint64_t key = member->device_key != 0
                                  ? member->device_key
                                  : mix64(member->token_key) ^ std::hash<std::string>()(name);
    all.push_back({member->member_id, key, std::move(name)});
  }
  std::ranges::sort(all, {}, &sim::Entrant::member);
  return all;
}

Result<> check_command(const Peer& peer, const Command& command, const RoomState& room,
                       const sim::World& world, const WorldLimits& limits,
                       const Result<>& storing) {
  TRY(room.check_rights(peer, request_of(command)));
  if (peer.role != v1::ROLE_ADMIN) TRY(check_fair_play(command, world.settings()));
  // An undo is checked again once its step is known, and a presentation is not stored.
  if (std::holds_alternative<Undo>(command) || std::holds_alternative<Present>(command))
    return Done{};
  bool makes_room = std::holds_alternative<RemoveBookmark>(command);
  if (const auto* const edit = std::get_if<Edit>(&command)) {
    // A zone's strength and rate are parameters, however they are given.
    if (const auto* const place = std::get_if<Place>(edit);
        place != nullptr && place->thing.kind == ThingKind::zone &&
        (place->thing.strength || place->thing.rate))
      TRY(room.check_rights(peer, Set::request));
    const Forecast forecast = TRY(forecast_edit(world, *edit));
    const WorldSize before = size_of(world);
    TRY(check_limits(forecast.size, before, limits));
    if (peer.role != v1::ROLE_ADMIN)
      TRY(check_player_boids(forecast, world, room.policy.player_boids()));
    makes_room = forecast.may_shrink || forecast.size.boids < before.boids;
  }
  return makes_room && storing.failed_with(Error::Code::out_of_room) ? Done{} : storing;
}

}  // namespace boids::session
