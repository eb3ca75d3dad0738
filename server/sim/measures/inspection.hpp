#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/measures/measures.hpp"
#include "server/sim/terrain/obstacles.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim {

/// What one boid senses. The protocol's Inspection says what each part means.
struct Inspection {
  struct Range {
    /// The first three are in the order of flocking_rules.
    enum class Kind : std::uint8_t {
      separation,
      alignment,
      cohesion,
      formula,
      flee,
      avoidance,
      leader
    };

    Kind kind{};
    std::string rule;
    float radius = 0;
    bool all_round = false;
    std::uint32_t nearest = 0;
    std::size_t among = 0;  ///< For a formula, as in a formula::Search.
    std::optional<Vec3> force{};
    std::optional<std::uint32_t> neighbours{};
  };
  struct Neighbour {
    std::uint32_t id = 0;
    Vec3 offset;
    std::vector<std::uint32_t> ranges{};
  };
  struct Ray {
    Vec3 offset;
    bool hit = false;
  };

  std::uint32_t id = 0;
  std::size_t species = 0;
  Vec3 at{};
  Vec3 velocity{};
  std::vector<Range> ranges{};
  std::optional<float> field_of_view{};
  std::vector<Ray> rays{};
  std::vector<Neighbour> neighbours{};
  std::vector<VariableValue> variables{};
};

/// Looks at a boid between ticks. With no id, it picks one at random, with `lot` as the seed.
Result<Inspection> inspect(const World& world, std::optional<std::uint32_t> id, std::uint64_t lot);

inline constexpr std::size_t max_listed_neighbours = 300;

/// Gives an inspection each rule's force and neighbours, as the next tick will find them. It looks
/// at every boid once.
void add_forces(const World& world, std::span<const Cursor> cursors, Inspection& boid);

}  // namespace boids::sim
