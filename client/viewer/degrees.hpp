#pragma once

#include <numbers>
#include <string>

#include "boids/v1/world.pb.h"

namespace boids::viewer {

/// Parameters are in radians, and people think in degrees.
inline bool is_angle(const v1::Parameter& parameter) {
  return parameter.unit().starts_with("radians");
}

/// What to multiply a value by for people.
inline double shown_factor(const v1::Parameter& parameter) {
  return is_angle(parameter) ? 180 / std::numbers::pi : 1;
}

inline std::string shown_unit(const v1::Parameter& parameter) {
  return is_angle(parameter) ? "degrees" + parameter.unit().substr(std::string("radians").size())
                             : parameter.unit();
}

}  // namespace boids::viewer
