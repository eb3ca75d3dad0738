#include "client/viewer/perspective/orbit.hpp"

#include <numbers>
#include <utility>

#include "client/viewer/shared_data.hpp"

namespace boids::viewer {
namespace {

constexpr float straight_down = std::numbers::pi_v<float> / 2;
/// The focal length over the frame's height. A rider has the wider lens.
constexpr float usual_lens = 1.4F;
constexpr float rider_lens = 0.9F;
/// From the ground, a target that is this far up leaves the horizon just in the picture.
constexpr float highest_elevation = 0.28F;

/// The yaw and the pitch. `automatic` has those of `orbit`.
Vec2 first_angles(Viewpoint viewpoint) {
  const auto index = static_cast<std::size_t>(std::max(viewpoint, Viewpoint::orbit));
  return vec_from(shared_data().at("firstYawAndPitch").at(viewpoint_names[index]));
}

/// How much of the way to go after `ticks`, to lag by `lag` ticks.
float easing(std::optional<float> ticks, float lag) {
  return ticks ? 1 - std::exp(-*ticks / lag) : 1;
}

struct Spread {
  Vec3 mean;
  Vec3 deviation;
};

/// Of a sample of the boids, by their shortest ways from `origin`.
Spread spread_of(const sdk::Flock& boids, const Space& space, Vec3 origin) {
  const auto squares = [](Vec3 a) { return Vec3{a.x * a.x, a.y * a.y, a.z * a.z}; };
  Vec3 sum;
  Vec3 sum_of_squares;
  float count = 0;
  for (std::size_t i = 0; i < boids.size(); i += boids.size() / 1024 + 1, ++count) {
    const Vec3 way = space.offset(origin, boids[i].at);
    sum += way;
    sum_of_squares += squares(way);
  }
  const Vec3 mean = sum * (1 / count);
  const Vec3 variance = greatest(sum_of_squares * (1 / count) - squares(mean), {});
  return {origin + mean, {std::sqrt(variance.x), std::sqrt(variance.y), std::sqrt(variance.z)}};
}

}  // namespace

void Orbit::choose(Viewpoint viewpoint, Vec3 middle, Vec3 half_size) {
  *this = {};
  viewpoint_ = viewpoint;
  target_ = middle;
  half_size_ = half_size;
  yaw_ = first_angles(viewpoint).x;
  pitch_ = first_angles(viewpoint).y;
}

void Orbit::follow(const sdk::Scene& scene, const Space& space, float boid_radius,
                   std::optional<float> ticks, std::optional<std::uint32_t> favourite) {
  if (scene.boids.empty() || is_pinned_) return;
  if (!std::exchange(has_subject_, true)) ticks.reset();
  if (viewpoint_ == Viewpoint::ride) ride(scene, boid_radius, ticks, favourite);
  if (follows_flock()) follow_flock(scene, space, boid_radius, ticks);
}

void Orbit::follow_flock(const sdk::Scene& scene, const Space& space, float boid_radius,
                         std::optional<float> ticks) {
  Spread spread = spread_of(scene.boids, space, space.centre());
  if (space.wraps.any()) {
    // A flock that lies across an edge is much tighter as seen from one of its own boids.
    const Spread joined = spread_of(scene.boids, space, scene.boids[0].at);
    if (length(joined.deviation) < 0.7F * length(spread.deviation)) spread = joined;
    target_ = space.wrapped(target_ + space.offset(target_, spread.mean) * easing(ticks, 20));
  } else {
    target_ += (spread.mean - target_) * easing(ticks, 70);
  }
  const float across = std::max({spread.deviation.x, spread.deviation.y, 8 * boid_radius});
  const Vec3 wanted =
      Vec3{across, across, spread.deviation.z} * (viewpoint_ == Viewpoint::ground ? 2.1F : 2.9F);
  half_size_ += (wanted - half_size_) * easing(ticks, 240);
}

void Orbit::ride(const sdk::Scene& scene, float boid_radius, std::optional<float> ticks,
                 std::optional<std::uint32_t> favourite) {
  const sdk::Body* boid = nullptr;
  for (const auto id : {favourite, ridden_}) {
    if (boid == nullptr && id) boid = sdk::find_body(scene.boids, *id);
  }
  if (boid == nullptr) {
    boid = &*std::ranges::min_element(
        scene.boids, {}, [this](const sdk::Body& each) { return length(each.at - target_); });
  }
  if (std::exchange(ridden_, boid->id) != boid->id) ticks.reset();
  target_ = boid->at;
  half_size_ = {13 * boid_radius, 0};
  heading_ += (unit(boid->velocity) - heading_) * easing(ticks, 25);
}

void Orbit::turn(Vec2 radians) {
  yaw_ += radians.x;
  pitch_ = std::min(std::max(pitch_, lowest_pitch_) + radians.y, straight_down);
  if (pitch_ <= lowest_pitch_) pitch_ = -straight_down;  // It stays on the ground.
}

void Orbit::look_at(Vec3 point) {
  target_ = point;
  is_pinned_ = true;
}

/// `half_frame` is at a distance of 1. It goes by the viewpoint's own angles, so that turning does
/// not change the distance.
float Orbit::fitting_distance(Vec2 half_frame) const {
  if (ridden_) return half_size_.x;
  const bool is_grounded = viewpoint_ == Viewpoint::ground;
  const auto [yaw, pitch] = first_angles(viewpoint_);
  const Projection axes = Projection::facing(yaw, is_grounded ? -highest_elevation : pitch);
  // A flock does not fill the corners of its box, as a world does.
  const float nearness =
      has_subject_ && (is_grounded || viewpoint_ == Viewpoint::follow) ? 0.3F : 1;
  float distance = is_grounded ? target_.z / highest_elevation : 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const auto side = [corner](unsigned bit) { return (corner & bit) != 0 ? 1.0F : -1.0F; };
    const Vec3 at =
        axes.turned({half_size_.x * side(1), half_size_.y * side(2), half_size_.z * side(4)});
    distance =
        std::max(distance, std::max(std::abs(at.x) / half_frame.x, std::abs(at.y) / half_frame.y) -
                               at.z * nearness);
  }
  return distance;
}

Projection Orbit::projection(const Rect& frame) {
  const float focal = (ridden_ ? rider_lens : usual_lens) * frame.size().y;
  const float distance = std::max(fitting_distance(frame.size() * (0.48F / focal)) / zoom_, 1e-3F);
  const float eye_height = 0.01F * distance;
  lowest_pitch_ = std::asin(std::clamp((eye_height - target_.z) / distance, -0.98F, 1.0F));
  const float ridden_yaw = ridden_ ? std::atan2(heading_.x, -heading_.y) : 0;
  Projection result = Projection::facing(
      yaw_ + ridden_yaw, std::clamp(pitch_ - 0.5F * heading_.z, lowest_pitch_, straight_down));
  result.eye = target_ - result.forward * distance;
  result.centre = frame.middle();
  result.focal = focal;
  result.near = distance * (ridden_ ? 0.3F : 0.02F);
  return result;
}

}  // namespace boids::viewer
