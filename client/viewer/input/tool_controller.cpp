#include "client/viewer/input/tool_controller.hpp"

#include <algorithm>
#include <utility>

#include "client/viewer/input/picking.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

constexpr float drag_pixels = 5;
constexpr float pick_pixels = 24;
constexpr float eraser_pixels = 36;
constexpr float usual_circle_pixels = 40;
constexpr float usual_zone_pixels = 70;
constexpr std::uint32_t boids_per_spawn = 8;
/// A quick stroke is thinned to this many requests for each snapshot interval.
constexpr std::size_t max_dabs_at_once = 3;

}  // namespace

std::string ToolController::why_not(Tool tool) const {
  const std::string& needs = info(tool).needs;
  const v1::Rights& rights = remote_.replica().rights();
  return needs.empty() ? "" : needs == "play" ? rights.why_not_play() : rights.why_not_edit();
}

void ToolController::choose(Tool tool) {
  if (!may_use(tool)) return remote_.feed().warn(why_not(tool));
  let_go();
  tool_ = tool;
}

void ToolController::let_go() {
  gesture_.reset();
  selection_.abandon();
  stroke_.clear();
  leader_ = 0;
}

void ToolController::press(bool main_button, Vec2 pixel, const sdk::Scene& scene) {
  pixel_ = pixel;
  over_world_ = true;
  if (gesture_) return;
  aim_ = aimed_point(scene, camera_, pixel);
  gesture_ = Gesture{main_button, pixel, aim_, {camera_, aim_}};
  if (uses(Tool::spawn) || uses(Tool::erase)) stroke_.push_back(aim_);
  if (uses(Tool::move)) take_hold(scene);
}

void ToolController::take_hold(const sdk::Scene& scene) {
  const v1::Thing* const selected = selection_.thing();
  if (selected != nullptr) gesture_->handle = handle_near(*selected, camera_, pixel_, pick_pixels);
  if (gesture_->handle) {
    gesture_->start = camera_.to_world(pixel_, gesture_->handle->at);
  } else if (const auto picked =
                 clicked_thing(remote_.replica(), scene, camera_, pixel_, pick_pixels)) {
    if (picked->thing.id() != selection_.id()) selection_.select(picked->thing);
    gesture_->start = picked->grip;
  } else {
    return;
  }
  gesture_->held = *selection_.thing();
}

void ToolController::move(Vec2 pixel, bool over_world, const sdk::Scene& scene) {
  const Vec2 moved = pixel - std::exchange(pixel_, pixel);
  over_world_ = over_world;
  if (!gesture_) return;
  if (uses(Tool::wall) || uses(Tool::zone)) gesture_->sketch.extend(camera_, pixel);
  gesture_->is_drag = gesture_->is_drag || length(pixel - gesture_->start_pixel) > drag_pixels;
  if (!gesture_->is_drag) return;
  if (!gesture_->main_button || uses(Tool::inspect) || (uses(Tool::move) && !gesture_->held)) {
    if (!camera_.perspective())
      follower_.follows = false;  // One can orbit a boid and still follow it.
    camera_.drag(moved);
    return;
  }
  aim_ = aimed_point(scene, camera_, pixel);
  if (uses(Tool::erase) && over_world) {
    // A quick pointer moves in jumps, so erase along the whole of each jump.
    for (int left = static_cast<int>(length(moved) / eraser_pixels); left > 0; --left)
      stroke_.push_back(aimed_point(
          scene, camera_, pixel - unit(moved) * (static_cast<float>(left) * eraser_pixels)));
    stroke_.push_back(aim_);
  } else if (uses(Tool::spawn) && over_world) {
    stroke_.push_back(aim_);
  } else if (uses(Tool::move) && gesture_->held->id() == selection_.id()) {
    selection_.adjust(dragged());
  }
}

void ToolController::release(bool main_button, const sdk::Scene& scene) {
  if (!gesture_ || gesture_->main_button != main_button) return;
  aim_ = aimed_point(scene, camera_, pixel_);
  if (const auto draft = drafted()) {
    place(*draft);
  } else if (!gesture_->is_drag) {
    click(scene);
  }
  selection_.finish();
  send_stroke(scene);
  gesture_.reset();
}

