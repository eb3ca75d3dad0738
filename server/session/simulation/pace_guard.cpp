#include "server/session/simulation/pace_guard.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <new>
#include <ranges>
#include <set>
#include <utility>

#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/population.hpp"
#include "server/sim/engine.hpp"
#include "server/sim/interruption.hpp"

namespace boids::session {
namespace {

using namespace std::chrono_literals;

/// The pace is a mean over this long.
constexpr Duration pace_window = 1s;
/// An edit is safe once the world has run for this long after it, and has its usual pace.
constexpr Duration probation = 20s;
constexpr std::size_t max_suspects = 1024;
constexpr std::size_t max_suspect_bytes = std::size_t{32} << 20U;
/// The calm copy of the world is renewed after this many ticks.
constexpr std::uint64_t calm_ticks = 120;
constexpr Duration longest_trial_tick = 1s;
constexpr Duration longest_replay = 1s;
constexpr Duration longest_review = 3s;

bool has_key(const PaceGuard::Suspect& edit, const std::string& key) {
  return edit.change.settings.contains(key) ||
         std::ranges::count(edit.counts, key, &sim::Assignment::key) != 0;
}

bool may_cause_births(const PaceGuard::Suspect* edit) {
  return !edit->change.things.empty() ||
         std::ranges::any_of(edit->change.settings, [](const auto& each) {
           return std::ranges::any_of(
               std::array{".formula.", ".knob.", ".population.limit", "zone."},
               [&](const char* part) { return each.first.find(part) != std::string::npos; });
         });
}

/// Removes the youngest of each species that breeds or is emitted, until it has no more than it had
/// earlier, or than its count.
void undo_births(sim::World& world, const sim::World& earlier) {
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    const sim::Species& own = world.settings().species[species];
    const auto same = sim::find_species(earlier.settings(), own.name);
    const std::size_t kept =
        std::max<std::size_t>(own.count, same ? earlier.flocks[*same].size() : 0);
    sim::Flock& flock = world.flocks[species];
    const bool is_emitted = std::ranges::any_of(world.scenario.things, [&](const sim::Thing& each) {
      return each.does == Does::emit && each.acts_on(own);
    });
    if ((!own.formula_birth.is_set() && !is_emitted) || flock.size() <= kept) continue;
    std::vector<std::uint32_t> ids = flock.id;
    std::ranges::nth_element(ids, ids.begin() + static_cast<std::ptrdiff_t>(kept));
    flock.remove_if([&](std::size_t i) { return flock.id[i] >= ids[kept]; });
  }
}

/// Gives each boid that was in the earlier world its place and velocity there.
void rewind(sim::World& world, const sim::World& earlier) {
  if (world.epoch != earlier.epoch) return;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> rows;
  for (std::size_t species = 0; species < world.flocks.size(); ++species) {
    const auto same = sim::find_species(earlier.settings(), world.settings().species[species].name);
    if (!same) continue;
    const sim::Flock& old = earlier.flocks[*same];
    sim::Flock& flock = world.flocks[species];
    rows.clear();
    for (std::uint32_t i = 0; i < old.size(); ++i) rows.emplace_back(old.id[i], i);
    std::ranges::sort(rows);
    for (std::size_t i = 0; i < flock.size(); ++i) {
      const auto row = std::ranges::lower_bound(rows, std::pair(flock.id[i], 0U));
      if (row == rows.end() || row->first != flock.id[i]) continue;
      Vec3 at = old.position(row->second);
      if (!old.has_depth()) at.z = flock.position(i).z;
      flock.set_position(i, at);
      flock.set_velocity(i, old.velocity(row->second));
    }
  }
  sim::settle(world);
}

}  // namespace

/// Runs copies of the world, each without some of the suspects.
class PaceGuard::Trials {
 public:
  Trials(const PaceGuard& guard, const sim::World& world, const sim::Workers& workers)
      : guard_(guard), world_(world), workers_(workers) {}

  Duration bar{};  ///< A tick that takes longer is slow.
  std::uint64_t ticks = 2;

