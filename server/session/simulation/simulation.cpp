#include "server/session/simulation/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/session/protocol/games.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/interruption.hpp"

namespace boids::session {

Simulation::Simulation(const State& state, const sim::Workers& workers, WorldLimits limits,
                       Hooks hooks, std::shared_ptr<BoidBudget::Share> share)
    : hooks_(std::move(hooks)),
      limits_(limits),
      state_(state, hooks_.now()),
      has_lost_replaced_(state.has_lost_replaced),
      world_(state.stage.world, workers),
      workers_(workers),
      share_(std::move(share)) {
  settle_share();
}

const Stage& Simulation::publish() {
  state_.stage.world = world_.publish();
  return state_.stage;
}

void Simulation::report(Progress::Cause cause) {
  publish();
  settle_share();
  state_.is_stepping = !steps_.empty();
  state_.means = sim::variable_means(*world_);
  state_.zones = sim::zone_counts(*world_);
  hooks_.report(Progress{state_, std::exchange(change_, {}),
                         std::exchange(needs_checkpoint_, false), std::move(cause)});
}

Result<> Simulation::make_room(std::uint64_t boids) {
  if (boids <= claimed_boids_) return Done{};
  TRY(share_->grow_by(boids - claimed_boids_));
  claimed_boids_ = boids;
  return Done{};
}

Result<> Simulation::allow_growth(WorldSize before, WorldSize after) {
  TRY(check_limits(after, before, limits_));
  return make_room(after.boids);
}

sim::Allowance Simulation::allow_births(std::uint64_t boids, std::uint64_t wanted) {
  sim::Allowance allowed{wanted};
  const auto keep_within = [&](std::uint64_t most, const std::string& limit) {
    if (boids + allowed.boids > most) allowed = {most - std::min(most, boids), limit};
  };
  keep_within(limits_.boids,
              "on this server a world holds at most " + counted(limits_.boids, "boid"));
  // A formula has no author, and a player may have written it.
  if (const std::uint64_t most = hooks_.room()->policy.player_boids(); most > 0)
    keep_within(most, "an admin has limited the players to " + counted(most, "boid") + " in all");
  claimed_boids_ += share_->grow_by_at_most(boids + allowed.boids -
                                            std::min(claimed_boids_, boids + allowed.boids));
  keep_within(
      claimed_boids_,
      "the server's awake sessions hold all the boids that they may together (total_boids)");
  return allowed;
}

void Simulation::settle_share() {
  claimed_boids_ = boids_in(*world_);
  share_->set(claimed_boids_ + boids_in(state_.replaced, *state_.bookmarks));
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
    if (seat_players() && state_.stage.paused) report(Ticked{});
    if (!steps_.empty()) run_step(now);
    if (!state_.stage.paused && now >= state_.clock.due()) run_tick(now, *room);
  } catch (const sim::Interrupted&) {
    roll_back();
    return now;
  } catch (const std::bad_alloc&) {
    roll_back();
    set_paused(true, "a lack of memory");
    report(Acted{"paused the world, because it has run out of memory; lower the count, and resume",
                 true});
  }
  if (!steps_.empty()) return now;
  return std::min(state_.stage.paused ? Time::max() : state_.clock.due(), return_time(*room));
}

void Simulation::review_edits() {
  std::string deeds;
  try {
    const PaceGuard::Suspects edits = guard_.review(*world_, workers_);
    if (edits.empty()) return;
    sim::Change change =
        world_.edit([&](sim::World& world) { return Result(guard_.take_back(edits, world)); })
            .take();
    publish();
    deeds = PaceGuard::describe(edits);
    guard_.forget(edits);
    history_.record(0, {.change = change, .name = ""});
    change_ += std::move(change);
  } catch (const sim::Interrupted&) {
    return roll_back();
  } catch (const std::bad_alloc&) {
    return roll_back();
  }
  needs_checkpoint_ = true;
  restart_clock();
  report(Acted{"took back " + deeds + ", which slowed the world to under half its pace", true});
}

Time Simulation::return_time(const RoomState& room) const {
  const double minutes = room.policy.return_after_minutes();
  if (minutes == 0 || !state_.touched || !steps_.empty()) return Time::max();
  return std::max(last_input_, room.last_input) + from_seconds(60 * minutes);
}

