#include <atomic>
#include <cmath>
#include <future>
#include <map>
#include <mutex>

#include "common/cli/progress.hpp"
#include "common/core/os/signals.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "server/app/modes.hpp"
#include "server/app/offline/sweep_rows.hpp"
#include "server/sim/measures/measures.hpp"

namespace boids::app {
namespace {

constexpr std::size_t max_sweep_warnings = 20;

/// Does the runs that have no row yet, several at a time. Whole runs share the cores far better
/// than the boids of one small world can.
class Sweeper {
 public:
  Sweeper(const Options& options, const SweepPlan& plan, SweepRows& rows)
      : options_(options),
        plan_(plan),
        rows_(rows),
        waiting_(plan.runs()),
        total_(waiting_.size()) {
    std::erase_if(waiting_, [&](std::uint64_t run) { return rows.has(run); });
  }

  Result<> run_all() {
    const std::size_t threads =
        options_.thread_count() > 0 ? options_.thread_count() : usable_cores();
    const std::size_t at_once = std::min(threads, waiting_.size());
    std::vector<std::future<void>> jobs;
    jobs.reserve(at_once);
    for (std::size_t i = 0; i < at_once; ++i) {
      jobs.push_back(std::async(std::launch::async, &Sweeper::work, this,
                                static_cast<unsigned>(threads / at_once)));
    }
    wait_for(jobs);
    for (const auto& [text, runs] : warnings_) {
      cli::warn("in " + counted(runs.size(), "run") + ", of which the first is the row " +
                printable(plan_.label_of(std::ranges::min(runs))) + ": " + text);
    }
    if (!failure_) return Done{};
    return Error{failure_->message + "; " + progress_text() + "; " + rows_.give_up()};
  }

  std::string progress_text() const {
    return std::to_string(rows_.size()) + " of " + counted(total_, "run") + " done";
  }

 private:
  void wait_for(std::vector<std::future<void>>& jobs) {
    cli::Progress progress(waiting_.size() * (*options_.ticks + 1), cli::Progress::Shown::always);
    for (std::future<void>& job : jobs) {
      while (job.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        const std::lock_guard lock(mutex_);
        progress.show(worlds_seen_, progress_text());
      }
      job.get();
    }
  }

  void work(unsigned threads) {
    const sim::Workers workers(threads);
    for (std::size_t next = next_++; next < waiting_.size(); next = next_++) {
      const Result<> done = run_one(waiting_[next], workers);
      if (done) continue;
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = done.error();
      has_failed_ = true;
      return;
    }
  }

  Result<> run_one(std::uint64_t run, const sim::Workers& workers) {
    const std::uint64_t most_ticks = *options_.ticks;
    RunOutcome outcome = TRY(fly(run, most_ticks, workers, /*is_repeat=*/false));
    // Only now is it known where the second half began. To do the run again takes no memory, where
    // keeping every tick's measures could take gigabytes.
    if (outcome.last_tick < most_ticks && !options_.sweep.burn_in)
      outcome.means = TRY(fly(run, outcome.last_tick, workers, /*is_repeat=*/true)).means;
    worlds_seen_ += most_ticks - outcome.last_tick;
    const std::string row = plan_.row_of(run, outcome);

    const std::lock_guard lock(mutex_);
    for (const std::string& text : outcome.warnings) {
      if (warnings_.size() < max_sweep_warnings || warnings_.contains(text))
        warnings_[text].push_back(run);
    }
    return rows_.add(run, row);
  }

  /// A repeat does not test the condition, and does not count as progress.
  Result<RunOutcome> fly(std::uint64_t run, std::uint64_t ticks, const sim::Workers& workers,
                         bool is_repeat) {
    const SweepOptions& sweep = options_.sweep;
    const std::uint64_t every = options_.every.value_or(1);
    const StopCondition* const until = sweep.until && !is_repeat ? &*sweep.until : nullptr;
    sim::World world = TRY(plan_.first_world_of(run));
    RunOutcome outcome{Means(plan_.columns(), 0, ticks, every, sweep.burn_in)};
    const auto measure = [&](const sim::World& now) -> Result<> {
      if (stop_requested() || has_failed_) return Error{"interrupted"};
      double watched = NAN;
      if (outcome.means.includes(now.tick)) {
        const std::vector<double> values = outcome.means.measure(now);
        outcome.means.add(values);
        watched = values[plan_.watched_column()];
      } else if (until != nullptr && !sweep.burn_in && now.tick % every == 0) {
        watched = plan_.columns()[plan_.watched_column()].value(sim::MeasuredWorld(now));
      }
      outcome.is_met = until != nullptr && until->holds_for(watched);
      if (!is_repeat) worlds_seen_.fetch_add(1, std::memory_order_relaxed);
      return Done{};
    };
    outcome.warnings =
        TRY(run_offline(world, ticks, workers, measure, [&] { return outcome.is_met; })).warnings;
    outcome.last_tick = world.tick;
    outcome.state_hash = sim::state_hash(world);
    return outcome;
  }

  const Options& options_;
  const SweepPlan& plan_;
  SweepRows& rows_;
  std::vector<std::uint64_t> waiting_;
  std::size_t total_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::uint64_t> worlds_seen_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::mutex mutex_;  ///< Guards rows_, failure_ and warnings_.
  std::optional<Error> failure_;
  std::map<std::string, std::vector<std::uint64_t>> warnings_;  ///< The runs that gave each.
};

}  // namespace

Result<> sweep(Options options) {
  if (options.sweep.shard) options.out = name_of_part(options.out, *options.sweep.shard);
  TRY(check_not_replaced(options.from, options.out));
  TRY(check_not_replaced(options.sweep.design.path, options.out));
  const auto plan = TRY(SweepPlan::make(options));
  auto rows = TRY(SweepRows::open(plan, options));
  if (options.sweep.parts.empty()) {
    Sweeper sweeper(options, plan, rows);
    if (rows.size() > 0) cli::note("carrying on, with " + sweeper.progress_text());
    catch_stop_signals(std::chrono::seconds(1));
    TRY(sweeper.run_all());
  } else {
    TRY(rows.join());
  }
  TRY(rows.finish());
  cli::print_summary(
      "wrote " + counted(rows.size(), "run") + " to " + printable(rows.file().name()),
      rows.file().destination().is_stdout());
  return Done{};
}

}  // namespace boids::app
