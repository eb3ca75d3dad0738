// How a Session takes the commands that change its world or its clock.
#include <algorithm>
#include <utility>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "common/wire/request_table.hpp"
#include "server/session/commands/editing.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/session.hpp"
#include "server/sim/interruption.hpp"
#include "server/sim/parameters/model_table.hpp"

namespace boids::session {
namespace {

constexpr const char* advice_on_lost_world =
    "the server has no room to store the earlier world, so it can be restored only until the "
    "session sleeps or the server stops";
constexpr const char* advice_on_lost_bookmark =
    "the server has no room to store the bookmark, so it lasts only until the session sleeps or "
    "the "
    "server stops";
constexpr Duration pause_that_ends_a_series = std::chrono::seconds(5);

template <class Any>
constexpr bool leaves_world_alone =
    std::is_same_v<Any, Configure> || std::is_same_v<Any, Demote> || std::is_same_v<Any, Present>;

/// A world that is past the limit already may stay there.
Result<> check_player_boids(const Forecast& forecast, const sim::World& world,
                            std::uint64_t limit) {
  const std::uint64_t counts = size_of(world.settings(), {}).boids;
  if (limit == 0 || (forecast.size.boids <= std::max(limit, counts) &&
                     forecast.living <= std::max<std::uint64_t>(limit, world.boid_count())))
    return Done{};
  return Error{"an admin has limited the players to " + counted(limit, "boid") + " in all", "count",
               Error::Code::limit};
}

}  // namespace

bool Session::answer_at_once(const Caller& caller, const Command& command) {
  if (answer_again(caller)) return true;
  Result<> done = check(*caller.peer, command, *state_.stage.world);
  const auto is_for_later = [&]<class Any>(const Any& kind) {
    if constexpr (leaves_world_alone<Any>) done = on(caller, kind);
    return !leaves_world_alone<Any>;
  };
  if (done && std::visit(is_for_later, command)) return false;
  if (!done) refuse(caller, done.error());
  return true;
}

void Session::handle(const Caller& caller, const Command& command) {
  if (answer_again(caller)) return;
  Result<> done = check(*caller.peer, command, *world_);
  editing_ = {caller.peer.get(), request_of(command)};
  try {
    if (done) done = std::visit([&](const auto& kind) { return on(caller, kind); }, command);
  } catch (const sim::Interrupted&) {
    roll_back();
    done = check_rights(*editing_);
    if (done) {
      done = Error::unavailable(
          caller.peer->role == v1::ROLE_ADMIN
              ? "nothing was changed: the world is so heavy that this edit kept a pause or reset "
                "waiting"
              : "nothing was changed: the world is so heavy that this edit kept others waiting");
    }
  }
  editing_.reset();
  if (!done) refuse(caller, done.error());
}

bool Session::answer_again(const Caller& caller) {
  auto reply = state_.control.replies.recall(caller.peer->client_key, caller.request_id);
  if (!reply) return false;
  const auto step = std::ranges::find_if(steps_, [&](const Stepping& each) {
    return each.caller.peer->client_key == caller.peer->client_key &&
           each.caller.request_id == caller.request_id;
  });
  if (step == steps_.end()) {
    hooks_.store(answering(caller, std::move(*reply)));
  } else {
    refuse(std::exchange(step->caller, caller),
           Error::unavailable("the step was asked for again, and is answered there"));
  }
  return true;
}

Result<> Session::check_rights(const Claim& claim) const {
  if (claim.peer->is_cut_off) return Error::forbidden("the connection has been ended");
  if (is_demoted(*claim.peer)) return Error::forbidden("an admin has made you a watcher");
  const v1::Policy::Lock lock = state_.control.policy.lock();
  if (claim.peer->role == v1::ROLE_ADMIN || !wire::rules_of(claim.request).is_barred_by(lock))
    return Done{};
  return Error::forbidden(std::string("an admin has ") + wire::lock_info(lock).deed);
}

Result<> Session::check(const Peer& peer, const Command& command, const sim::World& world) const {
  TRY(check_rights({&peer, request_of(command)}));
  // An undo is checked again once its step is known, and a presentation is not stored.
  if (std::holds_alternative<Undo>(command) || std::holds_alternative<Present>(command))
    return Done{};
  bool makes_room = std::holds_alternative<RemoveBookmark>(command);
  if (const auto* const edit = std::get_if<Edit>(&command)) {
    const auto forecast = TRY(forecast_edit(world, *edit));
    const WorldSize before = size_of(world.settings(), world.scenario.things);
    TRY(check_limits(forecast.size, before, limits_));
    const std::uint32_t limit =
        peer.role == v1::ROLE_ADMIN ? 0 : state_.control.policy.player_boids();
    TRY(check_player_boids(forecast, world, limit));
    makes_room = forecast.may_shrink || forecast.size.boids < before.boids;
  }
  if (std::holds_alternative<Restore>(command) && !state_.replaced) {
    return Error{
        state_.has_lost_replaced
            ? "there is nothing to restore: the stored copy of the earlier world is damaged"
            : "there is nothing to restore: no reset or import has replaced this "
              "session's world",
        "", Error::Code::not_found};
  }
  const Result<> storing = hooks_.takes_edits();
  return makes_room && storing.failed_with(Error::Code::out_of_room) ? Done{} : storing;
}

Result<> Session::on(const Caller& caller, const Edit& edit) {
  const auto* const set = std::get_if<Set>(&edit);
  if (set == nullptr || !set->suits_model) return apply(caller, edit);
  const auto after = TRY(sim::assigned(world_->settings(), set->assignments));
  Set with_values = *set;
  with_values.suited = sim::suited_values(world_->settings(), after, state_.stage.first_settings());
  return apply(caller, with_values);
}

Result<> Session::apply(const Caller& caller, const Edit& edit) {
  sim::interruption_point();
  std::optional<Stage> replaced;
  if (replaces_world(edit)) replaced = current_stage();
  const Time began = hooks_.now();
  std::optional<sim::Reversal> reversal;
  auto outcome = world_.edit([&](sim::World& world) {
    const sim::Baseline before(world, removes_species(edit));
    const std::uint64_t epoch = world.epoch;
    auto applied = apply_edit(world, edit);
    if (applied && !replaced && world.epoch == epoch)
      reversal = before.reversal(world, applied->boids);
    return applied;
  });
  const Duration applying = hooks_.now() - began;
  if (!outcome) return outcome.error();
  if (is_edit_barred()) throw sim::Interrupted();

  if (reversal) note_for_undo(caller, outcome->announcement, std::move(*reversal));
  if (replaced) keep_replaced(std::move(*replaced));
  // On a full disk only a smaller checkpoint makes room; an entry would wait behind the larger.
  if (hooks_.takes_edits().failed_with(Error::Code::out_of_room))
    checkpoints_.note_unjournaled_change();

  const auto* const reset = std::get_if<Reset>(&edit);
  state_.control.touched = reset == nullptr || reset->paused;
  if (reset != nullptr) {
    if (!state_.stage.origin) state_.stage.origin = state_.stage.home;
    if (reset->scenario) state_.stage.origin.reset();
    state_.stage.home = std::make_shared<const sim::Scenario>(world_->scenario);
    set_paused(reset->paused, caller.peer->name);
  }
  // The entry holds the reply and the event's number, so it is made after accept().
  Write write = accept(caller, outcome->announcement, std::move(outcome->reply));
  const Time writing = hooks_.now();
  auto entry = entry_of(*world_, outcome->boids, state_.control, caller.peer->client_key);
  checkpoints_.note_work(applying + (hooks_.now() - writing));
  store(std::move(write), std::move(entry));
  return Done{};
}

Result<> Session::on(const Caller& caller, Pause /*pause*/) {
  set_paused(true, caller.peer->name);
  state_.control.touched = true;
  store_checkpoint(accept(caller, {.summary = "paused", .request = Pause::request}));
  return Done{};
}

Result<> Session::on(const Caller& caller, Resume /*resume*/) {
  set_paused(false, caller.peer->name);
  store_checkpoint(accept(caller, {.summary = "resumed", .request = Resume::request}));
  return Done{};
}

Result<> Session::on(const Caller& caller, Step step) {
  TRY(sim::check(step.actions, *world_));
  const Announcement announcement{.summary = step.is_transient
                                                 ? "is stepping the world from a script"
                                                 : "stepped " + counted(step.ticks, "tick"),
                                  .count = step.ticks,
                                  .request = Step::request};
  const bool is_news =
      !step.is_transient || !state_.stage.paused || hooks_.now() >= series_open_until_;
  series_open_until_ = step.is_transient ? hooks_.now() + pause_that_ends_a_series : Time();
  if (!state_.stage.paused) set_paused(true, caller.peer->name);
  state_.control.touched = true;
  steps_.push_back({caller, announcement.count, std::move(step)});
  // If the step never finishes, a client that repeats the request gets this reply.
  v1::Reply cut_short;
  *cut_short.mutable_error() =
      wire::to_wire(Error::unavailable("the step was cut short; the status shows how far it came"));
  state_.control.replies.remember(caller.peer->client_key, caller.request_id, cut_short);
  checkpoints_.note_unjournaled_change();
  if (is_news) announce(caller.peer.get(), announcement);
  return Done{};
}

Result<> Session::on(const Caller& caller, Restore /*restore*/) {
  const Stage restored = *state_.replaced;
  bring_back(caller, restored,
             {.summary = "restored the earlier world, " + restored.world->scenario.name,
              .request = Restore::request});
  return Done{};
}

void Session::bring_back(const Caller& caller, const Stage& stage,
                         const Announcement& announcement) {
  keep_replaced(current_stage());
  world_.replace(*stage.world);
  state_.stage.home = stage.home;
  state_.stage.origin = stage.origin;
  state_.control.touched = true;
  set_paused(stage.paused, caller.peer->name);
  store_checkpoint(accept(caller, announcement));
}

Result<> Session::on(const Caller& /*caller*/, const Refusal& refusal) { return refusal.error; }

void Session::set_paused(bool paused, const std::string& by) {
  for (const Stepping& step : std::exchange(steps_, {})) {
    refuse(step.caller, Error::unavailable(by + " interrupted the step with " +
                                           counted(step.ticks_left, "tick") + " to go"));
  }
  if (paused != state_.stage.paused) restart_clock();
  state_.stage.paused = paused;
}

void Session::keep_replaced(Stage replaced) {
  state_.replaced = std::move(replaced);
  checkpoints_.note_replaced_world();
  restart_clock();  // The old world's tick rate says nothing about the new one's.
}

Write Session::accept(const Caller& caller, const Announcement& announcement, v1::Reply reply) {
  last_input_ = hooks_.now();
  announce(caller.peer.get(), announcement);
  reply.set_tick(state_.stage.world->tick);
  state_.control.replies.remember(caller.peer->client_key, caller.request_id, reply);
  return answering(caller, std::move(reply), announcement.request == AddBookmark::request);
}

Read Session::read_for(const v1::Reply& reply) {
  return reply.has_state() ? Read(GetState{}) : GetStatus{};
}

Write Session::answering(const Caller& caller, v1::Reply reply, bool adds_bookmark) {
  // A step's answer is worked out off this thread.
  auto report = reply.has_status() || reply.has_state()
                    ? std::bind_front(hooks_.report, publish(), read_for(reply))
                    : std::function<void(Caller)>();
  return {
      .callbacks = {[caller, adds_bookmark, reply = std::move(reply), report = std::move(report),
                     replaces = checkpoints_.has_new_replaced_world()](
                        const Result<Stored>& stored) mutable {
        if (!stored) {
          refuse(caller,
                 {"the change was made, but a crash would lose it until the server can store it: " +
                      stored.error().message,
                  "", Error::Code::not_stored});
        } else if (report) {
          report(caller);
        } else {
          if (replaces && !stored->has_replaced_world) reply.set_advice(advice_on_lost_world);
          if (adds_bookmark && !stored->has_bookmarks) reply.set_advice(advice_on_lost_bookmark);
          answer(caller, reply);
        }
      }}};
}

}  // namespace boids::session
