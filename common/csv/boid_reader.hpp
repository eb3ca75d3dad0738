#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/boid_table.hpp"
#include "common/core/result.hpp"

namespace boids::csv {

struct BoidFile {
  std::string name;
  BoidTable boids;
  std::vector<std::uint32_t> lines;  ///< Where each boid stands in the file.

  /// Puts the file and line in front of an error about one of these boids.
  Error locate(const Error& error) const;
};

/// Reads the columns x, y, vx and vy, and id and species if present. docs/files.md lists the
/// spellings that it accepts. An error starts with NAME:LINE.
Result<BoidFile> parse_boids(std::string_view content, const std::string& name);
Result<BoidFile> read_boids(const std::string& path);

}  // namespace boids::csv
