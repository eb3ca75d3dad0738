#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/core/space.hpp"

// The values of all parameters. The table in parameter_table.cpp gives each its key, unit, range,
// default and help; the enumerators here are in the order of its choices.

namespace boids::sim {

enum class Model : std::uint8_t { steering };
enum class Edges : std::uint8_t { wrap, margin };
enum class Strategy : std::uint8_t { nearest };

struct Colour {
  std::uint32_t rgb = 0;

  friend bool operator==(Colour, Colour) = default;
};

struct Species {
  std::string name;
  std::uint32_t count{};
  Colour colour{};

  Model model{};
  float max_speed{};
  float max_force{};
  float noise{};

  float separation_radius{};
  float separation_weight{};
  float alignment_radius{};
  float alignment_weight{};
  float cohesion_radius{};
  float cohesion_weight{};
  float flee_radius{};
  float flee_strength{};

  friend bool operator==(const Species&, const Species&) = default;
};

struct Settings {
  std::vector<Species> species;  ///< At least one.

  float width{};
  float height{};
  Edges edges{};
  float margin_width{};
  float margin_push{};
  float spawn_radius{};
  float boid_radius{};

  std::uint32_t predator_count{};
  Strategy predator_strategy{};
  float predator_speed{};
  float predator_force{};

  friend bool operator==(const Settings&, const Settings&) = default;

  Space space() const { return {width, height, edges == Edges::wrap}; }
  /// How far beyond an edge anything can be.
  float overshoot() const { return edges == Edges::margin ? margin_width : 0; }
};

}  // namespace boids::sim