void ToolController::place(const v1::Thing& draft) {
  if (!remote_.replica().space().contains(wire::vector_of(draft.at()))) {
    return remote_.feed().warn(
        camera_.perspective() ? "That is outside the world, which stands on the grid"
                              : "That is outside the world, which is the lighter part of the sky");
  }
  if (has_outline(draft) && corners_of(rim_of(draft)) < 3)
    return remote_.feed().tell("Draw all the way round a shape, or click for a disc");
  pending_.place(draft, [this](const Result<v1::Reply>& reply) {
    if (reply && !reply->things().things().empty() && is_zone(reply->things().things(0)) &&
        !selection_.is_adjusting())
      selection_.select(reply->things().things(0));
  });
}

void ToolController::click(const sdk::Scene& scene) {
  if (!gesture_->main_button) {
    if (const auto picked = clicked_thing(remote_.replica(), scene, camera_, pixel_, pick_pixels))
      pending_.remove(picked->thing);
  } else if (uses(Tool::move) && !gesture_->held) {
    selection_.drop();
  } else if (uses(Tool::wall)) {
    remote_.feed().tell("Hold the button down and drag to draw a wall");
  } else if (uses(Tool::pilot)) {
    toggle_piloting(scene);
  } else if (uses(Tool::inspect)) {
    if (const sdk::Body* const boid =
            nearest_body(scene.boids.all(), camera_, pixel_, 2 * pick_pixels)) {
      follower_.pick(boid->id);
    } else {
      follower_.drop();
    }
  }
}

/// The change to the held thing, from where it was picked up to the pointer.
v1::Move ToolController::dragged() const {
  const v1::Thing& held = *gesture_->held;
  // An upright thing slides over the floor, and any other stays as far from the camera as it was.
  const bool slides = is_upright(held, remote_.replica());
  const Vec3 grip = slides ? camera_.point_like(pixel_, gesture_->start)
                           : camera_.to_world(pixel_, gesture_->start);
  const Vec3 way = grip - gesture_->start;
  if (const auto& handle = gesture_->handle) return handle->pulled_to(handle->at + way, camera_);
  const Space& space = camera_.space();
  const Vec3 from = space.position_of(wire::from_wire(held.at()));
  const Vec2 span = held.has_to() ? wire::from_wire(held.to()).xy() - from.xy() : Vec2{};
  const Vec3 at = camera_.brought_inside(camera_.brought_inside(from + way + span) - span);
  v1::Move move;
  *move.mutable_to() = wire::to_wire(slides ? at.xy() : space.point_at(at));
  return move;
}

/// The thing that releasing the button would place. A drag draws a wall or a zone, and gives any
/// other solid thing its radius.
std::optional<v1::Thing> ToolController::drafted() const {
  const auto places = info(tool()).places;
  if (!gesture_ || !gesture_->main_button || !places) return std::nullopt;
  const v1::ThingTraits& kind = remote_.replica().traits_of(*places);
  const bool is_drag = gesture_->is_drag;
  if (kind.two_ended()) return is_drag ? std::optional(gesture_->sketch.wall()) : std::nullopt;
  const auto disc = [&](float pixels) {
    v1::Thing thing = thing_at(*places, gesture_->start.xy());
    thing.set_radius(pixels / std::max(camera_.scale_at(gesture_->start), 1e-3F * camera_.scale()));
    return thing;
  };
  if (tool() == Tool::zone) {
    v1::Thing zone = is_drag ? gesture_->sketch.zone() : disc(usual_zone_pixels);
    zone.mutable_zone()->set_does(zones_.does);
    return zone;
  }
  if (!kind.solid()) return thing_at(*places, aimed());
  return disc(is_drag ? std::max(length(pixel_ - gesture_->start_pixel), 2.0F)
                      : usual_circle_pixels);
}

std::string ToolController::whose(const sdk::Leader* leader) const {
  const sdk::Replica& replica = remote_.replica();
  if (leader == nullptr || leader->pilot == replica.you.id()) return "";
  const auto pilot = replica.members.find(leader->pilot);
  return pilot == replica.members.end() ? ""
                                        : printable(pilot->second.name()) + " pilots that leader";
}

void ToolController::toggle_piloting(const sdk::Scene& scene) {
  if (std::exchange(leader_, 0) != 0) return;
  const std::string taken = whose(nearest_body(scene.leaders, camera_, pixel_));
  std::vector<sdk::Leader> free = scene.leaders;
  std::erase_if(free, [this](const sdk::Leader& each) { return !whose(&each).empty(); });
  if (!taken.empty()) {
    const bool has_another = !free.empty() || remote_.replica().may_edit();
    remote_.feed().tell(taken + (has_another ? ", so you get another" : ", and none is free"));
  }
  if (const sdk::Body* const leader = nearest_body(free, camera_, pixel_)) {
    leader_ = leader->id;
    return;
  }
  if (!remote_.replica().may_edit()) {
    if (taken.empty()) remote_.feed().warn("There is no leader to pilot, and the edits are locked");
    return;
  }
  pending_.place(thing_at(v1::Thing::KIND_LEADER, aimed()), [this](const Result<v1::Reply>& reply) {
    if (reply && !reply->things().things().empty() && tool() == Tool::pilot)
      leader_ = reply->things().things(0).id();
  });
}

