#include "client/viewer/sketchbook.hpp"

#include <algorithm>

#include "common/wire/messages.hpp"

namespace boids::viewer {

v1::Thing thing_at(v1::Thing::Kind kind, Vec2 at) {
  v1::Thing thing;
  thing.set_kind(kind);
  *thing.mutable_at() = wire::to_wire(at);
  return thing;
}

void Sketchbook::spawn(Vec2 at, std::uint32_t count, const std::string& species) {
  if (sketches_.size() >= max_sketches) return;
  v1::Request request;
  request.mutable_spawn()->set_count(count);
  request.mutable_spawn()->set_species(species);
  *request.mutable_spawn()->mutable_at() = wire::to_wire(at);
  send(request, {Sketch::Kind::spawn, thing_at({}, at)});
}

void Sketchbook::erase(Vec2 at, float radius) {
  if (sketches_.size() >= max_sketches) return;
  v1::Request request;
  *request.mutable_erase()->mutable_at() = wire::to_wire(at);
  request.mutable_erase()->set_radius(radius);
  Sketch sketch{Sketch::Kind::erase, thing_at({}, at)};
  sketch.thing.set_radius(radius);
  send(request, sketch);
}

void Sketchbook::place(const v1::Thing& thing, sdk::Client::OnReply then) {
  v1::Request request;
  *request.mutable_place()->mutable_thing() = thing;
  send(request, {Sketch::Kind::place, thing}, std::move(then));
}

void Sketchbook::move(const v1::Thing& thing, sdk::Client::OnReply then) {
  v1::Request request;
  request.mutable_move()->set_kind(thing.kind());
  request.mutable_move()->set_id(thing.id());
  *request.mutable_move()->mutable_to() = thing.at();
  std::erase_if(sketches_, [&](const Sketch& each) { return each.thing.id() == thing.id(); });
  send(request, {Sketch::Kind::place, thing}, std::move(then));
}

void Sketchbook::remove(const v1::Thing& thing) {
  if (sketches_.size() >= max_sketches || std::ranges::any_of(sketches_, [&](const Sketch& each) {
        return each.kind == Sketch::Kind::removal && each.thing.id() == thing.id();
      }))
    return;
  v1::Request request;
  request.mutable_remove()->set_kind(thing.kind());
  request.mutable_remove()->set_id(thing.id());
  send(request, {Sketch::Kind::removal, thing});
}

void Sketchbook::send(const v1::Request& request, Sketch sketch, sdk::Client::OnReply then) {
  sketch.made = Clock::now();
  sketch.number = ++last_number_;
  sketches_.push_back(std::move(sketch));
  remote_.ask(request, [this, number = last_number_,
                        then = std::move(then)](const Result<v1::Reply>& reply) {
    const auto own = std::ranges::find(sketches_, number, &Sketch::number);
    if (own != sketches_.end() && reply) own->answer = {remote_.sequence(), Clock::now()};
    if (own != sketches_.end() && !reply) sketches_.erase(own);
    if (then) then(reply);
  });
}

void Sketchbook::forget_shown(const sdk::Scene& scene, Time now) {
  // After a recovery the server's events may count from an earlier number.
  constexpr Duration longest_wait = std::chrono::seconds(2);
  std::erase_if(sketches_, [&](const Sketch& each) {
    return each.answer &&
           (scene.sequence >= each.answer->sequence || now > each.answer->time + longest_wait);
  });
}

}  // namespace boids::viewer
