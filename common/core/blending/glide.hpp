#pragma once

#include <algorithm>

namespace boids {

/// The share of its way that a glide of `over` ticks has come after `done` of them. One that eases
/// starts and ends with no speed and no acceleration.
inline double glide_progress(double done, double over, bool eases) {
  const double part = std::clamp(done / over, 0.0, 1.0);
  return eases ? part * part * part * (10 + part * (6 * part - 15)) : part;
}

}  // namespace boids
