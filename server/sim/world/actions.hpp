#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim {

/// Vectors for some boids or things, in the order of their ids.
struct VectorsById {
  struct Numbered {
    std::uint32_t id = 0;
    Vec3 vector{};
  };
  std::vector<Numbered> entries;

  std::optional<Vec3> of(std::uint32_t id) const {
    const auto found = std::ranges::lower_bound(entries, id, {}, &Numbered::id);
    return found != entries.end() && found->id == id ? std::optional(found->vector) : std::nullopt;
  }
};

/// How a member steers its creature. With neither part, the creature stops.
struct Control {
  std::uint32_t member = 0;
  std::optional<Point> steering{};  ///< A length of 1 or more is the top speed.
  std::optional<Point> aim{};       ///< Where it goes otherwise.
};

/// What acts on a world from outside during one tick. None of it is stored.
struct Actions {
  std::vector<Cursor> cursors{};
  VectorsById steering{};           ///< The velocities that predators and leaders take.
  VectorsById pushes{};             ///< On boids. One for a boid that has died does nothing.
  std::vector<Control> controls{};  ///< By ascending member.
};

/// Whether the actions make sense in this world.
Result<> check(const Actions& actions, const World& world);

/// Drops the cursors that are outside the space, and every z if it is flat. A cue or an edit can
/// change the space in the course of a step.
void confine(Actions& actions, const Space& space);

}  // namespace boids::sim
