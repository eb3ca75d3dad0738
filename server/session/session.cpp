#include "server/session/session.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"
#include "common/wire/request_table.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/protocol/panels.hpp"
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
      limits_(limits),
      state_(std::move(state)),
      world_(state_.stage.world, workers, hooks_.run_unlocked),
      clock_(hooks_.now(), wire::speed_of(state_.control.policy)),
      published_{std::move(name)},
      last_input_(hooks_.now()) {
  published_.state = std::make_shared<const v1::Update>(describe_session());
  publish();
  // Store the new epoch now. Otherwise a second crash would reuse it for different boids.
  if (!state_.stage.paused) store_checkpoint();
}

const Stage& Session::current_stage() {
  state_.stage.world = world_.publish();
  return state_.stage;
}

const PublishedState& Session::publish() {
  published_.stage = current_stage();
  published_.ticks_per_second = clock_.rate();
  published_.ms_per_tick = clock_.ms_per_tick();
  published_.stepping = !steps_.empty();
  published_.bookmarks = state_.bookmarks;
  hooks_.publish(published_);
  return published_;
}

std::size_t Session::announce(Peer* by, const Announcement& announcement) {
  auto state = std::make_shared<const v1::Update>(describe_session());
  v1::ServerMessage message;
  v1::Event& event = *message.mutable_event();
  event.set_sequence(++state_.control.sequence);
  event.set_tick(state_.stage.world->tick);
  if (by != nullptr) *event.mutable_by() = to_wire(*by);
  event.set_summary(printable(announcement.summary));
  event.set_request(wire::request_name(announcement.request));
  event.set_count(announcement.count);
  event.set_quiet(announcement.is_quiet);
  for (const std::string& key : announcement.keys) event.add_keys(key);
  *event.mutable_update() = difference(*published_.state, *state);
  complete(event, announcement.caption);
  published_.state = std::move(state);
  snapshots_.note_event();
  publish();  // Before the event, so that a member who then reads sees what it told of.

  const Bytes bytes = wire::serialised(message);
  roster_.send(bytes);
  if (by != nullptr) by->event_bytes += bytes->size();

  // Players' commands stay out of the usual log, since a drag sends twenty a second.
  const v1::Update& update = event.update();
  const bool notable = (by == nullptr && !announcement.is_routine) || !update.members().empty() ||
                       !update.dropped_members().empty() || update.has_policy() ||
                       checkpoints_.has_new_replaced_world();
  spdlog::log(notable ? spdlog::level::info : spdlog::level::debug, "{}: {}", published_.session,
              wire::event_text(event));
  return bytes->size();
}

void Session::announce_news(Time now) {
  std::size_t bytes = 0;
  for (const Announcement& each : news_.take()) bytes += announce(nullptr, each);
  if (bytes > 0) news_.note_sent(bytes, now);
}

v1::Update Session::describe_session() {
  v1::Update state = describe(*current_stage().world);
  for (const auto& member : roster_.members()) *state.add_members() = to_wire(*member);
  state.mutable_pace()->set_paused(state_.stage.paused);
  state.mutable_pace()->set_overloaded(clock_.overloaded());
  state.mutable_pace()->set_frozen(lease_has_lapsed_);
  *state.mutable_policy() = state_.control.policy;
  *state.mutable_presentation() = presentation_;
  *state.mutable_bookmarks() = describe(*state_.bookmarks);
  *state.mutable_scenario_values() = describe_values(state_.stage.first_settings());
  return state;
}

void Session::store(Write write, std::optional<std::string> entry) {
  write.summary =
      summary_of(published_.session, publish().stage, state_.control.policy).SerializeAsString();
  if (entry && checkpoints_.accepts_entries()) {
    write.entries.push_back(std::move(*entry));
    checkpoints_.note_change(hooks_.now());
  } else {
    write.checkpoint = state_;
    write.with_replaced = checkpoints_.has_new_replaced_world();
    checkpoints_.note_checkpoint();
  }
  hooks_.store(std::move(write));
}

void Session::store_checkpoint(Write write) { store(std::move(write), std::nullopt); }

void Session::suspend(std::function<void(const Result<>&)> on_stored) {
  set_paused(state_.stage.paused, "the server");  // Ends any step.
  is_suspended_ = true;
  Write write{.callbacks = {[on_stored = std::move(on_stored)](const Result<Stored>& stored) {
                on_stored(stored ? Result<>(Done{}) : stored.error());
              }}};
  if (checkpoints_.due()) {
    store_checkpoint(std::move(write));
  } else {
    hooks_.store(std::move(write));
  }
}

void Session::carry_on() {
  is_suspended_ = false;
  restart_clock();
}

void Session::restart_clock() {
  clock_ = TickClock(hooks_.now(), wire::speed_of(state_.control.policy));
}

void Session::roll_back() {
  const std::uint32_t undone_ticks = world_.roll_back();
  if (!steps_.empty()) steps_.front().ticks_left += undone_ticks;
}

bool Session::waits_for_lease() {
  if (hooks_.may_run() == lease_has_lapsed_) {
    lease_has_lapsed_ = !lease_has_lapsed_;
    restart_clock();
    announce(nullptr,
             {lease_has_lapsed_ ? "froze the world, because it has lost touch with its cluster"
                                : "is in touch with its cluster again"});
  }
  return lease_has_lapsed_;
}

