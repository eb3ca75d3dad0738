#include "client/viewer/live/shared_view.hpp"

#include <cmath>

#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

constexpr Duration outlook_interval = std::chrono::milliseconds(125);

/// Part of the way from one outlook to another, so that a few a second make a smooth move.
v1::Outlook eased(const v1::Outlook& from, v1::Outlook to, float part) {
  if (from.camera() != to.camera()) return to;
  to.set_zoom(std::lerp(from.zoom(), to.zoom(), part));
  to.set_yaw(std::lerp(from.yaw(), to.yaw(), part));
  to.set_pitch(std::lerp(from.pitch(), to.pitch(), part));
  if (!from.has_at() || !to.has_at()) return to;
  const Vec3 start = wire::vector_of(from.at());
  const Vec3 at = start + (wire::vector_of(to.at()) - start) * part;
  *to.mutable_at() = wire::to_wire(Point{at.x, at.y, at.z});
  return to;
}

}  // namespace

bool SharedView::is_presenting() const {
  const sdk::Replica& replica = remote_.replica();
  return replica.presentation.member() != 0 && replica.presentation.member() == replica.you.id();
}

const v1::Member* SharedView::presenter() const {
  const sdk::Replica& replica = remote_.replica();
  const auto member = replica.members.find(replica.presentation.member());
  return member == replica.members.end() || is_presenting() || is_display_ ? nullptr
                                                                           : &member->second;
}

v1::Outlook SharedView::own_outlook() const {
  v1::Outlook outlook = camera_.outlook();
  if (const auto boid = camera_.ridden()) outlook.set_boid(*boid);
  if (!follower_.shown()) return outlook;
  outlook.set_boid(follower_.shown()->id());
  outlook.set_follows_boid(follower_.follows || camera_.ridden());
  if (follower_.follows) outlook.clear_at();
  // Working it out leaves a little noise, which would look like a change in every frame.
  outlook.set_zoom(std::exp2(std::round(64 * std::log2(outlook.zoom())) / 64));
  return outlook;
}

void SharedView::send(bool summons) {
  v1::Request request;
  *request.mutable_present()->mutable_outlook() = own_outlook();
  request.mutable_present()->set_summons(summons);
  sent_ = request.present().outlook().SerializeAsString();
  sent_at_ = Clock::now();
  is_unanswered_ = true;
  const auto answered = [this](const Result<v1::Reply>&) { is_unanswered_ = false; };
  summons ? remote_.ask(request, answered) : remote_.ask_quietly(request, answered);
}

void SharedView::summon() { send(true); }

void SharedView::stop() {
  is_unanswered_ = true;
  remote_.ask(v1::Request::kPresent, [this](const Result<v1::Reply>&) { is_unanswered_ = false; });
}

std::optional<std::uint32_t> SharedView::ridden() const {
  const bool only_rides = shown_ && shown_->has_boid() && !shown_->follows_boid() &&
                          !shown_->has_at() && camera_.viewpoint() == Viewpoint::ride;
  return only_rides ? std::optional(shown_->boid()) : std::nullopt;
}

void SharedView::follow() {
  if (presenter() == nullptr) return;
  shown_ = remote_.replica().presentation.outlook();
  shown_boid_.reset();
  follower_.drop();
  camera_.choose(camera_.viewpoint());
  own_moves_ = {camera_.moves(), follower_.picks()};
}

void SharedView::look_away() {
  if (shown_ && shown_boid_ && own_moves_.second == follower_.picks()) follower_.follows = false;
  shown_.reset();
}

bool SharedView::update(Time now) {
  const v1::Presentation& presentation = remote_.replica().presentation;
  const auto seconds = static_cast<float>(to_seconds(now - std::exchange(updated_at_, now)));
  if (is_following() && presenter() == nullptr) {
    look_away();
    if (!is_presenting()) {
      follower_.drop();
      framing_.start_over(camera_);
    }
  }
  if (is_presenting()) {
    if (own_outlook().SerializeAsString() == sent_) return false;
    if (!is_unanswered_ && now >= sent_at_ + outlook_interval) send(false);
    return true;
  }
  const std::pair call{presentation.member(), presentation.summons()};
  if (std::exchange(heard_, call) != call) follow();
  if (own_moves_ != std::pair(camera_.moves(), follower_.picks())) look_away();
  return is_following() &&
         show(presentation.outlook(), 1 - std::exp(-10 * std::min(seconds, 0.1F)));
}

bool SharedView::show(const v1::Outlook& wanted, float part) {
  const float zoom_before = shown_->zoom();
  shown_ = eased(*shown_, wanted, part);
  framing_.let_go();
  camera_.adopt(*shown_);
  const auto boid = wanted.has_boid() && !ridden() ? std::optional(wanted.boid()) : std::nullopt;
  if (std::exchange(shown_boid_, boid) != boid) boid ? follower_.share(*boid) : follower_.drop();
  follower_.follows = wanted.follows_boid();
  return std::abs(shown_->zoom() - zoom_before) > 1e-3F * zoom_before;
}

}  // namespace boids::viewer
