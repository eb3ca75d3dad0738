#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/core/space.hpp"
#include "common/csv/tracks.hpp"

namespace boids::csv {

/// What --columns, --frame and --fit say.
struct ImportOptions {
  ColumnChoices columns;
  std::optional<double> frame;
  bool fit = false;
};

/// One frame of a file, ready to replace a world's boids.
struct BoidFile {
  std::string name;
  Space space;
  BoidTable boids;
  std::vector<std::uint32_t> lines{};  ///< Where each boid stands in the file.
  std::vector<std::string> warnings{};

  /// Puts the file and line in front of an error about one of these boids.
  Error locate(Error error) const;
};

/// A file of several frames is refused unless one is chosen. A flat world drops z and vz.
Result<BoidFile> boids_for(const Space& space, const Tracks& tracks, const ImportOptions& options);

}  // namespace boids::csv
