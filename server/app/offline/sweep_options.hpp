#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/core/result.hpp"

namespace boids::app {

inline constexpr std::uint64_t max_sweep_runs = 1'000'000;

/// A key's values: those of one --vary, or a column of the design.
struct SweepAxis {
  std::string key;
  std::vector<std::string> values;
  bool is_in_design = false;  ///< If so, it has a value for each of the design's rows.
};

/// What --until says.
struct StopCondition {
  std::string measure;  ///< The name of its column.
  bool is_above = false;
  double bound = 0;

  /// False for NaN.
  bool holds_for(double value) const { return is_above ? value > bound : value < bound; }
};

/// What the flags that only a sweep has say.
struct SweepOptions {
  struct Design {
    std::string path;
    std::vector<std::uint32_t> lines;  ///< Where each row is in the file.
    std::vector<std::uint64_t> seeds;  ///< Of each row, if it has such a column.
  };

  std::vector<SweepAxis> axes;  ///< The design's come first.
  Design design;
  std::optional<std::uint64_t> seeds;       ///< How many.
  std::optional<std::uint64_t> first_seed;  ///< If it is not the scenario's.
  std::optional<std::uint64_t> burn_in;
  std::optional<StopCondition> until;
  std::set<std::string, std::less<>> statistics;
  std::optional<std::uint64_t> shard;  ///< It counts from 1.
  std::uint64_t shards = 1;
  std::string parts;  ///< The names of the shards' tables to join, with {} for the number.
};

// Each reads the value of its flag.
Result<> read_vary(const std::string& text, SweepOptions& sweep);
Result<> read_seeds(const std::string& text, SweepOptions& sweep);
Result<> read_until(const std::string& text, SweepOptions& sweep);
Result<> read_statistic(const std::string& text, SweepOptions& sweep);
Result<> read_shard(const std::string& text, SweepOptions& sweep);
Result<> read_join(const std::string& text, SweepOptions& sweep);

std::vector<std::string> statistic_names();
/// With the shard's number in place of {}, if the pattern has that.
std::string name_of_part(std::string pattern, std::uint64_t shard);

/// Reads the file of --design, if there is one, once all the flags have been read.
Result<> read_design(SweepOptions& sweep);

}  // namespace boids::app
