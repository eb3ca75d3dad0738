#include "client/viewer/camera.hpp"

#include <array>
#include <limits>

#include "common/wire/messages.hpp"

namespace boids::viewer {

bool Camera::set_viewport(const Space& space, Rect room, float home_radius) {
  room.max = {std::max(room.max.x, room.min.x + 1), std::max(room.max.y, room.min.y + 1)};
  room_ = room;
  const bool is_new = std::exchange(space_, space).size() != space.size();
  const bool has_new_home = std::exchange(home_radius_, home_radius) != home_radius;
  // After someone's reset to another world, the old view could show nothing at all.
  if (is_new || (has_new_home && fixed_)) choose(viewpoint());
  const Rect whole = fixed_.value_or(Rect{{}, space.size().xy()});
  fitting_scale_ =
      std::max(std::min(room.size().x / whole.size().x, room.size().y / whole.size().y), 1e-4F);
  project();
  return is_new;
}

void Camera::fit_map() {
  centre_ = fixed_.value_or(Rect{{}, space_.size().xy()}).middle();
  scale_ = fitting_scale_;
  if (viewpoint() == Viewpoint::scripted && !perspective_) {
    // A window of a wall keeps its place in the whole picture.
    const Vec2 offset = (centre_ - space_.centre().xy()) * scale_;
    scale_ *= orbit_.zoom();
    centre_ = orbit_.target().xy() + off_map(offset);
    return;
  }
  if (fixed_) return;
  if (viewpoint() == Viewpoint::follow) {
    const Vec2 half_room = room_.size() * 0.5F;
    scale_ = std::max(scale_, std::min(half_room.x, half_room.y) / orbit_.half_size().x);
    // It shows no more of what is beyond the edges than it must.
    const Vec2 slack = greatest(centre_ - half_room * (1 / (scale_ * suggested_zoom_)), {}).xy();
    centre_ = least(greatest(orbit_.target(), centre_ - slack), centre_ + slack).xy();
  }
  scale_ *= suggested_zoom_;
}

void Camera::project() {
  perspective_.reset();
  if (space_.has_depth()) perspective_ = orbit_.projection(frame());
  const float turn = viewpoint() == Viewpoint::scripted && !perspective_ ? orbit_.angles().x : 0;
  spin_ = {std::cos(turn), -std::sin(turn)};
  if (fitted_) fit_map();
}

// The windows of a wall must agree without speaking to each other, so they follow nothing.
void Camera::follow(const sdk::Scene& scene, float boid_radius, std::optional<float> ticks,
                    std::optional<std::uint32_t> favourite) {
  if (fixed_ || (!perspective_ && !follows_flock())) return;
  orbit_.follow(scene, space_, boid_radius, ticks, favourite);
  project();
}

void Camera::suggest_zoom(float zoom) {
  orbit_.set_zoom(orbit_.zoom() * (zoom / std::exchange(suggested_zoom_, zoom)));
  project();
}

void Camera::direct(const sdk::Shot& shot) {
  if (!is_directed_) return;
  if (shot.is_scripted) {
    orbit_.look_at({shot.x.now(), shot.y.now(), shot.z.now()});
    orbit_.set_angles({shot.turn.now(), shot.tilt.now()});
  } else {
    choose(Viewpoint::scripted);
  }
  orbit_.set_zoom(shot.zoom.now());
  project();
}

v1::CueView Camera::as_cue() const {
  v1::CueView cue;
  *cue.mutable_at() = wire::to_wire(space_.point_at(perspective_ ? orbit_.target() : centre_));
  if (perspective_ || viewpoint() == Viewpoint::scripted) cue.set_turn(orbit_.angles().x);
  if (perspective_ && ridden())
    cue.set_turn(std::atan2(perspective_->right.y, perspective_->right.x));
  if (perspective_) cue.set_tilt(std::asin(std::clamp(-perspective_->forward.z, -1.0F, 1.0F)));
  Camera plain = *this;
  plain.choose(Viewpoint::scripted);
  cue.set_zoom(scale() / plain.scale());
  return cue;
}

bool Camera::shows_whole_world() const {
  Camera whole = *this;
  whole.choose(Viewpoint::orbit);
  return viewpoint() == Viewpoint::orbit && perspective_ == whole.perspective_ &&
         centre_ == whole.centre_ && scale_ == whole.scale_;
}

v1::Outlook Camera::outlook() const {
  v1::Outlook result;
  result.set_camera(viewpoint_names[static_cast<std::size_t>(viewpoint())]);
  if (is_directed_) return result;  // Each member has the shot.
  result.set_yaw(orbit_.angles().x);
  result.set_pitch(orbit_.angles().y);
  result.set_zoom(perspective_ ? orbit_.zoom() : suggested_zoom_);
  if (!is_pinned()) return result;
  *result.mutable_at() = wire::to_wire(space_.point_at(perspective_ ? orbit_.target() : centre_));
  result.set_zoom(1);
  Camera plain = *this;
  plain.choose(viewpoint());
  plain.adopt(result);
  result.set_zoom(scale() / plain.scale());
  return result;
}

void Camera::adopt(const v1::Outlook& outlook) {
  const auto named = std::ranges::find(viewpoint_names, outlook.camera());
  const auto wanted = named == viewpoint_names.end()
                          ? Viewpoint::orbit
                          : static_cast<Viewpoint>(named - viewpoint_names.begin());
  const bool pins = outlook.has_at() || (outlook.follows_boid() && wanted != Viewpoint::ride);
  // What it has learnt of the flock's size would change what the zoom means.
  if (wanted != viewpoint() || pins != is_pinned()) choose(wanted);
  if (is_directed_ && !pins) return;
  is_directed_ = false;
  const float zoom = std::clamp(outlook.zoom() > 0 ? outlook.zoom() : 1, 0.2F, 1e6F);
  orbit_.set_angles({outlook.yaw(), outlook.pitch()});
  orbit_.set_zoom(suggested_zoom_ = zoom);
  if (outlook.has_at()) look_at(wire::vector_of(outlook.at()));
  if (!fitted_) scale_ = fitting_scale_ * zoom;
  project();
}

void Camera::choose(Viewpoint viewpoint) {
  fitted_ = true;
  suggested_zoom_ = 1;
  is_directed_ = viewpoint == Viewpoint::scripted;
  Vec3 half_size = space_.centre();
  // Until it has boids to follow, and always on a wall, the home range says where they will be. A
  // very small one cannot hold them.
  const bool shows_all =
      viewpoint == Viewpoint::orbit || is_directed_ || (fixed_ && viewpoint == Viewpoint::above);
  if (home_radius_ > 0 && !shows_all) {
    const float radius = std::max(home_radius_, 0.45F * std::min(half_size.x, half_size.y));
    half_size = least(half_size, Vec3{1.3F, 1.3F, 0.5F} * radius);
  }
  orbit_.choose(viewpoint, space_.centre(), half_size);
  project();
}

void Camera::pan(Vec2 pixels) {
  note_move();
  look_at(perspective_ ? to_world(perspective_->centre - pixels) : centre_ - off_map(pixels));
}

void Camera::drag(Vec2 pixels) {
  if (!perspective_) return pan(pixels);
  if (fixed_) return;
  note_move();
  constexpr float radians_to_a_height = 3;
  orbit_.turn(pixels * (radians_to_a_height / room_.size().y));
  project();
}

void Camera::zoom(float factor, Vec2 pixel) {
  if (fixed_) return;
  note_move();
  if (perspective_) {
    orbit_.set_zoom(orbit_.zoom() * factor);
    project();
    return;
  }
  const Vec3 anchor = to_world(pixel);
  scale_ = std::clamp(scale_ * factor, fitting_scale_ / 4, std::max(fitting_scale_ * 40, 40.0F));
  look_at(anchor - off_map(pixel - room_.middle()));
}

void Camera::look_at(Vec3 point) {
  if (fixed_) return;
  is_directed_ = false;
  point = least(greatest(point, space_.size().xy() * -0.25F), space_.size() * 1.25F);
  if (perspective_) {
    orbit_.look_at(point);
    project();
    return;
  }
  fitted_ = false;
  centre_ = point.xy();
}

void Camera::chase(Vec2 place, float zoom) {
  if (fixed_) return;
  choose(Viewpoint::above);
  orbit_.set_zoom(zoom);
  scale_ = fitting_scale_ * zoom;
  const Vec3 middle = space_.centre();
  const Vec2 slack = greatest(middle.xy() - room_.size() * (0.5F / scale_), {}).xy();
  look_at(least(greatest({place, middle.z}, middle - slack), middle + slack));
}

Vec3 Camera::to_world(Vec2 pixel, Vec3 beside) const {
  if (!perspective_) return centre_ + off_map(pixel - room_.middle());
  const float distance = std::max(perspective_->to_view(beside).z, perspective_->near);
  return perspective_->eye + perspective_->ray(pixel) * distance;
}

std::optional<std::pair<Vec3, Vec3>> Camera::line_of_sight(Vec2 pixel) const {
  const Vec3 eye = perspective_->eye;
  const Vec3 ray = perspective_->ray(pixel);
  float enter = 2 * perspective_->near;
  float leave = std::numeric_limits<float>::max();
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const float step = ray.*axis == 0 ? 1e-20F : ray.*axis;
    const float low = -(eye.*axis) / step;
    const float high = (space_.size().*axis - eye.*axis) / step;
    enter = std::max(enter, std::min(low, high));
    leave = std::min(leave, std::max(low, high));
  }
  if (enter > leave) return std::nullopt;
  return std::pair(brought_inside(eye + ray * enter), brought_inside(eye + ray * leave));
}

