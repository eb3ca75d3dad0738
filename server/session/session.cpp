#include "server/session/session.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/interruption.hpp"

namespace boids::session {
namespace {

std::optional<Time> earlier(std::optional<Time> a, std::optional<Time> b) {
  return a && b ? std::min(a, b) : std::max(a, b);
}

}  // namespace

Session::Session(std::string name, State state, const sim::Workers& workers, WorldLimits limits,
                 Hooks hooks)
    : hooks_(std::move(hooks)),
      workers_(workers),
      limits_(limits),
      state_(std::move(state)),
      world_(*state_.stage.world),
      engine_(workers),
      clock_(hooks_.now(), wire::speed_of(state_.control.policy)),
      published_{std::move(name)},
      last_input_(hooks_.now()) {
  published_.state = std::make_shared<const v1::Update>(current_state());
  publish();
  // Or a second crash would give the same epoch to another flight.
  if (!state_.stage.paused) store_checkpoint();
}

void Session::announce(Peer* by, const std::string& summary) {
  auto state = std::make_shared<const v1::Update>(current_state());
  v1::ServerMessage message;
  v1::Event& event = *message.mutable_event();
  event.set_sequence(++state_.control.sequence);
  event.set_tick(world_.tick);
  if (by != nullptr) *event.mutable_by() = to_wire(*by);
  event.set_summary(printable(summary));
  *event.mutable_update() = difference(*published_.state, *state);
  published_.state = std::move(state);
  viewers_are_behind_ = true;
  publish();

  const Bytes bytes = wire::serialised(message);
  roster_.send(bytes);
  if (by != nullptr) by->event_bytes += bytes->size();
  // Players' commands stay out of the usual log: a drag is twenty a second.
  const v1::Update& update = event.update();
  const bool notable = by == nullptr || !update.members().empty() ||
                       !update.dropped_members().empty() || update.has_policy() || replaced_is_new_;
  spdlog::log(notable ? spdlog::level::info : spdlog::level::debug, "{}: {}", published_.session,
              wire::event_text(event));
}

v1::Update Session::current_state() const {
  v1::Update state = describe(world_);
  for (const auto& member : roster_.members()) *state.add_members() = to_wire(*member);
  state.mutable_pace()->set_paused(state_.stage.paused);
  state.mutable_pace()->set_overloaded(clock_.overloaded());
  state.mutable_pace()->set_frozen(lease_has_lapsed_);
  *state.mutable_policy() = state_.control.policy;
  return state;
}

void Session::store(Write write) {
  if (needs_checkpoint_) {
    store_checkpoint({.callbacks = std::move(write.callbacks)});
    return;
  }
  if (!checkpoint_due_) checkpoint_due_ = hooks_.now() + checkpoint_interval;
  write.summary =
      summary_of(published_.session, state_.stage, state_.control.policy).SerializeAsString();
  hooks_.store(std::move(write));
}

void Session::store_checkpoint(Write write) {
  publish();
  write.checkpoint = state_;
  write.with_replaced = std::exchange(replaced_is_new_, false);
  write.summary =
      summary_of(published_.session, state_.stage, state_.control.policy).SerializeAsString();
  needs_checkpoint_ = false;
  checkpoint_due_.reset();
  ticked_ = false;
  hooks_.store(std::move(write));
}

void Session::freeze(std::function<void(const Result<>&)> on_stored) {
  set_paused(state_.stage.paused, "the server");
  frozen_ = true;
  Write write{.callbacks = {std::move(on_stored)}};
  if (checkpoint_due_) {
    store_checkpoint(std::move(write));
  } else {
    hooks_.store(std::move(write));
  }
}

void Session::thaw() {
  frozen_ = false;
  restart_clock();
}

void Session::restart_clock() {
  clock_ = TickClock(hooks_.now(), wire::speed_of(state_.control.policy));
}

void Session::roll_back() {
  world_ = *state_.stage.world;
  engine_.emplace(workers_);
  if (!steps_.empty()) steps_.front().ticks_left += unpublished_ticks_;
  unpublished_ticks_ = 0;
}

bool Session::waits_for_lease() {
  if (hooks_.may_run() == lease_has_lapsed_) {
    lease_has_lapsed_ = !lease_has_lapsed_;
    restart_clock();
    announce(nullptr, lease_has_lapsed_ ? "froze the world, since it could not renew its lease"
                                        : "has its lease back");
  }
  return lease_has_lapsed_;
}

std::optional<Time> Session::advance() {
  if (frozen_) return std::nullopt;
  const Time now = hooks_.now();
  if (waits_for_lease()) {
    if (viewers_are_behind_ && now >= last_snapshot_ + snapshot_interval) broadcast(now);
    return now + snapshot_interval;
  }
  std::optional<Time> next = now;
  try {
    if (const auto due = return_time(); due && now >= *due) return_home();
    next = run_clock(now);
  } catch (const sim::Interrupted&) {
    roll_back();
  }
  if (!checkpoint_due_ && ticked_) checkpoint_due_ = now + checkpoint_interval;
  if (checkpoint_due_ && now >= *checkpoint_due_) store_checkpoint();
  return earlier(next, earlier(checkpoint_due_, return_time()));
}

std::optional<Time> Session::run_clock(Time now) {
  if (!state_.stage.paused) {
    if (now >= clock_.due()) run_tick(now);
    return clock_.due();
  }
  if (!steps_.empty()) run_step();
  if (viewers_are_behind_ && now >= last_snapshot_ + snapshot_interval) broadcast(now);
  if (!steps_.empty()) return now;
  return viewers_are_behind_ ? std::optional(last_snapshot_ + snapshot_interval) : std::nullopt;
}

std::optional<Time> Session::return_time() const {
  const double minutes = state_.control.policy.return_after_minutes();
  if (minutes == 0 || !state_.control.touched || !steps_.empty()) return std::nullopt;
  return last_input_ + from_seconds(60 * minutes);
}

void Session::return_home() {
  publish();
  sim::restart(world_, *state_.stage.home);
  world_is_edited_ = true;
  keep_replaced(state_.stage);
  set_paused(false, "the server");
  state_.control.touched = false;
  announce(nullptr, "returned to " + world_.scenario.name + ", since there was no input");
  store_checkpoint();
}

void Session::step_world(std::span<const sim::Cursor> inputs) {
  const std::uint64_t seed = world_.scenario.seed;
  const std::uint64_t epoch = world_.epoch;
  engine_->step(world_, inputs);
  ++unpublished_ticks_;
  ticked_ = true;

  if (world_.epoch != epoch) needs_checkpoint_ = true;
  if (world_.scenario.seed != seed) {
    announce(nullptr, "restarted the world with seed " + std::to_string(world_.scenario.seed));
  }
}

void Session::run_tick(Time now) {
  step_world(roster_.cursors(world_.settings().space(), state_.control.policy.lock()));
  clock_.ticked(now, hooks_.now());
  if (clock_.overloaded() != published_.state->pace().overloaded()) {
    announce(nullptr,
             clock_.overloaded()
                 ? fmt::format("is overloaded, and slowed the world to {:.3g} ticks a second",
                               clock_.rate())
                 : "is back at full speed");
  }
  // At the usual speed every third tick, or sooner if ticks are so slow that three would leave
  // viewers waiting. A tick that is merely late does not count, since uneven snapshots are harder
  // to predict.
  if (++ticks_since_snapshot_ >= std::ceil(clock_.wanted_rate() / snapshots_per_second) ||
      now >= last_snapshot_ + 2 * snapshot_interval ||
      (clock_.overloaded() && now >= last_snapshot_ + snapshot_interval)) {
    broadcast(now);
  }
}

void Session::run_step() {
  Stepping& step = steps_.front();
  // Nobody is waiting for the rest of a step whose caller has gone, as after Ctrl-C.
  if (step.ticks_left > 0 && step.caller.peer->connected()) {
    step_world({});  // Without cursors, so that an onlooker's mouse cannot spoil an experiment.
    viewers_are_behind_ = true;
    if (--step.ticks_left > 0) return;
  }
  const Stepping ended = std::move(step);
  steps_.pop_front();
  last_input_ = hooks_.now();
  publish();
  v1::Reply reply;
  reply.mutable_status();
  if (ended.ticks_left == 0)
    state_.control.replies.remember(ended.caller.peer->client_key, ended.caller.request_id, reply);
  store_checkpoint(answering(ended.caller, reply));
}

void Session::publish() {
  if (unpublished_ticks_ > 0 || world_is_edited_)
    state_.stage.world = std::make_shared<const sim::World>(world_);
  unpublished_ticks_ = 0;
  world_is_edited_ = false;
  published_.stage = state_.stage;
  published_.ticks_per_second = clock_.rate();
  published_.ms_per_tick = clock_.ms_per_tick();
  published_.stepping = !steps_.empty();
  hooks_.publish(published_);
}

void Session::broadcast(Time now) {
  publish();
  hooks_.broadcast(
      {state_.stage.world, state_.control.sequence, now, state_.stage.paused || lease_has_lapsed_,
       roster_.cursors(world_.settings().space(), state_.control.policy.lock()), clock_.rate(),
       clock_.ms_per_tick()},
      roster_.viewers());
  viewers_are_behind_ = false;
  ticks_since_snapshot_ = 0;
  last_snapshot_ = now;
}

}  // namespace boids::session
