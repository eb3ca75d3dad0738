#pragma once

#include <map>
#include <memory>
#include <string>

#include "common/core/os/files.hpp"
#include "server/app/offline/sweep_plan.hpp"

namespace boids::app {

/// Refuses to write the table over a file that the sweep reads.
Result<> check_not_replaced(const std::string& input, const std::string& table);

/// The finished rows of a sweep. Until all are there, they are also kept in FILE.partial, from
/// which the same sweep carries on. One thread uses it at a time.
///
/// That file and a shard's table have one more column, `check`, which holds SWEEP-RUN-SUM: the
/// plan's fingerprint, the run's number, and a digest of all that comes before it on the line.
class SweepRows {
 public:
  static Result<SweepRows> open(const SweepPlan& plan, const Options& options);

  bool has(std::uint64_t run) const { return rows_.contains(run); }
  std::size_t size() const { return rows_.size(); }
  /// For use after finish().
  const OutputFile& file() const { return *file_; }

  Result<> add(std::uint64_t run, const std::string& row);
  /// Takes each run from just one of the tables that --join names.
  Result<> join();
  /// Writes the table in the order of the runs, and removes FILE.partial.
  Result<> finish();
  /// For a sweep that stops early. Says what has become of the finished runs.
  std::string give_up();

 private:
  SweepRows(const SweepPlan& plan, const Options& options) : plan_(&plan), options_(&options) {}

  std::string checked_header() const { return plan_->header() + ",check\n"; }
  std::string checked_line(std::uint64_t run, const std::string& row) const;
  Result<> resume();
  Result<> take_part(const std::string& path, std::string_view content);

  const SweepPlan* plan_;
  const Options* options_;
  std::map<std::uint64_t, std::string> rows_;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<AppendFile> partial_;  ///< Null if the table goes to a pipe or the like.
};

}  // namespace boids::app
