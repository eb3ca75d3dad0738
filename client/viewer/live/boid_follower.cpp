#include "client/viewer/live/boid_follower.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

constexpr std::size_t max_answers = 128;

/// One step toward the zoom at which the widest range fills most of the picture. False once there.
bool zoom_in_on(const v1::Inspection& inspection, float boid_radius, Camera& camera) {
  float widest = 20 * boid_radius;
  for (const v1::Inspection::Range& range : inspection.ranges())
    widest = std::max(widest, range.radius());
  const Vec2 room = camera.picture().size();
  const float factor = 0.36F * std::min(room.x, room.y) / widest / camera.scale();
  const float before = camera.scale();
  if (factor > 1.02F) camera.zoom(std::pow(factor, 0.3F), camera.picture().middle());
  return camera.scale() > before;
}

}  // namespace

void BoidFollower::pick(std::optional<std::uint32_t> id) {
  drop();
  is_picked_ = follows = is_zooming_ = true;
  id_ = id;
  ++picks_;
  ask();
}

void BoidFollower::share(std::uint32_t id) {
  drop();
  is_picked_ = true;
  is_zooming_ = false;
  id_ = id;
  ask();
}

void BoidFollower::drop() {
  ++turn_;
  is_picked_ = is_asking_ = false;
  answers_.clear();
  shown_.reset();
}

void BoidFollower::ask() {
  v1::Request request;
  request.mutable_inspect()->set_forces(true);
  if (id_) request.mutable_inspect()->set_id(*id_);
  is_asking_ = true;
  remote_.ask_quietly(request, [this, turn = turn_](const Result<v1::Reply>& reply) {
    if (turn == turn_) on_answer(reply);
  });
}

void BoidFollower::on_answer(const Result<v1::Reply>& reply) {
  is_asking_ = false;
  // In a new epoch the id is another boid's.
  const bool is_gone =
      !answers_.empty() && (reply ? reply->inspection().epoch() != answers_[0].inspection.epoch()
                                  : reply.error().code == Error::Code::not_found);
  if (is_gone) {
    remote_.feed().tell("The boid that you followed is gone");
    drop();
  } else if (reply) {
    id_ = reply->inspection().id();
    const auto tick = static_cast<double>(reply->tick());
    if (!answers_.empty() && (answers_.back().tick == tick || answers_.size() == max_answers))
      answers_.pop_back();
    answers_.push_back({tick, reply->inspection()});
  } else if (answers_.empty()) {
    remote_.feed().warn(reply.error().message);
    drop();
  }
}

void BoidFollower::update(const sdk::Scene& scene, Camera& camera) {
  const std::pair moment{scene.tick, scene.sequence};
  if (is_picked_ && !is_asking_ && std::exchange(asked_at_, moment) != moment) ask();
  if (answers_.empty()) return;
  choose_shown(scene);
  if (!follows || scene.epoch != shown_->epoch() ||
      (camera.perspective() && camera.viewpoint() == Viewpoint::ride))
    return;
  is_zooming_ = is_zooming_ && zoom_in_on(*shown_, remote_.replica().layout.boid_radius(), camera);
  camera.look_at(wire::vector_of(shown_->at()));
}

void BoidFollower::choose_shown(const sdk::Scene& scene) {
  const Space space = remote_.replica().space();
  const double tick = scene.shown_tick();
  while (answers_.size() > 1 && answers_[1].tick <= tick) answers_.pop_front();
  const Answer& from = answers_[0];
  const Answer& to = answers_[answers_.size() > 1 ? 1 : 0];
  const auto part = static_cast<float>(
      std::clamp((tick - from.tick) / std::max(to.tick - from.tick, 1.0), 0.0, 1.0));
  shown_ = (part < 0.5F ? from : to).inspection;
  if (const sdk::Body* const boid = sdk::find_body(scene.boids, *id_)) {
    *shown_->mutable_at() = wire::to_wire(space.point_at(boid->at));
    return;
  }
  // The scene is a sample without it, or of another part of the world.
  const Vec3 start = wire::vector_of(from.inspection.at());
  const Vec3 way = space.offset(start, wire::vector_of(to.inspection.at()));
  *shown_->mutable_at() = wire::to_wire(space.point_at(start + way * part));
}

}  // namespace boids::viewer
