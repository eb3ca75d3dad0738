#include "client/viewer/perspective/animals.hpp"

#include <array>

#include "common/core/require.hpp"

namespace boids::viewer {
namespace {

/// Collects the limbs of one animal, and draws them from the furthest to the nearest. Its own axes
/// are x ahead, y to the side and z up, in body radii.
class Skeleton {
 public:
  explicit Skeleton(const PosedSprite& body)
      : body_(body),
        side_(body.figure == Figure::bird ? body.pose.aside : body.pose.back),
        up_(body.figure == Figure::bird ? body.pose.back : body.pose.aside),
        nearness_{cross(side_, up_), cross(up_, body.pose.ahead), cross(body.pose.ahead, side_)} {}

  /// `girth` is its thickness over its length, and `width` its width over its height.
  void add_trunk(Limb limb, float girth, float width) {
    const Vec2 heading = body_.pose.heading;
    const float upright = cross(heading, up_);
    const float from_side = std::min(std::abs(upright), 1.0F);
    const Vec2 along = heading * std::max(dot(body_.pose.ahead, heading), girth);
    const Vec2 across =
        perpendicular(heading) * std::copysign(std::lerp(width, 1.0F, from_side), upright);
    // From above or below, neither edge is the back. Its mirror image evens them out, and a back
    // is dark.
    const float mirrored = std::max(0.5F - from_side, 0.0F);
    const float light = nearness_.z > 0 ? 1 - 0.75F * mirrored : 1;
    keep({limb, {}, along, across, 0, 1, light});
    if (mirrored > 0) keep({limb, {}, along, -across, 1e-4F, mirrored, light});
  }

  /// The limb's x and y go along `chord` and `span`, from its joint.
  void add_flat(Limb limb, Vec3 joint, Vec3 chord, Vec3 span) {
    Vec2 first = seen(chord);
    Vec2 second = seen(span);
    // Seen edge on, it keeps some thickness.
    const bool is_first_longer = dot(first, first) > dot(second, second);
    Vec2& shorter = is_first_longer ? second : first;
    const Vec2 across = perpendicular(unit(is_first_longer ? first : second));
    const float thickness = dot(shorter, across);
    shorter +=
        across *
        (std::copysign(std::max(std::abs(thickness), 0.16F * length(span)), thickness) - thickness);
    keep({limb, seen(joint), first, second, dot(joint + span * 0.3F, nearness_) - 0.05F});
  }

  void draw(Sprites& sprites, std::uint32_t layer) const {
    for (const Placed& each : std::span(placed_).first(count_)) {
      for (const bool is_second : {false, true}) {
        sprites.add(
            {body_.at + each.at * body_.radius, each.x * body_.radius, each.y * body_.radius,
             mixed({0, 0, 0, body_.colour.a}, body_.colour, each.light).faded(each.opacity),
             cut_of(each.limb, is_second)},
            layer);
      }
    }
  }

 private:
  struct Placed {
    Limb limb;
    Vec2 at, x, y;
    float nearness;
    float opacity = 1;
    float light = 1;
  };

  Vec2 seen(Vec3 own) const { return body_.pose.ahead * own.x + side_ * own.y + up_ * own.z; }
  void keep(const Placed& limb) {
    require(count_ < placed_.size(), "an animal has few limbs");
    std::size_t place = count_++;
    for (; place > 0 && placed_[place - 1].nearness > limb.nearness; --place)
      placed_[place] = placed_[place - 1];
    placed_[place] = limb;
  }

  const PosedSprite& body_;
  Vec2 side_;
  Vec2 up_;
  Vec3 nearness_;  ///< How far each of its axes points at the eye.
  std::array<Placed, 8> placed_{};
  std::size_t count_ = 0;
};

void pose_bird(Skeleton& skeleton, const WingBeat& beat) {
  skeleton.add_trunk(Limb::bird_body, 0.26F, 1);
  skeleton.add_flat(Limb::bird_tail, {-0.65F, 0, 0}, {1, 0, 0.12F}, {0, 1, 0});
  const Vec3 chord{0.98F, 0, 0.2F};
  for (const float side : {-1.0F, 1.0F}) {
    const Vec3 shoulder{0, 0.08F * side, 0.08F};
    const Vec3 arm{0, beat.wing.x * side, beat.wing.y};
    skeleton.add_flat(Limb::bird_arm, shoulder, chord, arm);
    skeleton.add_flat(Limb::bird_hand, shoulder + arm * 0.68F, chord,
                      {0, beat.hand.x * side, beat.hand.y});
  }
}

void pose_fish(Skeleton& skeleton, const WingBeat& beat) {
  skeleton.add_trunk(Limb::fish_body, 0.3F, 0.55F);
  skeleton.add_flat(Limb::fish_tail, {-0.88F, 0, 0}, {beat.tail, 0}, {0, 0, 1});
  skeleton.add_flat(Limb::fin, {0.2F, 0, 0.42F}, {0.9F, 0, 0}, {0, 0, 0.45F});
}

void pose_shark(Skeleton& skeleton, const WingBeat& beat) {
  skeleton.add_trunk(Limb::shark_body, 0.22F, 0.9F);
  skeleton.add_flat(Limb::shark_tail, {-1.08F, 0, 0}, {beat.tail, 0}, {0, 0, 1});
  skeleton.add_flat(Limb::fin, {0.15F, 0, 0.26F}, {1, 0, 0}, {0, 0, 0.9F});
  skeleton.add_flat(Limb::fin, {-0.72F, 0, 0.12F}, {0.35F, 0, 0.06F}, {0, 0, 0.28F});
  skeleton.add_flat(Limb::fin, {-0.4F, 0, -0.18F}, {0.45F, 0, -0.08F}, {0, 0, -0.34F});
  for (const float side : {-1.0F, 1.0F})
    skeleton.add_flat(Limb::fin, {0.5F, 0.22F * side, -0.16F}, {0.7F, 0, 0},
                      {-0.3F, 1.1F * side, -0.75F});
}

}  // namespace

void add_animal(const PosedSprite& body, Sprites& sprites, std::uint32_t layer) {
  Skeleton skeleton(body);
  const auto pose = body.figure == Figure::bird   ? pose_bird
                    : body.figure == Figure::fish ? pose_fish
                                                  : pose_shark;
  pose(skeleton, body.beat);
  skeleton.draw(sprites, layer);
}

}  // namespace boids::viewer
