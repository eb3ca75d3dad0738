#include "server/session/simulation/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/sim/edits/edits.hpp"
#include "server/sim/interruption.hpp"

namespace boids::session {

Simulation::Simulation(const State& state, const sim::Workers& workers, WorldLimits limits,
                       Hooks hooks)
    : hooks_(std::move(hooks)),
      limits_(limits),
      state_(state, hooks_.now()),
      has_lost_replaced_(state.has_lost_replaced),
      world_(state.stage.world, workers) {}

const Stage& Simulation::publish() {
  state_.stage.world = world_.publish();
  return state_.stage;
}

void Simulation::report(Progress::Cause cause) {
  publish();
  state_.is_stepping = !steps_.empty();
  hooks_.report(Progress{state_, std::exchange(change_, {}),
                         std::exchange(needs_checkpoint_, false), std::move(cause)});
}

void Simulation::suspend(std::function<void(const Result<>&)> on_stored) {
  set_paused(state_.stage.paused, "the server");
  state_.is_suspended = true;
  report(Suspended{std::move(on_stored)});
}

void Simulation::carry_on() {
  state_.is_suspended = false;
  restart_clock();
  report(Ticked{});
}

void Simulation::restart_clock() {
  state_.clock = TickClock(hooks_.now(), wire::speed_of(hooks_.room()->policy));
}

void Simulation::roll_back() {
  const std::uint32_t undone_ticks = world_.roll_back();
  if (!steps_.empty()) steps_.front().ticks_left += undone_ticks;
}

Time Simulation::advance() {
  if (state_.is_suspended) return Time::max();
  const std::shared_ptr<const RoomState> room = hooks_.room();
  if (wire::speed_of(room->policy) != state_.clock.speed()) restart_clock();
  if (hooks_.has_lease() == state_.is_frozen) {
    state_.is_frozen = !state_.is_frozen;
    restart_clock();
    report(Acted{state_.is_frozen ? "froze the world, because it has lost touch with its cluster"
                                  : "is in touch with its cluster again"});
  }
  const Time now = hooks_.now();
  if (state_.is_frozen) return now + snapshot_interval;
  try {
    if (now >= return_time(*room)) return_home();
    if (!steps_.empty()) run_step(now);
    if (!state_.stage.paused && now >= state_.clock.due()) run_tick(now, *room);
  } catch (const sim::Interrupted&) {
    roll_back();
    return now;
  }
  if (!steps_.empty()) return now;
  return std::min(state_.stage.paused ? Time::max() : state_.clock.due(), return_time(*room));
}

Time Simulation::return_time(const RoomState& room) const {
  const double minutes = room.policy.return_after_minutes();
  if (minutes == 0 || !state_.touched || !steps_.empty()) return Time::max();
  return std::max(last_input_, room.last_input) + from_seconds(60 * minutes);
}

void Simulation::return_home() {
  Stage replaced = publish();
  change_ += world_.replace(sim::start_world(*replaced.home));
  hooks_.note_finished();
  keep_replaced(std::move(replaced));
  set_paused(false, "the server");
  state_.touched = false;
  report(Acted{"returned to " + world_->scenario.name + ", since there was no input"});
}

void Simulation::step_world(const sim::Actions& actions) {
  const std::uint64_t seed = world_->scenario.seed;
  const std::uint64_t epoch = world_->epoch;
  sim::StepReport step =
      world_.step(actions, [this](const sim::World& world, const sim::Settings& next) {
        const std::vector<sim::Thing>& things = world.scenario.things;
        return check_limits(size_of(next, things), size_of(world.settings(), things), limits_);
      });
  hooks_.note_finished();
  const sim::Change& played = step.timeline.change;
  change_ += {played.settings, played.things};
  if (world_->epoch != epoch)
    change_ += sim::difference(state_.stage.world->scenario, world_->scenario);
  // After a crash, a cue that came since the checkpoint would come again, and undo later edits.
  needs_checkpoint_ = world_->epoch != epoch || step.timeline.cue || played.touches_boids();
  if (world_->scenario.seed != seed)
    report(Acted{"restarted the world with seed " + std::to_string(world_->scenario.seed)});
  if (needs_checkpoint_ || step.timeline.cue || !step.warnings.empty())
    report(Ticked{.cue = step.timeline.cue, .warnings = std::move(step.warnings)});
}

void Simulation::run_tick(Time now, const RoomState& room) {
  TickClock& clock = state_.clock;
  step_world({room.cursors(world_->settings().space())});
  clock.ticked(now, hooks_.now());
  // At the usual speed a snapshot comes after every third tick, or sooner if ticks are so slow that
  // three would leave viewers waiting. A tick that is merely late does not count, since uneven
  // snapshots are harder to predict, and so larger.
  const Duration patience =
      clock.overloaded() ? snapshot_interval : SimulationState::longest_silence;
  if (++ticks_since_snapshot_ <
          std::ceil(clock.speed() * ticks_per_second / snapshots_per_second) &&
      now < last_snapshot_ + patience)
    return;
  ticks_since_snapshot_ = 0;
  last_snapshot_ = now;
  report(Ticked{.snapshot_time = now});
}

void Simulation::run_step(Time now) {
  Stepping& step = steps_.front();
  // If the caller has gone, as after Ctrl-C, nobody wants the rest of the step.
  if (step.ticks_left > 0 && step.caller.peer->connected()) {
    sim::confine(step.step.actions, world_->settings().space());
    // Without the members' cursors, so that an onlooker's mouse cannot spoil an experiment.
    step_world(step.step.actions);
    --step.ticks_left;
  }
  if (step.ticks_left == 0 || !step.caller.peer->connected()) {
    StepEnded ended{std::move(step.caller), std::move(step.step), step.ticks_left == 0};
    steps_.pop_front();
    last_input_ = hooks_.now();
    report(std::move(ended));
  } else if (now >= last_snapshot_ + snapshot_interval) {
    last_snapshot_ = now;
    report(Ticked{});
  }
}

}  // namespace boids::session
