#pragma once

#include <compare>
#include <cstdint>
#include <limits>

#include "common/core/space.hpp"
#include "common/wire/compact.hpp"

namespace boids::stream {

/// A box in the world, with its edges. They may be infinite.
struct Region {
  static constexpr float everything = std::numeric_limits<float>::infinity();

  float left = -everything;
  float top = -everything;
  float right = everything;
  float bottom = everything;
  float floor = -everything;
  float ceiling = everything;

  friend auto operator<=>(const Region&, const Region&) = default;
};

/// What a viewer asks for.
struct View {
  Region window{};
  float pixels_per_unit = 1;
  std::uint32_t budget = wire::usual_snapshot_boids;

  friend bool operator==(const View&, const View&) = default;
};

/// The window with a margin for panning, widened to a coarse grid so that like views become equal.
/// An edge that reaches the world's becomes infinite.
Region padded(const Region& window, const Space& space);

/// Rounds down to one of four values in each doubling, so that similar budgets become equal too.
std::uint32_t rounded_budget(std::uint32_t budget);

}  // namespace boids::stream
