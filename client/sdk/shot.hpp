#pragma once

#include <cstdint>

#include "boids/v1/protocol.pb.h"

namespace boids::sdk {

/// A number that is `to`, or on its way there.
struct Glide {
  float to = 0;
  float from = 0;
  std::uint32_t over = 0;
  std::uint32_t done = 0;
  bool eases = false;

  /// Its value so many ticks after its snapshot.
  float after(double ticks) const;
  float now() const { return after(0); }
};

/// The scenario's camera: the parameters view.x and so on.
struct Shot {
  bool is_scripted = false;  ///< If not, only the zoom counts.
  Glide zoom{1};
  Glide x{}, y{}, z{}, turn{}, tilt{};

  static Shot of(const v1::Shot& message);
  /// At a moment that is `since` ticks after one snapshot, and `until` before the next.
  static Shot between(const Shot& from, const Shot& to, double since, double until);
};

}  // namespace boids::sdk
