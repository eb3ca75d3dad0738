#include "client/viewer/hand.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

constexpr float drag_pixels = 5;
constexpr float pick_pixels = 40;
constexpr std::uint32_t boids_per_spawn = 6;
/// A quick stroke is thinned to this many spawns for each snapshot interval.
constexpr std::size_t max_spawns_at_once = 3;
constexpr int max_unanswered_spawns = 30;

}  // namespace

void Hand::press(sf::Mouse::Button button, Vec2 pixel) {
  pixel_ = pixel;
  if (!gesture_) gesture_ = Gesture{button, pixel};
}

void Hand::move(Vec2 pixel) {
  if (gesture_) {
    gesture_->is_drag = gesture_->is_drag || length(pixel - gesture_->start) > drag_pixels;
    if (gesture_->is_drag && gesture_->button == sf::Mouse::Left)
      trail_.push_back(camera_.to_world(pixel));
    if (gesture_->is_drag && gesture_->button != sf::Mouse::Left) camera_.pan(pixel - pixel_);
  }
  pixel_ = pixel;
}

void Hand::release(sf::Mouse::Button button, const sdk::Scene& scene) {
  if (!gesture_ || gesture_->button != button) return;
  if (!gesture_->is_drag && button == sf::Mouse::Left) place_predator();
  if (!gesture_->is_drag && button == sf::Mouse::Right) remove_predator(scene);
  gesture_.reset();
}

void Hand::scroll(float notches, Vec2 pixel) { camera_.zoom(std::pow(1.2F, notches), pixel); }

void Hand::pilot_nearest_leader(const sdk::Scene& scene) {
  const auto nearest =
      std::ranges::min_element(scene.leaders, {}, std::bind_front(&Hand::pixels_to, this));
  if (nearest != scene.leaders.end()) {
    cursor_.set_leader(nearest->id);
  } else {
    remote_.warn("There is no leader to pilot; raise leader.count");
  }
}

void Hand::send_cursor() {
  *cursor_.mutable_at() = wire::to_wire(camera_.to_world(pixel_));
  remote_.set_cursor(over_world_ ? std::optional(cursor_) : std::nullopt);
}

void Hand::update(Time now, const std::string& species) {
  send_cursor();
  if (now < last_spawn_ + snapshot_interval) return;
  const Space space = remote_.replica().space();
  std::erase_if(trail_, [&](Vec2 at) { return !space.contains(at); });
  const std::size_t spawns = std::min(trail_.size(), max_spawns_at_once);
  for (std::size_t i = 1; i <= spawns && unanswered_spawns_ < max_unanswered_spawns; ++i) {
    v1::Request request;
    v1::Spawn& spawn = *request.mutable_spawn();
    spawn.set_count(boids_per_spawn);
    spawn.set_species(species);
    *spawn.mutable_at() = wire::to_wire(trail_[trail_.size() * i / spawns - 1]);
    ++unanswered_spawns_;
    remote_.ask(request, [this] { --unanswered_spawns_; });
    last_spawn_ = now;
  }
  trail_.clear();
}

void Hand::place_predator() {
  const Vec2 at = camera_.to_world(pixel_);
  if (!remote_.replica().space().contains(at)) return;
  v1::Request request;
  v1::Thing& thing = *request.mutable_place()->mutable_thing();
  thing.set_kind(v1::Thing::KIND_PREDATOR);
  *thing.mutable_at() = wire::to_wire(at);
  remote_.ask(request);
}

void Hand::remove_predator(const sdk::Scene& scene) {
  const auto nearest =
      std::ranges::min_element(scene.predators, {}, std::bind_front(&Hand::pixels_to, this));
  if (nearest == scene.predators.end() || pixels_to(*nearest) > pick_pixels) return;
  v1::Request request;
  request.mutable_remove()->set_kind(v1::Thing::KIND_PREDATOR);
  request.mutable_remove()->set_id(nearest->id);
  remote_.ask(request);
}

}  // namespace boids::viewer
