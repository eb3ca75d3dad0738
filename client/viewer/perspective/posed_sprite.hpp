#pragma once

#include <utility>

#include "client/viewer/draw/sprites.hpp"
#include "client/viewer/perspective/projection.hpp"

namespace boids::viewer {

/// A flying body, as far as its pose goes.
struct Flyer {
  Vec2 slope;  ///< Its place in the view, over its distance ahead.
  Vec3 velocity;
  float lean = 0;     ///< As Banking gives it.
  float upright = 0;  ///< 1 for a fish, which is flat from side to side. Otherwise 0.
};

/// A body's axes as the camera sees them: rolled and foreshortened.
struct Pose {
  Vec2 ahead;
  Vec2 aside;    ///< Along its flat side.
  Vec2 back;     ///< Out of that side: a bird's back, or a fish's flank.
  Vec2 heading;  ///< `ahead` at length 1.

  /// It has no branch, so that a loop over many vectorises.
  static Pose of(const Flyer& flyer, const Projection& projection) {
    constexpr float tiny = 1e-9F;  // Gives a direction to what has none.
    const auto normalised = [](auto way) { return way * (1 / std::sqrt(dot(way, way) + 1e-30F)); };
    const auto seen = [&](Vec3 way) {
      const Vec3 own = projection.turned(way);
      return own.xy() - flyer.slope * own.z;
    };
    const Vec3 velocity = flyer.velocity + Vec3{tiny, 0};
    const Vec3 forward = normalised(velocity);
    const Vec3 side = normalised(perpendicular(velocity.xy()));
    const Vec2 level = seen(side);
    const Vec2 up = seen(cross(forward, side));
    const Vec2 roll = normalised(Vec2{1, flyer.lean * (1 - 0.85F * flyer.upright)});
    const Vec2 wing = level * roll.x - up * roll.y;
    const Vec2 top = up * roll.x + level * roll.y;
    const Vec2 along = seen(forward);
    return {along, wing + (top - wing) * flyer.upright, top + (wing - top) * flyer.upright,
            normalised(along + Vec2{tiny, 0})};
  }

  /// How much of its flat side it shows, from 0 to 1.
  float exposure() const { return std::min(std::abs(cross(ahead, aside)), 1.0F); }

  /// For drawing it as a single sprite. A sliver would flicker as it crossed the pixels, so it
  /// keeps some length and width.
  std::pair<Vec2, Vec2> small_axes(Figure figure, float radius) const {
    const float long_side = std::max(dot(ahead, heading), 0.65F);
    const float short_side = std::max(std::abs(cross(heading, aside)), 0.5F);
    const bool is_round = figure == Figure::circle;
    return {heading * (radius * (is_round ? 1 : long_side)),
            perpendicular(heading) * (radius * (is_round ? 1 : short_side))};
  }
};

/// A moment of a beat of the wings or the tail.
struct WingBeat {
  std::uint32_t pose = 0;
  Vec2 wing;  ///< A bird's: how far it reaches out, and up.
  Vec2 hand;  ///< The same for the outer half of its wing, which lags.
  Vec2 tail;  ///< A fish's: how far it points ahead, and to the side.

  static WingBeat at(float quarters);
};

/// One body in perspective.
struct PosedSprite {
  /// From this radius in pixels on, it has a body and two wings. A smaller one is a single sprite.
  static constexpr float detailed_radius = 3.5F;
  static constexpr std::uint32_t detailed_parts = 3;
  /// From here on, a bird or a fish has limbs.
  static constexpr float animal_radius = 7;

  Pose pose;
  Figure figure;
  Vec2 at;
  float radius;
  WingBeat beat;
  Colour colour;

  void add(Sprites& sprites, std::uint32_t layer) const;
};

}  // namespace boids::viewer
