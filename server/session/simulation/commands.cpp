// How a Simulation takes the commands that change its world or its clock.
#include <algorithm>
#include <utility>

#include "common/core/os/system.hpp"
#include "common/core/out_of_memory.hpp"
#include "common/core/text.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/simulation/simulation.hpp"
#include "server/sim/interruption.hpp"
#include "server/sim/parameters/model_table.hpp"

namespace boids::session {
namespace {

constexpr Duration longest_double_tap = std::chrono::seconds(2);
constexpr Duration pause_that_ends_a_series = std::chrono::seconds(5);

/// For the feed, after "undid". A step may hold many edits, so it gives no numbers.
std::string name_for_undo(const Announcement& edit) {
  if (edit.request == v1::Request::kSpawn) return "the spawning of boids";
  if (edit.request == v1::Request::kErase) return "the erasing of boids";
  if (edit.request == v1::Request::kEditBoids) return "the editing of boids";
  if (edit.request != v1::Request::kSet) return "“" + edit.summary + "”";
  return "the change of " + printable(joined({edit.keys.begin(), edit.keys.end()}), 200);
}

UndoHistory::Way way_of(v1::Request::KindCase request) {
  return request == v1::Request::kUndo ? UndoHistory::Way::undo : UndoHistory::Way::redo;
}

Result<> check_room_for_bookmark(const Bookmarks& all, std::uint64_t boids) {
  if (all.size() >= max_bookmarks) {
    return Error::over_limit("a session holds at most " + counted(max_bookmarks, "bookmark") +
                             "; remove one first");
  }
  for (const Bookmark& each : all) boids += each.stage ? each.stage->world->boid_count() : 0;
  if (boids <= max_bookmarked_boids) return Done{};
  return Error::over_limit("a session's bookmarks hold at most " +
                           counted(max_bookmarked_boids, "boid") + " together; remove one first");
}

}  // namespace

void Simulation::take(Order order) {
  const Caller& caller = order.caller;
  const auto same_step = std::ranges::find_if(
      steps_, [&](const Stepping& each) { return each.order.is_applied == order.is_applied; });
  const bool takes_over_step = same_step != steps_.end();
  const bool hands_back = !takes_over_step && (*order.is_applied || is_for_room(order.command));
  if (takes_over_step) {
    std::swap(same_step->order.caller, order.caller);
    refuse(caller, Error::unavailable("the step was asked for again, and is answered there"));
  } else if (!hands_back) {
    const Result<> done = carry_out(order);
    *order.is_applied = bool(done);
    settle_share();
    if (!done) refuse(caller, done.error());
    if (done && std::holds_alternative<Step>(order.command)) return;  // It is reported at its end.
  }
  hooks_.report(Taken{std::move(order), hands_back});
}

Result<> Simulation::check(const Caller& caller, const Command& command) const {
  return check_command(*caller.peer, command, *hooks_.room(), *world_, limits_,
                       hooks_.takes_edits());
}

Result<> Simulation::carry_out(const Order& order) {
  const Peer& peer = *order.caller.peer;
  TRY(check(order.caller, order.command));
  const auto carry_out_any = [&]<class Any>(const Any& kind) -> Result<> {
    if constexpr (RoomCommand<Any>) {
      abort_for_bug("the room's commands are handed back");
    } else if constexpr (std::is_same_v<Any, Refusal>) {
      return kind.error;
    } else if constexpr (std::is_same_v<Any, Step>) {
      return begin_step(order, kind);
    } else {
      return on(order.caller, kind);
    }
  };
  try {
    Result<> done = std::visit(carry_out_any, order.command);
    if (done) last_input_ = hooks_.now();
    const v1::Request::KindCase request = request_of(order.command);
    if (done && request != Reset::request && request != RestoreBookmark::request)
      last_replacement_.reset();
    return done;
  } catch (const std::bad_alloc&) {
    roll_back();
    return out_of_memory().at("nothing was changed");
  } catch (const sim::Interrupted&) {
    roll_back();
  }
  TRY(hooks_.room()->check_rights(peer, request_of(order.command)));
  return Error::unavailable(
      std::string("nothing was changed: the world is so heavy that this edit kept ") +
      (peer.role == v1::ROLE_ADMIN ? "a pause or reset waiting" : "others waiting"));
}

Result<> Simulation::on(const Caller& caller, const Edit& edit) {
  if (is_move_in_game(edit)) seat_players();
  if (const auto* const piece = std::get_if<PlacePiece>(&edit))
    return apply(caller, PlacePiece{piece->thing, caller.peer->member_id});
  const auto* const set = std::get_if<Set>(&edit);
  if (set == nullptr || !set->suits_model) return apply(caller, edit);
  const sim::Settings after = TRY(sim::assigned(world_->settings(), set->assignments));
  Set with_values = *set;
  with_values.suited = sim::suited_values(world_->settings(), after, state_.stage.first_settings());
  return apply(caller, with_values);
}

Result<> Simulation::apply(const Caller& caller, const Edit& edit) {
  sim::interruption_point();
  std::optional<Stage> replaced;
  if (replaces_world(edit)) replaced = publish();
  const Forecast forecast = TRY(forecast_edit(*world_, edit));
  TRY(make_room(forecast.size.boids));
  const std::shared_ptr<const sim::World> before = state_.stage.world;
  const Time began = hooks_.now();
  const std::uint64_t epoch = world_->epoch;
  const WorldSize size_before = size_of(*world_);
  Outcome outcome = TRY(world_.edit([&](sim::World& world) { return apply_edit(world, edit); }));
  hooks_.note_finished();
  // Its author may have been kicked or locked out meanwhile.
  if (!hooks_.room()->check_rights(*caller.peer, request_of(edit))) throw sim::Interrupted();
  // A forecast cannot tell how an edit by id shares the boids among the species.
  if (const WorldSize size = size_of(*world_); size.boids > forecast.size.boids) {
    if (Result<> allowed = allow_growth(size_before, size); !allowed) {
      roll_back();
      return allowed;
    }
  }

  seat_players();
  publish();  // The last that may fail for lack of memory.
  remember(caller, edit, outcome, epoch, before);
  if (replaced)
    keep_replaced(std::move(*replaced),
                  std::holds_alternative<Reset>(edit) ? outcome.announcement.summary : "");
  const auto* const reset = std::get_if<Reset>(&edit);
  state_.touched = reset == nullptr || reset->paused;
  if (reset != nullptr) {
    if (!state_.stage.origin) state_.stage.origin = state_.stage.home;
    if (reset->scenario) state_.stage.origin.reset();
    state_.stage.home = std::make_shared<const sim::Scenario>(world_->scenario);
    set_paused(reset->paused, caller.peer->name());
  }
  if (std::holds_alternative<StartRound>(edit)) set_paused(false, caller.peer->name());
  // Of a game, a journal entry has only the pieces.
  needs_checkpoint_ |= is_move_in_game(edit) && !std::holds_alternative<PlacePiece>(edit);
  for (const auto& [key, old_value] : outcome.change.settings) {
    std::erase_if(state_.warnings, [&changed = key](const v1::Warning& each) {
      return changed.ends_with(each.key());
    });
  }
  // A way may have opened. If not, the next tick warns again.
  if (!outcome.change.things.empty())
    std::erase_if(state_.warnings,
                  [](const v1::Warning& each) { return each.key().starts_with("zone."); });
  change_ += std::move(outcome.change);
  report(Applied{caller, outcome.announcement, std::move(outcome.reply), hooks_.now() - began});
  return Done{};
}

/// So that it can be undone, or taken back for its cost. `epoch` and `before` are from before it.
void Simulation::remember(const Caller& caller, const Edit& edit, const Outcome& outcome,
                          std::uint64_t epoch, const std::shared_ptr<const sim::World>& before) {
  const Peer& peer = *caller.peer;
  const Announcement& told = outcome.announcement;
  history_.enter(world_->epoch);
  if (world_->epoch != epoch || is_move_in_game(edit)) return;
  if (peer.role == v1::ROLE_ADMIN) {
    guard_.protect(outcome.change);
  } else {
    guard_.suspect(
        {peer.requester.member, caller.gesture, peer.name(), name_for_undo(told), outcome.change},
        *world_, before);
  }
  if (std::holds_alternative<Revert>(edit)) {
    history_.complete(peer.member_id, way_of(told.request), outcome.change);
  } else {
    history_.record(peer.member_id,
                    {outcome.change, told.request, name_for_undo(told), caller.gesture});
  }
}

Result<> Simulation::on(const Caller& caller, Undo undo) {
  history_.enter(world_->epoch);
  const std::uint32_t member = caller.peer->member_id;
  const bool is_undo = undo.request == v1::Request::kUndo;
  const UndoHistory::Step* const step = history_.next(member, way_of(undo.request));
  if (step == nullptr)
    return Error::not_found(is_undo ? "you have nothing to undo in this world"
                                    : "you have nothing to redo");
  if (step->change.empty()) {
    const std::string name = step->name;
    history_.complete(member, way_of(undo.request), {});
    return Error::forbidden(
        "someone else has changed the same thing since, so this was left as it is: " + name);
  }
  TRY(hooks_.room()->check_rights(*caller.peer, step->request));
  const Edit edit =
      Revert{undo.request, &step->change, (is_undo ? "undid " : "redid ") + step->name};
  TRY(check(caller, edit));
  return apply(caller, edit);
}

Result<> Simulation::on(const Caller& caller, Pause /*pause*/) {
  set_paused(true, caller.peer->name());
  state_.touched = true;
  report(Applied{caller, {.summary = "paused", .request = Pause::request}});
  return Done{};
}

Result<> Simulation::on(const Caller& caller, Resume /*resume*/) {
  set_paused(false, caller.peer->name());
  report(Applied{caller, {.summary = "resumed", .request = Resume::request}});
  return Done{};
}

Result<> Simulation::begin_step(const Order& order, const Step& step) {
  const Caller& caller = order.caller;
  TRY(sim::check(step.actions, *world_));
  publish();
  StepBegan began{caller};
  if (!step.is_transient || !state_.stage.paused || hooks_.now() >= series_open_until_) {
    began.announcement = {.summary = step.is_transient ? "is stepping the world from a script"
                                                       : "stepped " + counted(step.ticks, "tick"),
                          .count = step.ticks,
                          .request = Step::request};
  }
  series_open_until_ = step.is_transient ? hooks_.now() + pause_that_ends_a_series : Time();
  if (!state_.stage.paused) set_paused(true, caller.peer->name());
  state_.touched = needs_checkpoint_ = true;
  steps_.push_back({order, step.ticks});
  report(std::move(began));
  return Done{};
}

Result<> Simulation::on(const Caller& caller, Restore /*restore*/) {
  if (!state_.replaced) {
    return Error::not_found(std::string("there is nothing to restore: ") +
                            (has_lost_replaced_
                                 ? "the stored copy of the earlier world is damaged"
                                 : "no reset or import has replaced this session's world"));
  }
  return bring_back(
      caller, *state_.replaced,
      {.summary = "restored the earlier world, " + state_.replaced->world->scenario.name,
       .request = Restore::request});
}

Result<> Simulation::on(const Caller& caller, const AddBookmark& add) {
  Bookmarks all = *state_.bookmarks;
  if (find_bookmark(all, add.name)) {
    return Error{"there is already a bookmark " + in_quotes(add.name) +
                     "; remove it first, or choose another name",
                 "name"};
  }
  TRY(check_room_for_bookmark(all, world_->boid_count()));
  TRY(share_->grow_by(world_->boid_count()));
  all.push_back(
      {add.name, seconds_since_1970(), publish(), all.empty() ? 1 : all.back().number + 1});
  state_.bookmarks = std::make_shared<const Bookmarks>(std::move(all));
  report(Applied{.caller = caller,
                 .announcement = {.summary = "added the bookmark " + in_quotes(add.name),
                                  .request = AddBookmark::request},
                 .bookmark = add.name});
  return Done{};
}

Result<> Simulation::on(const Caller& caller, const RestoreBookmark& restore) {
  const Bookmark found = TRY(find_bookmark(*state_.bookmarks, restore.name));
  if (!found.stage)
    return Error::unavailable(found.fault).at("cannot restore " + in_quotes(restore.name));
  TRY(check_limits(size_of(*found.stage->world), {}, limits_));
  TRY(make_room(boids_in(*found.stage->world)));
  return bring_back(caller, *found.stage,
                    {.summary = "restored the bookmark " + in_quotes(restore.name),
                     .request = RestoreBookmark::request});
}

Result<> Simulation::on(const Caller& caller, const RemoveBookmark& remove) {
  Bookmarks all = *state_.bookmarks;
  TRY(find_bookmark(all, remove.name));
  std::erase_if(all, [&](const Bookmark& each) { return each.name == remove.name; });
  state_.bookmarks = std::make_shared<const Bookmarks>(std::move(all));
  report(Applied{.caller = caller,
                 .announcement = {.summary = "removed the bookmark " + in_quotes(remove.name),
                                  .request = RemoveBookmark::request},
                 .bookmark = remove.name});
  return Done{};
}

Result<> Simulation::bring_back(const Caller& caller, Stage stage, Announcement announcement) {
  Stage replaced = publish();
  sim::Change change = world_.replace(*stage.world);
  publish();
  change_ += std::move(change);
  keep_replaced(std::move(replaced),
                announcement.request == RestoreBookmark::request ? announcement.summary : "");
  state_.stage.home = std::move(stage.home);
  state_.stage.origin = std::move(stage.origin);
  state_.touched = true;
  set_paused(stage.paused, caller.peer->name());
  report(Applied{caller, std::move(announcement)});
  return Done{};
}

void Simulation::keep_replaced(Stage replaced, const std::string& deed) {
  // After a double tap, what matters is the world from before the first.
  const std::optional<Replacement> last = std::exchange(last_replacement_, std::nullopt);
  const bool is_repeat = last && hooks_.now() < last->time + longest_double_tap &&
                         last->deed == deed && last->settings == world_->settings();
  if (!deed.empty())
    last_replacement_ = {deed, world_->settings(), is_repeat ? last->time : hooks_.now()};
  if (!is_repeat) state_.replaced = std::move(replaced);
  guard_.start_over();
  state_.warnings.clear();
  world_.renew_engine();
  restart_clock();  // The old world's tick rate says nothing about the new one's.
}

void Simulation::set_paused(bool paused, const std::string& by) {
  for (Stepping& step : std::exchange(steps_, {})) {
    refuse(step.order.caller, Error::unavailable(by + " interrupted the step with " +
                                                 counted(step.ticks_left, "tick") + " to go"));
    hooks_.report(Taken{std::move(step.order)});
  }
  if (paused != state_.stage.paused) restart_clock();
  state_.stage.paused = paused;
  needs_checkpoint_ = true;
}

}  // namespace boids::session