std::optional<Time> Session::advance() {
  if (is_suspended_) return std::nullopt;
  const Time now = hooks_.now();
  if (waits_for_lease()) {
    broadcast_if_changed(now);
    return now + snapshot_interval;
  }
  std::optional<Time> next = now;
  try {
    if (const auto due = return_time(); due && now >= *due) return_home();
    next = run_clock(now);
  } catch (const sim::Interrupted&) {
    roll_back();
  }
  if (const auto due = checkpoints_.due(); due && now >= *due) store_checkpoint();
  return earlier(next, earlier(checkpoints_.due(), return_time()));
}

std::optional<Time> Session::run_clock(Time now) {
  if (!state_.stage.paused) {
    if (now >= clock_.due()) run_tick(now);
    return clock_.due();
  }
  if (!steps_.empty()) {
    run_step(now);
  } else if (now >= series_open_until_ || news_.is_due(now)) {
    announce_news(now);
  }
  broadcast_if_changed(now);
  return steps_.empty() ? snapshots_.due_while_stopped() : now;
}

std::optional<Time> Session::return_time() const {
  const double minutes = state_.control.policy.return_after_minutes();
  if (minutes == 0 || !state_.control.touched || !steps_.empty()) return std::nullopt;
  return last_input_ + from_seconds(60 * minutes);
}

void Session::return_home() {
  Stage replaced = current_stage();
  sim::World home;
  hooks_.run_unlocked([&] { home = sim::start_world(*replaced.home); });
  world_.replace(std::move(home));
  keep_replaced(std::move(replaced));
  set_paused(false, "the server");
  state_.control.touched = false;
  announce(nullptr, {"returned to " + world_->scenario.name + ", since there was no input"});
  store_checkpoint();
}

void Session::step_world(Time now, const sim::Actions& actions) {
  const std::uint64_t seed = world_->scenario.seed;
  const std::uint64_t epoch = world_->epoch;
  const sim::StepReport report =
      world_.step(actions, [this](const sim::World& world, const sim::Settings& next) {
        const std::vector<sim::Thing>& things = world.scenario.things;
        return check_limits(size_of(next, things), size_of(world.settings(), things), limits_);
      });
  checkpoints_.note_change(now);
  // After a crash, a cue that came since the checkpoint would come again, and undo later edits.
  if (world_->epoch != epoch || report.timeline.cue || report.timeline.has_changed_boids) {
    checkpoints_.note_unjournaled_change();
    publish();  // A member may join during the next tick, and its checkpoint must have the change.
  }
  if (world_->scenario.seed != seed)
    announce(nullptr, {"restarted the world with seed " + std::to_string(world_->scenario.seed)});
  news_.note(report);
  if (news_.is_due(now)) announce_news(now);
}

void Session::announce_overload(const std::string& how) {
  if (clock_.overloaded() != published_.state->pace().overloaded())
    announce(nullptr,
             {clock_.overloaded() ? "is overloaded, and " + how : "is back at full speed"});
}

void Session::watch_clock() {
  const Time now = hooks_.now();
  if (!is_running() || !clock_.check_stall(now)) return;
  announce_overload("takes more than half a second for a tick");
  publish();
  if (snapshots_.is_due_while_stalled()) broadcast(now);
}

void Session::run_tick(Time now) {
  step_world(now, {cursors(*world_)});
  clock_.ticked(now, hooks_.now());
  announce_overload(fmt::format("slowed the world to {:.3g} ticks a second", clock_.rate()));
  snapshots_.note_tick();
  if (snapshots_.is_due_after_tick(now, clock_)) broadcast(now);
}

void Session::run_step(Time now) {
  Stepping& step = steps_.front();
  // If the caller has gone, as after Ctrl-C, nobody wants the rest of the step.
  if (step.ticks_left > 0 && step.caller.peer->connected()) {
    sim::confine(step.step.actions, world_->settings().space());
    // Without the members' cursors, so that an onlooker's mouse cannot spoil an experiment.
    step_world(now, step.step.actions);
    snapshots_.note_change();
    if (--step.ticks_left > 0) return;
  }
  const Stepping ended = std::move(step);
  steps_.pop_front();
  if (!ended.step.is_transient) announce_news(now);
  last_input_ = hooks_.now();
  v1::Reply reply;
  if (ended.step.with_state) {
    reply.mutable_state();
  } else {
    reply.mutable_status();
  }
  if (ended.ticks_left == 0)
    state_.control.replies.remember(ended.caller.peer->client_key, ended.caller.request_id, reply);
  if (ended.step.is_transient) {
    checkpoints_.note_change(now);
    hooks_.report(publish(), read_for(reply), ended.caller);
  } else {
    store_checkpoint(answering(ended.caller, reply));
  }
}

std::vector<sim::Cursor> Session::cursors(const sim::World& world) const {
  return roster_.cursors(world.settings().space(), state_.control.policy.lock());
}

void Session::broadcast(Time now) {
  published_.cursors = cursors(*current_stage().world);
  const Stage& stage = publish().stage;
  hooks_.broadcast({stage.world, state_.control.sequence, now, stage.paused || lease_has_lapsed_,
                    published_.cursors, clock_.rate(), clock_.ms_per_tick()},
                   roster_.viewers());
  snapshots_.note_snapshot(now);
}

void Session::broadcast_if_changed(Time now) {
  if (const auto due = snapshots_.due_while_stopped(); due && now >= *due) broadcast(now);
}

}  // namespace boids::session