void ToolController::update(const sdk::Scene& scene, Time now) {
  if (!remote_.replica().can_single_out(species)) species.clear();
  if (scene.leaders.empty() && pending_.previews().empty()) leader_ = 0;
  if (const std::string taken = whose(sdk::find_body(scene.leaders, leader_)); !taken.empty()) {
    remote_.feed().tell(taken);  // Their claim reached the server first.
    leader_ = 0;
  }
  pending_.forget_shown(scene, now);
  if (!may_use(tool_)) selection_.abandon();
  selection_.update(scene, now);
  aim_ = aimed_point(scene, camera_, pixel_);
  remote_.set_cursor(cursor());
  if (now < last_sent_ + snapshot_interval) return;
  // A button that is held down without moving goes on spawning or erasing.
  if (stroke_.empty() && over_world_ && (uses(Tool::spawn) || uses(Tool::erase)))
    stroke_.push_back(aim_);
  if (!stroke_.empty()) last_sent_ = now;
  send_stroke(scene);
}

void ToolController::send_stroke(const sdk::Scene& scene) {
  const Space& space = camera_.space();
  std::erase_if(stroke_, [&](Vec3 at) { return !space.contains(at); });
  const std::size_t dabs = std::min(stroke_.size(), max_dabs_at_once);
  // The server refuses a spawn whole if it passes the limit. At the limit, its refusal says why.
  const std::uint32_t most = remote_.replica().rights().max_boids();
  const std::uint32_t count = most > scene.total_boids
                                  ? std::min(most - scene.total_boids, boids_per_spawn)
                                  : boids_per_spawn;
  for (std::size_t i = 1; i <= dabs; ++i) {
    const Vec3 at = stroke_[stroke_.size() * i / dabs - 1];
    if (uses(Tool::spawn)) pending_.spawn(space.point_at(at), count, species);
    if (uses(Tool::erase)) erase_at(at, scene);
  }
  stroke_.clear();
}

void ToolController::erase_at(Vec3 at, const sdk::Scene& scene) {
  if (camera_.scale_at(at) == 0) return;
  const Vec2 pixel = camera_.to_screen(at);
  if (const auto picked = nearest_thing(remote_.replica(), scene, camera_, pixel, eraser_pixels))
    pending_.remove(picked->thing);
  // Each erasure is an event for everyone, so none is sent for empty sky.
  const sdk::Body* const boid = nearest_body(scene.boids.all(), camera_, pixel, eraser_pixels);
  if (scene.boids.size() >= scene.boids_in_view && boid == nullptr) return;
  // A boid at the brush's rim has not set the depth, and could be far from that ball.
  const bool is_missed =
      boid != nullptr && length(boid->at - at) * camera_.scale_at(at) > eraser_pixels;
  if (is_missed) at = camera_.brought_inside(camera_.to_world(pixel, boid->at));
  pending_.erase(camera_.space().point_at(at),
                 eraser_pixels / std::max(camera_.scale_at(at), 1e-3F));
}

std::vector<EditPreview> ToolController::previews() const {
  std::vector<EditPreview> all = pending_.previews();
  const auto draft = selection_.is_adjusting() ? *selection_.thing() : drafted();
  if (!draft) return all;
  if (draft->id() != 0)
    std::erase_if(all, [&](const EditPreview& each) { return each.thing.id() == draft->id(); });
  all.push_back({EditPreview::Kind::place, *draft});
  return all;
}

std::optional<v1::Cursor> ToolController::cursor() const {
  if (!over_world_) return std::nullopt;
  v1::Cursor cursor;
  *cursor.mutable_at() = wire::to_wire(aimed());
  if (tool() == Tool::scare) cursor.set_mode(v1::Cursor::MODE_SCARE);
  if (tool() == Tool::lure) cursor.set_mode(v1::Cursor::MODE_LURE);
  if (tool() == Tool::pilot) cursor.set_leader(leader_);
  return cursor;
}

float ToolController::brush_radius() const { return tool() == Tool::erase ? eraser_pixels : 0; }

}  // namespace boids::viewer
