#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

// The kinds of thing that can be placed in a world. The server's checks, scenario files and
// boidsctl's verbs read this table, and a welcome tells clients of it. docs/architecture.md says
// how to add a kind.

namespace boids {

/// In the order of the protocol's Thing.Kind. New ones go last, since runs depend on the numbers.
enum class ThingKind : std::uint8_t { predator, leader, lightbulb, circle, wall, zone };

/// What a zone does, in the order of the protocol's Zone.Does.
enum class Does : std::uint8_t { count, block, gather, lead, emit, absorb };
inline constexpr std::array does_names{"count", "block", "gather", "lead", "emit", "absorb"};

struct ThingKindInfo {
  /// A number that each thing may be given. If it is not, it is `factor` times a parameter.
  struct Property {
    std::string_view meaning;  ///< For --help.
    std::string_view parameter;
    float factor = 1;
  };

  ThingKind kind;
  std::string_view name;         ///< In scenario files, in messages, and as a verb of boidsctl.
  std::string_view description;  ///< For --help, in the plural.
  bool moves = false;            ///< Clients find it in snapshots, and not in the session's state.
  bool solid = false;            ///< Nothing can be within its radius.
  bool two_ended = false;        ///< It reaches from `at` to `to`.
  /// The parameter that scatters this many at random places. Empty if each must be given a place.
  std::string_view count_parameter{};
  std::optional<Property> radius{};
  std::optional<Property> strength{};
  std::uint32_t limit = 1000;  ///< In one world.

  /// It stands from floor to ceiling, and so has no z.
  constexpr bool is_upright() const { return solid || kind == ThingKind::zone; }
};

inline constexpr std::array thing_kinds{
    ThingKindInfo{.kind = ThingKind::predator,
                  .name = "predator",
                  .description = "predators",
                  .moves = true,
                  .count_parameter = "predator.count"},
    ThingKindInfo{.kind = ThingKind::leader,
                  .name = "leader",
                  .description = "leaders, which the flock follows",
                  .moves = true,
                  .count_parameter = "leader.count"},
    ThingKindInfo{.kind = ThingKind::lightbulb,
                  .name = "lightbulb",
                  .description = "lightbulbs, which attract or repel",
                  .count_parameter = "lightbulb.count",
                  .radius = {{"How far it reaches", "lightbulb.radius"}},
                  .strength = {{"Its pull; below 0 it repels", "lightbulb.strength"}}},
    ThingKindInfo{.kind = ThingKind::circle,
                  .name = "circle",
                  .description = "round obstacles",
                  .solid = true,
                  .radius = {{"Its radius", "boid.radius", 12}}},
    ThingKindInfo{.kind = ThingKind::wall,
                  .name = "wall",
                  .description = "straight or curved obstacles",
                  .solid = true,
                  .two_ended = true,
                  .radius = {{"Half its thickness", "boid.radius", 0.5F}}},
    ThingKindInfo{.kind = ThingKind::zone,
                  .name = "zone",
                  .description = "zones: words, pictures and places that do something",
                  .radius = {{"The radius of a disc", "boid.radius", 25}},
                  .limit = 64},
};

constexpr const ThingKindInfo& kind_info(ThingKind kind) {
  return thing_kinds.at(static_cast<std::size_t>(kind));
}

/// Of all kinds together, in one world.
inline constexpr std::uint64_t max_things = [] {
  std::uint64_t total = 0;
  for (const ThingKindInfo& each : thing_kinds) total += each.limit;
  return total;
}();

}  // namespace boids