  /// What a tick costs at the end. None if the ticks are slow.
  std::optional<Duration> cost_without(const Suspects& edits) const {
    const std::size_t streak = std::min<std::size_t>(ticks, 8);
    const sim::InterruptSource* const outer = sim::InterruptScope::current();
    const auto is_called_off = [outer] {
      return outer != nullptr && outer->alert && outer->should_stop();
    };
    std::atomic<Time> deadline = Clock::now() + longest_review;
    const sim::InterruptSource limit{
        true, [&] { return Clock::now() > deadline.load() || is_called_off(); }};
    try {
      const sim::InterruptScope scope(&limit);
      sim::World copy = world_;
      guard_.take_back(edits, copy);
      sim::Engine engine(workers_);
      std::deque<Duration> costs;
      for (std::uint64_t i = 0; i < ticks; ++i) {
        const Time began = Clock::now();
        deadline =
            began + 3 * bar + 100ms;  // The first also sorts the flock and compiles formulas.
        engine.step(copy);
        costs.push_back(Clock::now() - began);
        if (costs.size() > streak) costs.pop_front();
        if (costs.size() == streak && std::ranges::min(costs) > bar) return std::nullopt;
      }
      return std::ranges::min(costs);
    } catch (const sim::Interrupted&) {
      if (is_called_off()) throw;
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it counts as slow.
    }
    return std::nullopt;
  }

  /// The fewest edits that it can find whose absence is enough, given that the absence of all is.
  Suspects narrowed(Suspects edits) const {
    const auto try_only = [&](const Suspects& fewer) {
      const bool is_enough =
          fewer.size() < edits.size() && Clock::now() < end_ && cost_without(fewer);
      if (is_enough) edits = fewer;
      return is_enough;
    };
    // First the oldest that must go, then its author's, and then the newest of those that must go.
    const auto halve = [&](bool keeps_newest) {
      for (std::size_t too_few = 0; edits.size() - too_few > 1;) {
        const auto count = static_cast<std::ptrdiff_t>((edits.size() + too_few) / 2);
        const auto first = keeps_newest ? edits.end() - count : edits.begin();
        if (!try_only({first, first + count})) too_few = static_cast<std::size_t>(count);
      }
    };
    halve(true);
    Suspects own = edits;
    std::erase_if(own, [&](const Suspect* each) { return each->author != edits.front()->author; });
    try_only(own);
    halve(false);
    return edits;
  }

 private:
  const PaceGuard& guard_;
  const sim::World& world_;
  const sim::Workers& workers_;
  Time end_ = Clock::now() + longest_review;
};

void PaceGuard::suspect(Suspect edit, const sim::World& world,
                        const std::shared_ptr<const sim::World>& before) {
  for (const sim::Glide& glide : world.glides) {
    if (glide.to.key.ends_with("count") && glide.done == 0 &&
        edit.change.settings.contains(glide.to.key))
      edit.counts.push_back({glide.to.key, glide.from});
  }
  // Bringing back what was removed would make no world faster.
  edit.change = sim::undoable(std::move(edit.change));
  edit.change.removed_species.reset();
  edit.change.cues.reset();
  for (auto& [species, boids] : edit.change.boids) boids.removed = {};
  std::erase_if(edit.change.boids, [](const auto& each) { return each.second.added.empty(); });
  if (edit.change.empty() && edit.counts.empty()) return;

  if (!calm_) calm_ = before;
  bytes_ += sim::bytes_of(edit.change);
  const auto last = std::ranges::find(suspects_.rbegin(), suspects_.rend(), edit.connection,
                                      &Suspect::connection);
  if (last != suspects_.rend() && edit.gesture != 0 && last->gesture == edit.gesture &&
      edit.counts.empty() && last->change.added_species.empty() &&
      edit.change.added_species.empty()) {
    last->change += std::move(edit.change);
    last->since = running_time_;
  } else {
    edit.since = running_time_;
    suspects_.push_back(std::move(edit));
  }
  if (suspects_.size() > max_suspects) suspects_.pop_front();
  if (bytes_ <= max_suspect_bytes) return;
  forget({});
  while (bytes_ > max_suspect_bytes) forget({&suspects_.front()});
}

void PaceGuard::protect(const sim::Change& change) {
  for (Suspect& each : suspects_) {
    sim::yield_to(change, each.change);
    std::erase_if(each.counts, [&](const sim::Assignment& count) {
      return change.settings.contains(count.key);
    });
  }
}

void PaceGuard::forget(const Suspects& edits) {
  std::deque<Suspect> kept;
  bytes_ = 0;
  for (Suspect& each : suspects_) {
    if (std::ranges::count(edits, &each) != 0) continue;
    bytes_ += sim::bytes_of(each.change);
    kept.push_back(std::move(each));
  }
  suspects_ = std::move(kept);
  if (suspects_.empty()) calm_.reset();
}

