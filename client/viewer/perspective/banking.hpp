#pragma once

#include <vector>

#include "client/viewer/flock/batch.hpp"

namespace boids::viewer {

/// Works out how far each boid rolls into its turn, from how its heading has lately changed. The
/// server knows nothing of this.
class Banking {
 public:
  /// `ticks` have passed since the frame before.
  void begin_frame(float ticks);
  /// Call for each batch, in order. A lean is the tangent of the roll, and above 0 it is toward
  /// side_of(). A boid that is new flies level.
  void update(const Batch& batch, Column<float>& leans);

  /// Snapshots round the velocity, so two smoothed copies of it are compared.
  struct Memory {
    Column<std::uint32_t> id;
    Vec2Column recent;
    Vec2Column earlier;
  };

 private:
  void find_again(const Batch& batch, Memory& memory);

  std::vector<Memory> memories_;  ///< One for each batch.
  std::size_t next_ = 0;
  Vec2 easing_;  ///< Of the recent copy, and of the earlier one.
  /// Once a frame's boids are found to differ from the last one's: the rest of those.
  std::vector<Memory> displaced_;
  std::size_t passed_ = 0;  ///< How many boids of those.
};

}  // namespace boids::viewer