void Simulation::return_home() {
  Stage replaced = publish();
  change_ += world_.replace(sim::start_world(*replaced.home));
  publish();
  hooks_.note_finished();
  keep_replaced(std::move(replaced));
  set_paused(false, "the server");
  state_.touched = false;
  report(Acted{"returned to " + world_->scenario.name + ", since there was no input", true});
}

bool Simulation::seat_players() {
  const std::shared_ptr<const RoomState> room = hooks_.room();
  const auto entrants =
      world_->settings().has_game() ? room->entrants() : std::vector<sim::Entrant>();
  auto change =
      world_.edit([&](sim::World& world) { return sim::seat(world, entrants, room->given_names); });
  if (change) change_ += std::move(*change);
  return change.has_value();
}

void Simulation::step_world(const sim::Actions& actions) {
  const std::uint64_t seed = world_->scenario.seed;
  const std::uint64_t epoch = world_->epoch;
  sim::StepReport step = world_.step(
      actions,
      [this](const sim::World& world, const sim::Settings& next) {
        return allow_growth(size_of(world), size_of(world, next));
      },
      std::bind_front(&Simulation::allow_births, this));
  hooks_.note_finished();
  for (const sim::Warning& warning : step.warnings) {
    std::erase_if(state_.warnings, [&](const auto& each) { return each.text() == warning.text; });
    if (state_.warnings.size() == max_warnings) state_.warnings.erase(state_.warnings.begin());
    v1::Warning& kept = state_.warnings.emplace_back();
    kept.set_key(warning.key);
    kept.set_text(warning.text);
    kept.set_tick(world_->tick);
  }
  const sim::Change& played = step.timeline.change;
  change_ += {played.settings, played.things};
  change_ += {step.game.change.settings, step.game.change.things};
  if (world_->epoch != epoch)
    change_ += sim::difference(state_.stage.world->scenario, world_->scenario);
  // After a crash, a cue that came since the checkpoint would come again, and undo later edits.
  needs_checkpoint_ = world_->epoch != epoch || step.timeline.cue || played.touches_boids();
  if (step.game.has_new_phase) {
    report(Acted{phase_summary(*world_), true});
  } else if (world_->scenario.seed != seed) {
    report(Acted{"restarted the world with seed " + std::to_string(world_->scenario.seed)});
  }
  if (needs_checkpoint_ || step.timeline.cue || !step.warnings.empty())
    report(Ticked{.cue = step.timeline.cue, .warnings = std::move(step.warnings)});
}

void Simulation::run_tick(Time now, const RoomState& room) {
  TickClock& clock = state_.clock;
  const Duration interval = from_seconds(1 / (clock.speed() * ticks_per_second));
  try {
    step_world(room.actions(world_->settings()));
  } catch (const sim::Interrupted&) {
    guard_.note_tick(hooks_.now() - now, false, interval, state_.stage.world);
    throw;
  }
  const Time finished = hooks_.now();
  clock.ticked(now, finished);
  guard_.note_tick(finished - now, true, interval, state_.stage.world);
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
  Stepping& stepping = steps_.front();
  Step& step = std::get<Step>(stepping.order.command);
  const Peer& peer = *stepping.order.caller.peer;
  // If the caller has gone, as after Ctrl-C, nobody wants the rest of the step.
  if (stepping.ticks_left > 0 && peer.connected()) {
    sim::confine(step.actions, world_->settings().space());
    // Without the members' cursors, so that an onlooker's mouse cannot spoil an experiment.
    step_world(step.actions);
    --stepping.ticks_left;
  }
  if (stepping.ticks_left == 0 || !peer.connected()) {
    publish();
    StepEnded ended{stepping.order.caller, std::move(step), stepping.ticks_left == 0};
    Taken taken{std::move(stepping.order)};
    steps_.pop_front();
    last_input_ = hooks_.now();
    report(std::move(ended));
    hooks_.report(std::move(taken));
  } else if (now >= last_snapshot_ + snapshot_interval) {
    last_snapshot_ = now;
    report(Ticked{});
  }
}

}  // namespace boids::session
