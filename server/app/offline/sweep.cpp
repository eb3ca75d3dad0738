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
#include "server/app/offline/means.hpp"
#include "server/app/offline/run.hpp"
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
    sim::World world = TRY(start_run(*plan_.scenario_of(run)));
    Means means(plan_.columns(), 0, *options_.ticks, options_.every.value_or(1));
    const auto measure = [&](const sim::World& now) -> Result<> {
      if (stop_requested() || has_failed_) return Error{"interrupted"};
      if (means.includes(now.tick)) means.add(means.measure(now));
      worlds_seen_.fetch_add(1, std::memory_order_relaxed);
      return Done{};
    };
    const auto summary = TRY(run_offline(world, *options_.ticks, workers, measure));
    std::string row = plan_.label_of(run);
    for (std::size_t i = 0; i < plan_.columns().size(); ++i)
      row += "," + (std::isnan(means.of(i)) ? "" : number_text(means.of(i)));
    row += "," + sim::state_hash(world);

    const std::lock_guard lock(mutex_);
    for (const std::string& text : summary.warnings) {
      if (warnings_.size() < max_sweep_warnings || warnings_.contains(text))
        warnings_[text].push_back(run);
    }
    return rows_.add(run, std::move(row));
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

Result<> sweep(const Options& options) {
  const auto plan = TRY(SweepPlan::make(options));
  auto rows = TRY(SweepRows::open(plan, options.out, options.parts.empty()));
  if (options.parts.empty()) {
    Sweeper sweeper(options, plan, rows);
    if (rows.size() > 0) cli::note("carrying on, with " + sweeper.progress_text());
    catch_stop_signals(std::chrono::seconds(1));
    TRY(sweeper.run_all());
  } else {
    TRY(rows.join(plan, options.parts));
  }
  TRY(rows.finish());
  cli::print_summary(
      "wrote " + counted(rows.size(), "run") + " to " + printable(rows.file().name()),
      rows.file().destination().is_stdout());
  return Done{};
}

}  // namespace boids::app
