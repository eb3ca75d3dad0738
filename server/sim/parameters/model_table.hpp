#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/sim/parameters/assignments.hpp"

// Which parameters each model uses, and the values with which it flocks well.

namespace boids::sim {

/// The names of the models that use the parameter. Empty if all do.
std::vector<std::string> models_using(const Parameter& parameter);

/// For each species whose model differs between `before` and `after`: values that suit the new one.
/// They are those of `origin` if the species has that model there, and are otherwise scaled to its
/// speed and size.
std::vector<Assignment> suited_values(const Settings& before, const Settings& after,
                                      const Settings& origin);

}  // namespace boids::sim
