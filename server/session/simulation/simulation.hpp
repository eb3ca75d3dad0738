#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "server/session/boid_budget.hpp"
#include "server/session/messages.hpp"
#include "server/session/simulation/pace_guard.hpp"
#include "server/session/simulation/undo_history.hpp"
#include "server/session/simulation/working_world.hpp"

namespace boids::session {

/// The half of a session that runs the world: ticks, edits, undo and bookmarks. It reports each
/// result to the Room, and itself sends clients only refusals. It belongs to the ticking thread.
/// commands.cpp takes the orders.
class Simulation {
 public:
  /// How it reaches everything outside its thread.
  struct Hooks {
    std::function<Time()> now;
    /// The newest that the room has sent.
    std::function<std::shared_ptr<const RoomState>()> room;
    std::function<void(Report)> report;
    std::function<Result<>()> takes_edits;
    /// While it is false, the world stands still.
    std::function<bool()> has_lease;
    /// A tick or an edit has run to its end, uninterrupted.
    std::function<void()> note_finished;
  };

  Simulation(const State& state, const sim::Workers& workers, WorldLimits limits, Hooks hooks,
             std::shared_ptr<BoidBudget::Share> share = std::make_shared<BoidBudget::Share>());

  void take(Order order);
  /// Stops the clock until carry_on(), and has the exact state stored.
  void suspend(std::function<void(const Result<>&)> on_stored);
  void carry_on();
  /// Does whatever is due. Returns when to call it next, unless an order or a RoomState comes
  /// first.
  Time advance();
  bool is_running() const { return state_.is_running(); }
  /// The next tick should be interrupted if it takes longer.
  std::optional<Duration> tick_limit() const {
    return is_running() ? guard_.tick_limit() : std::nullopt;
  }
  bool is_review_due() const { return is_running() && guard_.is_review_due(); }
  /// Takes back the players' edits that have made the world slow, if it was they.
  void review_edits();

 private:
  struct Stepping {
    Order order;
    std::uint32_t ticks_left;
  };

  Result<> check(const Caller& caller, const Command& command) const;
  Result<> carry_out(const Order& order);
  Result<> on(const Caller& caller, const Edit& edit);
  Result<> on(const Caller& caller, Undo undo);
  Result<> on(const Caller& caller, Pause pause);
  Result<> on(const Caller& caller, Resume resume);
  Result<> begin_step(const Order& order, const Step& step);
  Result<> on(const Caller& caller, Restore restore);
  Result<> on(const Caller& caller, const AddBookmark& add);
  Result<> on(const Caller& caller, const RestoreBookmark& restore);
  Result<> on(const Caller& caller, const RemoveBookmark& remove);
  Result<> apply(const Caller& caller, const Edit& edit);
  void remember(const Caller& caller, const Edit& edit, const Outcome& outcome, std::uint64_t epoch,
                const std::shared_ptr<const sim::World>& before);
  Result<> bring_back(const Caller& caller, Stage stage, Announcement announcement);
  /// Claims room in the server's budget for a world of this size.
  Result<> make_room(std::uint64_t boids);
  /// Gives back what was claimed and is not used.
  void settle_share();
  sim::Allowance allow_births(std::uint64_t boids, std::uint64_t wanted);
  /// Call once the new world is in place. `deed` names the replacement, if doing it twice gains
  /// nothing.
  void keep_replaced(Stage replaced, const std::string& deed = "");
  /// It also ends any step.
  void set_paused(bool paused, const std::string& by);

  /// The stage with the world as it is now.
  const Stage& publish();
  void report(Progress::Cause cause);
  /// Checks the limits, and makes room.
  Result<> allow_growth(WorldSize before, WorldSize after);
  void restart_clock();
  void roll_back();
  Time return_time(const RoomState& room) const;
  void return_home();
  /// Brings the game's players in line with the members. Returns whether that changed the world.
  bool seat_players();
  void step_world(const sim::Actions& actions);
  void run_tick(Time now, const RoomState& room);
  void run_step(Time now);

  Hooks hooks_;
  WorldLimits limits_;
  SimulationState state_;  ///< Its stage has the last copy that was published.
  bool has_lost_replaced_;
  WorkingWorld world_;
  UndoHistory history_;
  PaceGuard guard_;
  const sim::Workers& workers_;
  std::shared_ptr<BoidBudget::Share> share_;
  std::uint64_t claimed_boids_ = 0;  ///< For the working world, which may be ahead of the stage.
  std::deque<Stepping> steps_;
  // These two go with the next report.
  sim::Change change_;
  bool needs_checkpoint_ = false;
  /// What the last command made of the world, if it replaced it.
  struct Replacement {
    std::string deed;
    sim::Settings settings;
    Time time;
  };
  std::optional<Replacement> last_replacement_;

  Time last_snapshot_{};
  int ticks_since_snapshot_ = 0;
  Time last_input_{};
  /// Until then, a transient step belongs to the series that has been announced.
  Time series_open_until_{};
};

}  // namespace boids::session
