#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/sim/terrain/region.hpp"

namespace boids::sim {

/// The circles, walls and blocking zones that stand in one species' way, as seen from above. Each
/// is grown by a body's radius, so a body is clear of them while its centre is. In a wrapped world
/// they have copies across each edge. `walls` edges are shapes too, which are seen but stop
/// nothing.
class Obstacles {
 public:
  struct Source {
    std::vector<Thing> things;
    std::vector<std::shared_ptr<const Region>> regions;  ///< Of those with an inside.
    Space space;
    AxisSet walls;
    float body = 0;
    float step = 0;   ///< The longest that is usual.
    float sight = 0;  ///< The longest look.
    float fan = 0;    ///< The length of vision rays, if there are any.
    float slack = 0;  ///< How far beyond the world's sides usual steps and looks reach.

    friend bool operator==(const Source&, const Source&) = default;
  };

  Obstacles() = default;
  explicit Obstacles(const Source& source);

  bool empty() const { return grid_.empty(); }
  bool has_solids() const { return has_solids_; }
  const ShapeGrid& grid() const { return grid_; }
  /// The shapes as they are drawn, with no room for a body.
  const std::vector<Capsule>& surfaces() const { return surfaces_; }

  /// A quick look. If it is false, a step of this length from a place in the world may still be
  /// free.
  bool are_far_from(Vec2 point, float step) const {
    return empty() || (step <= usual_step_ && grid_.clearance(point) > step);
  }

  /// Whether a body there would overlap one.
  bool cover(Vec2 point) const { return cover(point, 0); }
  bool cover_centre(Vec2 point) const { return cover(point, body_); }
  /// The nearest shape in the way of a step, or null. A body that overlaps one may leave it.
  const Capsule* first_blocker(Vec2 from, Vec2 to) const;
  bool block(Vec2 from, Vec2 to) const { return first_blocker(from, to) != nullptr; }
  /// `heading` has length 1.
  Hit cast(Vec2 from, Vec2 heading, float range) const;

  /// For a body that only overlaps obstacles, a free place close by on the same side of them.
  std::optional<Vec2> nudged_clear(Vec2 point) const;

 private:
  bool cover(Vec2 point, float allowed_overlap) const;
  bool is_in_a_region(Vec2 point) const;

  std::vector<Capsule> surfaces_;
  ShapeGrid grid_;
  std::vector<std::shared_ptr<const Region>> regions_;
  std::vector<Vec2> copies_;
  float body_ = 0;
  float usual_step_ = 0;
  bool has_solids_ = false;
};

/// Whether it is an obstacle, to one species or to all.
bool is_solid(const Thing& thing, const Settings& settings);

/// With no species, those of predators and leaders.
std::shared_ptr<const Obstacles> obstacles_of(const World& world,
                                              std::optional<std::size_t> species = {});

}  // namespace boids::sim
