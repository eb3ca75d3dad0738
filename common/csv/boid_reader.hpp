#pragma once

#include <cstdint>
#include <optional>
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
  /// Why z and vz could not be read. A flat world does without them.
  std::optional<Error> depth_fault{};

  /// Drops z and vz for a flat world. Returns a warning for the user, or else "".
  Result<std::string> fit_to_world(bool has_depth);
  /// Puts the file and line in front of an error about one of these boids.
  Error locate(const Error& error) const;
};

/// Reads the columns x, y, vx and vy, and id, species, z and vz if present. docs/files.md lists the
/// spellings that it accepts. An error starts with NAME:LINE.
Result<BoidFile> parse_boids(std::string_view content, const std::string& name);
Result<BoidFile> read_boids(const std::string& path);

}  // namespace boids::csv
