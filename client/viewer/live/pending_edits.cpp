#include "client/viewer/live/pending_edits.hpp"

#include <algorithm>

#include "common/wire/messages.hpp"

namespace boids::viewer {

v1::Thing thing_at(v1::Thing::Kind kind, const Point& at) {
  v1::Thing thing;
  thing.set_kind(kind);
  *thing.mutable_at() = wire::to_wire(at);
  return thing;
}

void PendingEdits::spawn(const Point& at, std::uint32_t count, const std::string& species) {
  if (previews_.size() >= max_previews) return;
  v1::Request request;
  request.mutable_spawn()->set_count(count);
  request.mutable_spawn()->set_species(species);
  *request.mutable_spawn()->mutable_at() = wire::to_wire(at);
  send(request, {EditPreview::Kind::spawn, thing_at({}, at)});
}

void PendingEdits::erase(const Point& at, float radius) {
  if (previews_.size() >= max_previews) return;
  v1::Request request;
  *request.mutable_erase()->mutable_at() = wire::to_wire(at);
  request.mutable_erase()->set_radius(radius);
  EditPreview preview{EditPreview::Kind::erase, thing_at({}, at)};
  preview.thing.set_radius(radius);
  send(request, preview);
}

void PendingEdits::place(const v1::Thing& thing, sdk::Client::OnReply then) {
  v1::Request request;
  *request.mutable_place()->mutable_thing() = thing;
  send(request, {EditPreview::Kind::place, thing}, std::move(then));
}

void PendingEdits::place_piece(const v1::Thing& thing) {
  v1::Request request;
  v1::PlacePiece& piece = *request.mutable_place_piece();
  piece.set_kind(thing.kind());
  *piece.mutable_at() = thing.at();
  if (thing.has_to()) *piece.mutable_to() = thing.to();
  send(request, {EditPreview::Kind::place, thing});
}

void PendingEdits::move(const v1::Move& change, const v1::Thing& thing, sdk::Client::OnReply then) {
  v1::Request request;
  *request.mutable_move() = change;
  std::erase_if(previews_, [&](const EditPreview& each) { return each.thing.id() == thing.id(); });
  send(request, {EditPreview::Kind::place, thing}, std::move(then));
}

void PendingEdits::remove(const v1::Thing& thing) {
  if (previews_.size() >= max_previews ||
      std::ranges::any_of(previews_, [&](const EditPreview& each) {
        return each.kind == EditPreview::Kind::removal && each.thing.id() == thing.id();
      }))
    return;
  v1::Request request;
  request.mutable_remove()->set_kind(thing.kind());
  request.mutable_remove()->set_id(thing.id());
  send(request, {EditPreview::Kind::removal, thing});
}

void PendingEdits::send(v1::Request request, EditPreview preview, sdk::Client::OnReply then) {
  request.set_gesture(remote_.gesture());
  preview.made = Clock::now();
  preview.number = ++last_number_;
  previews_.push_back(std::move(preview));
  remote_.ask(request, [this, number = last_number_,
                        then = std::move(then)](const Result<v1::Reply>& reply) {
    const auto own = std::ranges::find(previews_, number, &EditPreview::number);
    if (own != previews_.end() && reply) own->answer = {remote_.sequence(), Clock::now()};
    if (own != previews_.end() && !reply) previews_.erase(own);
    if (then) then(reply);
  });
}

void PendingEdits::forget_shown(const sdk::Scene& scene, Time now) {
  // After a crash, the server's event numbers may start lower, so a preview also has a time limit.
  constexpr Duration longest_wait = std::chrono::seconds(2);
  std::erase_if(previews_, [&](const EditPreview& each) {
    return each.answer &&
           (scene.sequence >= each.answer->sequence || now > each.answer->time + longest_wait);
  });
}

}  // namespace boids::viewer
