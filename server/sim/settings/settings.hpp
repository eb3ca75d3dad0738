#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "common/core/space.hpp"

// The values of all parameters. The table in parameter_table.cpp gives each its key, unit, range,
// default and help; the enumerators here are in the order of its choices.

namespace boids::sim {

enum class Model : std::uint8_t { steering, linear, zonal, vicsek, couzin, starling };
enum class Company : std::uint8_t { own, all };
enum class Edges : std::uint8_t { wrap, bounce, margin, walls };
enum class AxisEdges : std::uint8_t { same, wrap, bounce, margin, walls };
enum class Strategy : std::uint8_t { nearest, centre };
enum class CursorMode : std::uint8_t { off, scare, lure };
enum class Shape : std::uint8_t { arrow, circle, bird, fish };
enum class Look : std::uint8_t { standard, dusk, underwater };
enum class Viewpoint : std::uint8_t { orbit, follow, ground, above, ride, scripted };
enum class Creature : std::uint8_t { none, hawk, dog, leader };
enum class Scoring : std::uint8_t { catches, followers, in_zone, kept_out };

struct Colour {
  std::uint32_t rgb = 0;

  friend bool operator==(Colour, Colour) = default;
};

/// The most that a boid's speed can be, whatever a formula says.
inline constexpr float speed_limit = 1000;

inline constexpr std::uint32_t max_teams = 4;

/// As a user typed it. server/sim/formula reads it.
struct Formula {
  std::string text;

  friend bool operator==(const Formula&, const Formula&) = default;

  /// Whether it has anything but spaces and comments.
  bool is_set() const {
    if (text.empty()) return false;
    std::size_t at = text.find_first_not_of(" \n");
    while (at != text.npos && text[at] == '#')
      at = text.find_first_not_of(" \n", text.find('\n', at));
    return at != text.npos;
  }
};

struct Species {
  std::string name;
  std::uint32_t count{};
  Colour colour{};
  Shape shape{};

  Model model{};
  float max_speed{};
  float min_speed{};
  float max_force{};
  float max_turn{};
  float noise{};
  float field_of_view{};
  Company flocks_with{};
  float cruise_speed{};
  float cruise_rate{};
  float height_pull{};
  float height_damping{};

  bool separation_enabled{};
  float separation_radius{};
  float separation_weight{};
  std::uint32_t separation_nearest{};
  bool alignment_enabled{};
  float alignment_radius{};
  float alignment_weight{};
  std::uint32_t alignment_nearest{};
  bool cohesion_enabled{};
  float cohesion_radius{};
  float cohesion_weight{};
  std::uint32_t cohesion_nearest{};
  bool flee_enabled{};
  float flee_radius{};
  float flee_strength{};
  bool avoidance_enabled{};
  float avoidance_radius{};
  float avoidance_weight{};

  std::uint32_t lifetime_ticks{};
  float lifetime_spread{};
  bool lifetime_replace{};

  Formula formula_push{};
  Formula formula_speed{};
  Formula formula_velocity{};
  Formula formula_start{};
  Formula formula_update{};
  Formula formula_catch{};
  Formula formula_death{};
  Formula formula_birth{};
  Formula formula_child{};
  Formula formula_colour{};
  Formula formula_colours{};  ///< Only a list of colours.
  Formula formula_size{};
  std::uint32_t population_limit{};
  float formula_radius{};
  std::uint32_t formula_nearest{};
  float knob_a{};
  float knob_b{};
  float knob_c{};
  float knob_d{};

  friend bool operator==(const Species&, const Species&) = default;

  bool flees() const { return flee_enabled && flee_strength > 0 && flee_radius > 0; }
  bool avoids_others() const {
    return avoidance_enabled && avoidance_weight > 0 && flocks_with == Company::own;
  }
};

struct ZoneSettings {
  std::string name;
  float strength{};
  float rate{};

