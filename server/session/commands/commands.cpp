// How a Session takes commands and members.
#include <algorithm>
#include <utility>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "common/wire/request_table.hpp"
#include "server/session/commands/editing.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/session.hpp"
#include "server/session/storage/recovery.hpp"
#include "server/sim/interruption.hpp"

namespace boids::session {
namespace {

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

void Session::handle(const Caller& caller, const Command& command) {
  if (answer_again(caller)) return;
  Result<> done = check_allowed(*caller.peer, command);
  try {
    if (done) done = std::visit([&](const auto& kind) { return on(caller, kind); }, command);
  } catch (const sim::Interrupted&) {
    roll_back();
    done = Error::unavailable(
        "nothing was changed: the world is so heavy that this edit kept a pause or reset waiting");
  }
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

Result<> Session::check_allowed(const Peer& peer, const Command& command) const {
  const v1::Policy::Lock lock = state_.control.policy.lock();
  if (peer.role != v1::ROLE_ADMIN && wire::rules_of(request_of(command)).is_barred_by(lock)) {
    return Error::forbidden(lock == v1::Policy::LOCK_ALL ? "an admin has locked the session"
                                                         : "an admin has locked the rules");
  }
  return hooks_.takes_edits();
}

Result<> Session::on(const Caller& caller, const Edit& edit) {
  sim::interruption_point();
  const Forecast forecast = forecast_edit(*world_, edit);
  const WorldSize before = size_of(world_->settings(), world_->scenario.things);
  if (auto within = check_limits(forecast.size, before, limits_); !within) return within;

  std::optional<Stage> replaced;
  if (forecast.replaces_world) replaced = current_stage();
  auto outcome = world_.edit([&](sim::World& world) { return apply_edit(world, edit); });
  if (!outcome) return outcome.error();
  if (replaced) keep_replaced(std::move(*replaced));

  const auto* const reset = std::get_if<Reset>(&edit);
  state_.control.touched = reset == nullptr || reset->paused;
  if (reset != nullptr) {
    state_.stage.home = std::make_shared<const sim::Scenario>(world_->scenario);
    set_paused(reset->paused, caller.peer->name);
  }
  // The entry holds the reply and the event's number, so it is made after accept().
  Write write = accept(caller, outcome->announcement, std::move(outcome->reply));
  store(std::move(write),
        entry_of(*world_, outcome->boids, state_.control, caller.peer->client_key));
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
  if (!state_.replaced)
    return Error{
        "there is nothing to restore: no reset or import has replaced this session's world", "",
        Error::Code::not_found};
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
  reply.set_tick(world_->tick);
  state_.control.replies.remember(caller.peer->client_key, caller.request_id, reply);
  return answering(caller, std::move(reply));
}

Write Session::answering(const Caller& caller, v1::Reply reply) {
  // A step's answer is a status, which is worked out off this thread.
  auto report = reply.has_status() ? std::bind_front(hooks_.report, publish())
                                   : std::function<void(Caller)>();
  return {
      .callbacks = {[caller, reply = std::move(reply),
                     report = std::move(report)](const Result<>& stored) {
        if (!stored) {
          refuse(caller,
                 {"the change was made, but a crash would lose it until the server can store it: " +
                      stored.error().message,
                  "", Error::Code::not_stored});
        } else if (report) {
          report(caller);
        } else {
          answer(caller, reply);
        }
      }}};
}

}  // namespace boids::session
