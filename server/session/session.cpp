#include "server/session/session.hpp"

#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "server/session/describe.hpp"
#include "server/session/editing.hpp"
#include "server/sim/edits.hpp"

namespace boids::session {

Session::Session(std::string name, sim::Scenario scenario, const sim::Workers& workers, Hooks hooks)
    : hooks_(std::move(hooks)),
      world_(sim::start_world(std::move(scenario))),
      engine_(workers),
      pacer_(hooks_.now()),
      record_{std::move(name)} {
  record_.state = std::make_shared<const v1::Update>(current_state());
  publish();
}

void Session::handle(const Caller& caller, const Command& command) {
  std::visit([&](const auto& kind) { on(caller, kind); }, command);
}

void Session::on(const Caller& caller, const Edit& edit) {
  auto outcome = apply_edit(world_, edit);
  if (!outcome) {
    refuse(caller, outcome.error());
    return;
  }
  if (const auto* reset = std::get_if<Reset>(&edit)) {
    set_paused(reset->paused, *caller.peer);
    pacer_ = Pacer(hooks_.now());  // The old world's figures say nothing about the new one.
  }
  accept(caller, outcome->summary, std::move(outcome->reply));
}

void Session::on(const Caller& caller, Pause /*pause*/) {
  set_paused(true, *caller.peer);
  accept(caller, "paused");
}

void Session::on(const Caller& caller, Resume /*resume*/) {
  set_paused(false, *caller.peer);
  accept(caller, "resumed");
}

void Session::on(const Caller& caller, Step step) {
  if (!paused_) set_paused(true, *caller.peer);
  steps_.push_back({caller, step.ticks});
  announce(caller.peer.get(), "stepped " + counted(step.ticks, "tick"));
}

void Session::on(const Caller& caller, Join /*join*/) {
  caller.peer->send(welcome(record_.session, *caller.peer, *record_.state));
  members_.push_back(caller.peer);
  announce(caller.peer.get(), "joined");
}

void Session::on(const Caller& caller, Leave /*leave*/) {
  if (std::erase(members_, caller.peer) != 0) announce(caller.peer.get(), "left");
}

void Session::set_paused(bool paused, const Peer& by) {
  for (const Stepping& step : std::exchange(steps_, {})) {
    refuse(step.caller,
           {by.name + " interrupted the step with " + counted(step.ticks_left, "tick") + " to go",
            "", Error::Code::unavailable});
  }
  if (paused != paused_) pacer_ = Pacer(hooks_.now());
  paused_ = paused;
}

void Session::accept(const Caller& caller, const std::string& summary, v1::Reply reply) {
  announce(caller.peer.get(), summary);
  reply.set_tick(world_.tick);
  held_replies_.emplace_back(caller, std::move(reply));
}

void Session::announce(const Peer* by, const std::string& summary) {
  auto state = std::make_shared<const v1::Update>(current_state());
  v1::ServerMessage message;
  v1::Event& event = *message.mutable_event();
  event.set_sequence(++sequence_);
  event.set_tick(world_.tick);
  if (by != nullptr) *event.mutable_by() = to_wire(*by);
  event.set_summary(printable(summary));
  *event.mutable_update() = difference(*record_.state, *state);
  record_.state = std::move(state);
  record_is_stale_ = true;
  viewers_are_behind_ = true;

  const Bytes bytes = wire::serialised(message);
  for (const auto& member : members_) member->send(bytes);
  // Members' commands stay out of the usual log: a drag is twenty a second.
  const bool notable = event.update().has_members() || event.update().has_layout() || by == nullptr;
  spdlog::log(notable ? spdlog::level::info : spdlog::level::debug, "{}: {}", record_.session,
              wire::event_text(event));
}

v1::Update Session::current_state() const {
  v1::Update state = describe(world_);
  v1::Members& members = *state.mutable_members();
  for (const auto& member : members_) *members.add_members() = to_wire(*member);
  state.mutable_pace()->set_paused(paused_);
  state.mutable_pace()->set_overloaded(pacer_.overloaded());
  return state;
}

std::optional<Time> Session::advance() {
  // Publishing first means that whoever has a reply also reads its effect.
  if (record_is_stale_) publish();
  for (auto& [caller, reply] : std::exchange(held_replies_, {})) answer(caller, std::move(reply));

  const Time now = hooks_.now();
  if (!paused_) {
    if (now >= pacer_.due()) run_tick(now);
    return pacer_.due();
  }
  if (!steps_.empty()) run_step();
  if (viewers_are_behind_ && now >= last_snapshot_ + snapshot_interval) broadcast(now);
  if (!steps_.empty()) return now;
  return viewers_are_behind_ ? std::optional(last_snapshot_ + snapshot_interval) : std::nullopt;
}

std::vector<sim::Cursor> Session::cursors() const {
  std::vector<sim::Cursor> result;
  for (const auto& member : members_) {
    const auto cursor = member->cursor();
    if (cursor && world_.settings().space().contains(cursor->at)) result.push_back(*cursor);
  }
  return result;
}

void Session::step_world(std::span<const sim::Cursor> inputs) {
  const std::uint64_t seed = world_.scenario.seed;
  engine_.step(world_, inputs);
  if (world_.scenario.seed != seed) {
    announce(nullptr, "restarted the world with seed " + std::to_string(world_.scenario.seed));
  }
}

void Session::run_tick(Time now) {
  step_world(cursors());
  pacer_.ticked(now, hooks_.now());
  if (pacer_.overloaded() != record_.state->pace().overloaded()) {
    announce(nullptr,
             pacer_.overloaded()
                 ? fmt::format("is overloaded, and slowed the world to {:.3g} ticks a second",
                               pacer_.rate())
                 : "is back at full speed");
  }
  // Every third tick, or sooner if ticks are so slow that three would leave viewers waiting.
  if (++ticks_since_snapshot_ >= ticks_per_second / snapshots_per_second ||
      now >= last_snapshot_ + snapshot_interval) {
    broadcast(now);
  }
}

void Session::run_step() {
  Stepping& step = steps_.front();
  // Nobody is waiting for the rest of a step whose caller has gone, as after Ctrl-C.
  if (!step.caller.peer->connected()) step.ticks_left = 0;
  if (step.ticks_left > 0) {
    step_world({});  // Without cursors, so that an onlooker's mouse cannot spoil an experiment.
    --step.ticks_left;
    viewers_are_behind_ = true;
  }
  if (step.ticks_left > 0) return;
  const Caller caller = std::move(step.caller);
  steps_.pop_front();
  publish();
  hooks_.report(record_, caller);
}

void Session::publish() {
  record_.world = std::make_shared<const sim::World>(world_);
  record_.ticks_per_second = pacer_.rate();
  record_.ms_per_tick = pacer_.ms_per_tick();
  record_.stepping = !steps_.empty();
  record_is_stale_ = false;
  hooks_.publish(record_);
}

void Session::broadcast(Time now) {
  if (record_is_stale_ || record_.world->tick != world_.tick) publish();
  std::vector<stream::Broadcaster::Viewer> viewers;
  for (const auto& member : members_) {
    if (member->wants_snapshots)
      viewers.emplace_back([member](const Bytes& bytes) { member->offer(bytes); });
  }
  hooks_.broadcast(
      {record_.world, sequence_, now, paused_, paused_ ? std::vector<sim::Cursor>() : cursors()},
      std::move(viewers));
  viewers_are_behind_ = false;
  ticks_since_snapshot_ = 0;
  last_snapshot_ = now;
}

}  // namespace boids::session
