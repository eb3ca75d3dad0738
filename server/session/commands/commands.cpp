// How a Session takes commands and members.
#include <algorithm>
#include <utility>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "common/wire/request_table.hpp"
#include "server/session/commands/editing.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/session.hpp"
#include "server/sim/interruption.hpp"

namespace boids::session {
namespace {

constexpr const char* advice_on_lost_world =
    "the server has no room to store the earlier world, so 'restore' brings it back only until the "
    "session sleeps or the server stops";

Announcement announcement_of(const Configure& configure) {
  std::vector<std::string> parts;
  if (configure.lock == v1::Policy::LOCK_UNSPECIFIED) parts.emplace_back("unlocked the session");
  if (configure.lock == v1::Policy::LOCK_RULES) parts.emplace_back("locked the rules");
  if (configure.lock == v1::Policy::LOCK_ALL) parts.emplace_back("locked the session");
  if (configure.run_on)
    parts.emplace_back(*configure.run_on ? "set the session to run on" : "let the session sleep");
  if (const auto minutes = configure.return_after_minutes) {
    parts.push_back(*minutes == 0 ? "turned off the return to the scenario"
                                  : "set a return to the scenario after " + number_text(*minutes) +
                                        " minutes without input");
  }
  if (configure.speed) parts.push_back("set the speed to " + number_text(*configure.speed) + "×");
  Announcement announcement{.summary = joined(parts), .request = Configure::request};
  if (configure.lock) announcement.keys.insert("lock");
  if (configure.run_on) announcement.keys.insert("run_on");
  if (configure.return_after_minutes) announcement.keys.insert("return_after_minutes");
  if (configure.speed) announcement.keys.insert("speed");
  return announcement;
}

}  // namespace

bool Session::answer_at_once(const Caller& caller, const Command& command) {
  if (answer_again(caller)) return true;
  Result<> done = check(*caller.peer, command, *state_.stage.world);
  if (done) {
    const auto* const configure = std::get_if<Configure>(&command);
    if (configure == nullptr) return false;
    done = on(caller, *configure);
  }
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
  const v1::Policy::Lock lock = state_.control.policy.lock();
  if (claim.peer->role == v1::ROLE_ADMIN || !wire::rules_of(claim.request).is_barred_by(lock))
    return Done{};
  return Error::forbidden(lock == v1::Policy::LOCK_ALL ? "an admin has locked the session"
                                                       : "an admin has locked the rules");
}

Result<> Session::check(const Peer& peer, const Command& command, const sim::World& world) const {
  if (auto rights = check_rights({&peer, request_of(command)}); !rights) return rights;
  bool makes_room = false;
  if (const auto* const edit = std::get_if<Edit>(&command)) {
    const auto forecast = forecast_edit(world, *edit);
    if (!forecast) return forecast.error();
    const WorldSize before = size_of(world.settings(), world.scenario.things);
    if (auto within = check_limits(forecast->size, before, limits_); !within) return within;
    makes_room = forecast->may_shrink || forecast->size.boids < before.boids;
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
  return makes_room && store::is_out_of_room(storing) ? Done{} : storing;
}

Result<> Session::on(const Caller& caller, const Edit& edit) {
  sim::interruption_point();
  std::optional<Stage> replaced;
  if (replaces_world(edit)) replaced = current_stage();
  const Time began = hooks_.now();
  auto outcome = world_.edit([&](sim::World& world) { return apply_edit(world, edit); });
  const Duration applying = hooks_.now() - began;
  if (!outcome) return outcome.error();
  if (is_edit_barred()) throw sim::Interrupted();
  if (replaced) keep_replaced(std::move(*replaced));
  // On a full disk only a smaller checkpoint makes room; an entry would wait behind the larger.
  if (store::is_out_of_room(hooks_.takes_edits())) checkpoints_.note_unjournaled_change();

  const auto* const reset = std::get_if<Reset>(&edit);
  state_.control.touched = reset == nullptr || reset->paused;
  if (reset != nullptr) {
    state_.stage.home = std::make_shared<const sim::Scenario>(world_->scenario);
    set_paused(reset->paused, caller.peer->name);
  }
  // The entry holds the reply and the event's number, so it is made after accept().
  Write write = accept(caller, outcome->announcement, std::move(outcome->reply));
  const Time writing = hooks_.now();
  auto entry = entry_of(*world_, outcome->boids, state_.control, caller.peer->client_key,
                        hooks_.newest_format());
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
  if (!state_.stage.paused) set_paused(true, caller.peer->name);
  state_.control.touched = true;
  steps_.push_back({caller, step.ticks});
  // If the step never finishes, a client that repeats the request gets this reply.
  v1::Reply cut_short;
  *cut_short.mutable_error() =
      wire::to_wire(Error::unavailable("the step was cut short; the status shows how far it came"));
  state_.control.replies.remember(caller.peer->client_key, caller.request_id, cut_short);
  checkpoints_.note_unjournaled_change();
  announce(caller.peer.get(), {.summary = "stepped " + counted(step.ticks, "tick"),
                               .count = step.ticks,
                               .request = Step::request});
  return Done{};
}

Result<> Session::on(const Caller& caller, Restore /*restore*/) {
  const Stage restored = *state_.replaced;
  keep_replaced(current_stage());
  world_.replace(*restored.world);
  state_.stage.home = restored.home;
  state_.control.touched = true;
  set_paused(restored.paused, caller.peer->name);
  store_checkpoint(
      accept(caller, {.summary = "restored the earlier world, " + world_->scenario.name,
                      .request = Restore::request}));
  return Done{};
}

Result<> Session::on(const Caller& caller, const Configure& configure) {
  v1::Policy& policy = state_.control.policy;
  policy.set_lock(configure.lock.value_or(policy.lock()));
  policy.set_run_on(configure.run_on.value_or(policy.run_on()));
  policy.set_return_after_minutes(
      configure.return_after_minutes.value_or(policy.return_after_minutes()));
  if (configure.speed) {
    policy.set_speed(*configure.speed);
    restart_clock();
  }
  Write write = accept(caller, announcement_of(configure));
  store(std::move(write), entry_of(state_.control, caller.peer->client_key));
  return Done{};
}

Result<> Session::on(const Caller& /*caller*/, const Refusal& refusal) { return refusal.error; }

void Session::join(const std::shared_ptr<Peer>& peer) {
  const bool is_back = roster_.take_over(peer);
  if (!is_back) peer->member_id = state_.control.replies.member_for(peer->client_key);
  peer->send(welcome(published_.session, *peer, published_.state.get()));
  if (!is_back) roster_.add(peer);
  announce(peer.get(), {is_back ? "reconnected" : "joined"});
  if (!is_back && peer->client_key != 0 && hooks_.takes_edits())
    store({}, entry_of(state_.control, peer->client_key));
}

void Session::leave(const std::shared_ptr<Peer>& peer) {
  if (roster_.remove(peer)) announce(peer.get(), {peer->kicked ? "was kicked" : "left"});
}

void Session::notice_cursor(bool of_a_player) {
  snapshots_.note_change();
  if (of_a_player) last_input_ = hooks_.now();
}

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
  return answering(caller, std::move(reply));
}

Write Session::answering(const Caller& caller, v1::Reply reply) {
  // A step's answer is a status, which is worked out off this thread.
  auto report = reply.has_status() ? std::bind_front(hooks_.report, publish())
                                   : std::function<void(Caller)>();
  return {
      .callbacks = {[caller, reply = std::move(reply), report = std::move(report),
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
          answer(caller, reply);
        }
      }}};
}

}  // namespace boids::session