bool Camera::looks_down() const { return perspective_ && perspective_->forward.z < -0.4F; }

Vec3 Camera::point_like(Vec2 pixel, Vec3 other) const {
  const Vec3 as_far = to_world(pixel, other);
  const auto line = perspective_ ? line_of_sight(pixel) : std::nullopt;
  if (!line) return {as_far.xy(), std::clamp(as_far.z, 0.0F, space_.depth)};
  const auto [first, last] = *line;
  const Vec3 axis = looks_down() ? Vec3{0, 0, 1} : perspective_->forward;
  const float whole = dot(last - first, axis);
  const float part = whole == 0 ? 0 : dot(other - first, axis) / whole;
  return brought_inside(first + (last - first) * std::clamp(part, 0.0F, 1.0F));
}

Vec3 Camera::point_in_open(Vec2 pixel) const {
  const Vec3 target = orbit_.target();
  return point_like(pixel, looks_down() ? Vec3{target.xy(), space_.depth / 2} : target);
}

Rect Camera::frame() const {
  if (space_.has_depth() && !fixed_) return room_;
  return {room_.middle() - centre_ * scale_,
          room_.middle() + (space_.size().xy() - centre_) * scale_};
}

Rect Camera::seen() const {
  const auto [min, max] = picture();
  if (!perspective_)
    return bounds_after(picture(), [this](Vec2 pixel) { return to_world(pixel).xy(); });
  // Boids can be beyond the sides, by a margin's width.
  const Rect world{space_.size().xy() * -0.5F, space_.size().xy() * 1.5F};
  const Vec3 eye = perspective_->eye;
  const float far = length(eye - space_.centre()) + length(space_.size());
  Rect bounds{eye.xy(), eye.xy()};
  const std::array corners{min, max, Vec2{min.x, max.y}, Vec2{max.x, min.y}};
  // If every corner looks down, the floor ends the view.
  float reach = 0;
  for (const Vec2 corner : corners) {
    const float fall = -perspective_->ray(corner).z;
    reach = std::max(reach, fall > 0 ? std::min(eye.z / fall, far) : far);
  }
  for (const Vec2 corner : corners) {
    const Vec3 end = eye + perspective_->ray(corner) * reach;
    bounds = {least(bounds.min, end).xy(), greatest(bounds.max, end).xy()};
  }
  return bounds.within(world).empty() ? bounds : bounds.within(world);
}

}  // namespace boids::viewer
