#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/app/offline/means.hpp"
#include "server/app/offline/run.hpp"

namespace boids::app {

/// Unlike std::hash, it is the same on every machine that may do a shard.
std::string digest_of(std::string_view text);

struct RunOutcome {
  Means means;
  std::uint64_t last_tick = 0;
  bool is_met = false;  ///< Whether the condition of --until held at that tick.
  std::string state_hash{};
  std::set<std::string> warnings{};
};

/// The runs of a sweep. They are numbered from 0 in the order of the table's rows, in which the
/// seed changes fastest, and the design's row or else the first key slowest.
class SweepPlan {
 public:
  /// Checks every combination, so that no long sweep ends at a value that is not allowed.
  static Result<SweepPlan> make(const Options& options);

  /// The numbers of the runs that this shard does.
  std::vector<std::uint64_t> runs() const;
  /// `said` is as for StartingFile::fill.
  Result<sim::World> first_world_of(std::uint64_t run, std::set<std::string>* said = nullptr) const;
  const std::vector<sim::MeasureColumn>& columns() const { return columns_; }
  /// The index of the one that --until names, or else 0.
  std::size_t watched_column() const { return watched_column_; }

  const std::string& header() const { return header_; }
  /// The start of a run's row: its values and its seed.
  std::string label_of(std::uint64_t run) const;
  std::string row_of(std::uint64_t run, const RunOutcome& outcome) const;
  /// It differs between two sweeps unless their tables are the same. It follows from what the
  /// files hold and not from their names, and every shard has the same.
  const std::string& fingerprint() const { return fingerprint_; }

 private:
  SweepPlan(const Options& options, sim::Scenario scenario);

  /// Gives the settings with the most sides in a game, since each side has columns.
  Result<sim::Settings> check_combinations() const;
  Result<> choose_columns(const sim::Settings& widest, const std::vector<std::string>& variables);
  /// Tries the file in every combination's world, and gives those worlds' hashes.
  Result<std::string> read_starting_file(const std::vector<std::string>& variables);
  /// All else that decides the table.
  std::string description() const;

  std::vector<sim::Assignment> values_of(std::uint64_t run) const;
  std::uint64_t seed_of(std::uint64_t run) const;
  Result<sim::Scenario> scenario_of(std::uint64_t run) const;
  /// For a message about the key's value: the flag, or the design's line.
  std::string source_of(const std::string& key, std::uint64_t run) const;

  const Options* options_;
  sim::Scenario scenario_;
  std::optional<StartingFile> starting_file_;
  std::vector<sim::MeasureColumn> columns_;
  std::size_t watched_column_ = 0;
  std::vector<Statistic> statistics_;
  std::uint64_t seeds_;
  std::uint64_t runs_per_row_;  ///< Of the design. With none, it is all of them.
  std::uint64_t total_ = 0;
  std::string header_;
  std::string fingerprint_;
};

}  // namespace boids::app