  friend bool operator==(const ZoneSettings&, const ZoneSettings&) = default;
};

struct Settings {
  std::vector<Species> species;  ///< At least one.
  std::vector<ZoneSettings>
      zones{};  ///< One for each zone among the scenario's things, in their order.

  float width{};
  float height{};
  float depth{};
  Edges edges{};
  AxisEdges edges_x{};
  AxisEdges edges_y{};
  AxisEdges edges_z{};
  float margin_width{};
  float margin_push{};
  float spawn_radius{};
  float boid_radius{};
  float home_radius{};
  float home_pull{};
  float home_ramp{};
  float flock_cell{};
  float measure_radius{};
  Look look{};
  Viewpoint viewpoint{};
  float view_zoom{};
  float view_x{};
  float view_y{};
  float view_z{};
  float view_turn{};
  float view_tilt{};
  bool view_margin{};
  std::uint32_t timeline_loop{};

  std::uint32_t predator_count{};
  Strategy predator_strategy{};
  float predator_speed{};
  float predator_force{};
  float predator_sight{};
  float predator_target_range{};
  float predator_kill_range{};

  bool hunger_enabled{};
  float hunger_rate{};
  float hunger_meal{};
  float hunger_threshold{};
  float hunger_speed{};
  float hunger_force{};
  bool restart_enabled{};
  std::uint32_t restart_delay{};

  std::uint32_t lightbulb_count{};
  float lightbulb_radius{};
  float lightbulb_strength{};
  CursorMode cursor_mode{};
  float lure_radius{};
  float lure_strength{};

  std::uint32_t leader_count{};
  float leader_speed{};
  float leader_lag{};
  float leader_radius{};
  float leader_pull{};

  bool collision_enabled{};
  float collision_spin{};
  float obstacle_look_ahead{};
  float obstacle_turn{};
  std::uint32_t rays_count{};
  float rays_spread{};
  float rays_length{};
  bool rays_see_boids{};

  std::uint32_t game_seconds{};
  Creature game_creature{};
  Scoring game_score{};
  std::uint32_t game_teams{};
  std::uint32_t game_bots{};
  float game_skill{};
  bool game_repeat{};
  std::uint32_t game_interval{};
  float game_speed{};
  float game_force{};
  float game_reach{};
  std::uint32_t game_rest{};
  std::uint32_t game_pieces{};
  std::uint32_t game_piece_seconds{};
  float game_wall{};

  friend bool operator==(const Settings&, const Settings&) = default;

  bool has_game() const { return game_seconds > 0; }
  /// What the players steer.
  Creature creature() const { return has_game() ? game_creature : Creature::none; }

  /// It must exist.
  const ZoneSettings& zone(const std::string& name) const {
    return *std::ranges::find(zones, name, &ZoneSettings::name);
  }

  /// For each axis, whether it has such edges. In a flat world z goes with the other two.
  AxisSet axes_with(Edges kind) const {
    const auto has = [&](AxisEdges own) {
      return kind ==
             (own == AxisEdges::same ? edges : static_cast<Edges>(static_cast<int>(own) - 1));
    };
    return {has(edges_x), has(edges_y), depth > 0 ? has(edges_z) : has(edges_x) && has(edges_y)};
  }
  Space space() const { return {width, height, axes_with(Edges::wrap), depth}; }
  /// How far beyond one of the four sides anything can be.
  Vec2 overshoot() const {
    const AxisSet soft = axes_with(Edges::margin);
    return {soft.x ? margin_width : 0, soft.y ? margin_width : 0};
  }
  /// No two things are this far apart.
  float diameter() const { return width + height + depth + 2 * (overshoot().x + overshoot().y); }
};

/// A parameter's value outside the simulation. Text is read as whatever type is needed.
using Value = std::variant<double, bool, std::string>;

/// A bare key stands for all species, and `species.NAME.KEY` for one. Likewise `zone.KEY` and
/// `zone.NAME.KEY`.
struct Assignment {
  std::string key;
  Value value;

  friend bool operator==(const Assignment&, const Assignment&) = default;
};

}  // namespace boids::sim
