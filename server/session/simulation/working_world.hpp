#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "server/session/simulation/world_copier.hpp"
#include "server/sim/engine.hpp"

namespace boids::session {

/// The world that the ticking thread changes, and the last copy of it that was published. Other
/// threads see only such copies, which never change. A tick or edit that is interrupted goes back
/// to the last one, so nobody sees half of its work.
class WorkingWorld {
 public:
  WorkingWorld(std::shared_ptr<const sim::World> start, const sim::Workers& workers)
      : workers_(workers), published_(std::move(start)), world_(*published_), engine_(workers) {}

  const sim::World& operator*() const { return world_; }
  const sim::World* operator->() const { return &world_; }

  /// Returns the Result of `change(world)`, which must leave the world alone if it fails.
  auto edit(const auto& change) {
    auto result = change(world_);
    is_edited_ = is_edited_ || bool(result);
    return result;
  }

  sim::Change replace(sim::World world) {
    is_edited_ = true;
    return sim::replace(world_, std::move(world));
  }

  sim::StepReport step(const sim::Actions& actions, const sim::SizeCheck& allows,
                       const sim::BirthCheck& allows_births) {
    sim::StepReport report = engine_->step(world_, actions, allows, allows_births);
    ++unpublished_ticks_;
    return report;
  }

  /// A copy of the world as it is now. It makes a new one only if the world has changed.
  std::shared_ptr<const sim::World> publish() {
    if (unpublished_ticks_ > 0 || is_edited_) published_ = copier_->copy_of(world_, workers_);
    unpublished_ticks_ = 0;
    is_edited_ = false;
    return published_;
  }

  /// An engine gives each warning only once, and a new one gives it again.
  void renew_engine() { engine_.emplace(workers_); }

  /// After sim::Interrupted or a failed allocation, goes back to the last copy. Returns how many
  /// ticks that undid.
  std::uint32_t roll_back() {
    renew_engine();  // First, since that frees memory.
    world_ = *published_;
    is_edited_ = false;
    return std::exchange(unpublished_ticks_, 0);
  }

 private:
  const sim::Workers& workers_;
  std::shared_ptr<WorldCopier> copier_ = std::make_shared<WorldCopier>();
  std::shared_ptr<const sim::World> published_;
  sim::World world_;
  std::optional<sim::Engine> engine_;  ///< Optional only so that it can be replaced.
  std::uint32_t unpublished_ticks_ = 0;
  bool is_edited_ = false;
};

}  // namespace boids::session
