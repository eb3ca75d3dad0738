#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "common/core/result.hpp"
#include "server/sim/world/world.hpp"

namespace boids::sim {

/// The entry with this id, or null. The entries' ids ascend. It takes one look if they leave no
/// gaps.
template <class Entry>
const Entry* find_id(std::span<const Entry> entries, std::uint32_t id) {
  if (entries.empty() || id < entries.front().id || id > entries.back().id) return nullptr;
  const std::size_t last = entries.size() - 1;
  const Entry* found = &entries[last - std::min<std::size_t>(entries.back().id - id, last)];
  const Entry* const latest = &entries[std::min<std::size_t>(id - entries.front().id, last)];
  // A binary search with no branch for the processor to guess.
  for (std::ptrdiff_t left = latest - found + 1; left > 1; left -= left / 2)
    found += found[left / 2].id <= id ? left / 2 : 0;
  return found->id == id ? found : nullptr;
}

/// Vectors for some boids or things, in the order of their ids.
struct VectorsById {
  struct Numbered {
    std::uint32_t id = 0;
    Vec3 vector{};
  };
  std::vector<Numbered> entries;

  std::optional<Vec3> of(std::uint32_t id) const {
    const Numbered* const found = find_id(std::span(entries), id);
    return found != nullptr ? std::optional(found->vector) : std::nullopt;
  }
  /// An id that both have keeps its vector.
  void add(const VectorsById& more);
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
