#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/world/world.hpp"

// Who a policy's agents are, what they sense, and what rewards them. docs/learning.md has the
// meanings.

namespace boids::sim {

/// As the user gives it, and as the protocol's Task describes it.
struct Task {
  std::string species{};
  std::uint32_t agents = 0;
  std::string reward{};
  std::uint32_t nearest = 0;
  std::uint32_t others = 0;
  float sight = 0;
  float force = 0;
};

/// A task that has been checked against a world, with its defaults filled in.
struct Senses {
  std::optional<std::size_t> species;  ///< None: the agents are creatures.
  std::size_t agents = 0;
  std::string rewarded{};  ///< A state variable. Empty: the score, or staying alive.
  std::uint32_t nearest = 0;
  std::uint32_t others = 0;
  std::size_t axes = 2;
  std::vector<std::string> variables{};  ///< Those that an agent has, and so senses.
  float sight = 0;
  float top_speed = 0;
  float force = 0;  ///< The length of the steering or the push of an action of 1.

  std::size_t values_of_itself() const { return 1 + 2 * axes + variables.size(); }
  std::size_t values_of_another() const { return 1 + 2 * axes; }
  std::size_t values() const {
    return values_of_itself() + (std::size_t{nearest} + others) * values_of_another();
  }
  /// A name for each value.
  std::vector<std::string> features() const;
};

Result<Senses> senses_for(const Task& task, const World& world);

}  // namespace boids::sim