std::string PaceGuard::describe(const Suspects& edits) {
  std::map<std::string, std::set<std::string>> by_author;
  for (const Suspect* const each : edits) by_author[each->author].insert(each->name);
  std::vector<std::string> parts;
  parts.reserve(by_author.size());
  for (const auto& [author, names] : by_author)
    parts.push_back(printable(joined({names.begin(), names.end()}, " and "), 200) + " by " +
                    author);
  return printable(joined(parts, ", and "), 600);
}

std::optional<Duration> PaceGuard::tick_limit() const {
  return suspects_.empty() ? std::nullopt : std::optional(std::max(pace_window, 4 * usual_));
}

void PaceGuard::note_tick(Duration cost, bool is_finished, Duration interval,
                          const std::shared_ptr<const sim::World>& world) {
  if (std::exchange(interval_, interval) != interval) usual_ = interval;

  window_time_ += is_finished ? std::max(cost, interval) : cost;
  window_ticks_ += is_finished ? 1 : 0;
  if (window_time_ >= pace_window) end_window(cost, world);
}

void PaceGuard::end_window(Duration last_cost, const std::shared_ptr<const sim::World>& world) {
  running_time_ += window_time_;
  const Duration mean =
      std::exchange(window_time_, {}) / std::max(std::exchange(window_ticks_, 0), 1);
  if (suspects_.empty() || mean < usual_) usual_ = mean;
  if (mean > 2 * usual_) {
    slow_ = mean;
  } else {
    was_acquitted_ = false;
  }
  if (suspects_.empty() || std::max(mean, last_cost) > usual_ * 5 / 4) return;
  if (world->epoch != calm_->epoch || world->tick >= calm_->tick + calm_ticks) calm_ = world;
  Suspects safe;
  for (Suspect& each : suspects_) {
    if (std::ranges::any_of(world->glides,
                            [&](const sim::Glide& glide) { return has_key(each, glide.to.key); }))
      each.since = running_time_;
    if (running_time_ >= each.since + probation) safe.push_back(&each);
  }
  forget(safe);
}

PaceGuard::Suspects PaceGuard::review(const sim::World& world, const sim::Workers& workers) {
  const Duration slow = std::exchange(slow_, std::nullopt).value_or(usual_);
  if (suspects_.empty()) return {};
  Suspects edits;
  for (const Suspect& each : suspects_) edits.push_back(&each);
  Trials trials(*this, world, workers);
  trials.bar = std::min(slow / 2, longest_trial_tick);
  if (const auto cost = trials.cost_without(edits)) {
    trials.bar = std::max(*cost, interval_) * 8 / 5;
    if (!trials.cost_without({})) return trials.narrowed(edits);
    // The world is fast again once its boids are put back. Do the edits drive them together?
    trials.ticks = world.tick - std::min(world.tick, calm_->tick) + 2;
    std::erase_if(edits, [](const Suspect* each) {
      return each->change.settings.empty() && each->change.things.empty();
    });
    const bool can_replay =
        !edits.empty() && *cost * static_cast<Duration::rep>(trials.ticks) <= longest_replay;
    if (can_replay && !trials.cost_without({}) && trials.cost_without(edits))
      return trials.narrowed(edits);
  }
  // A busy moment may have spoiled the trials, so the slow pace is accepted only at a second
  // review.
  was_acquitted_ = !was_acquitted_;
  if (!was_acquitted_) usual_ = slow;
  return {};
}

sim::Change PaceGuard::take_back(const Suspects& edits, sim::World& world) const {
  sim::Change all{.rewrites_boids = true};
  if (std::ranges::any_of(edits, may_cause_births)) undo_births(world, *calm_);
  // Each revert visits every boid, so the edits go in as few as can be. A new species needs its
  // own.
  std::vector<sim::Change> parts;
  for (const Suspect* const each : edits) {
    if (parts.empty() || !parts.back().added_species.empty() || !each->change.added_species.empty())
      parts.emplace_back();
    parts.back() += each->change;
  }
  // Either is refused only if a species has gone since, or is the last one.
  for (const Suspect* const each : edits | std::views::reverse) {
    if (each->counts.empty()) continue;
    if (auto change = sim::set(world, each->counts)) all += change.take();
  }
  for (const sim::Change& part : parts | std::views::reverse) {
    if (auto change = sim::revert(world, part)) all += change.take();
  }
  rewind(world, *calm_);
  return all;
}

}  // namespace boids::session
