#include "client/viewer/things/selection.hpp"

#include "client/viewer/things/plan.hpp"

namespace boids::viewer {

void Selection::select(const v1::Thing& thing) {
  change_.reset();
  shown_ = thing;
}

void Selection::drop() {
  change_.reset();
  shown_.reset();
}

void Selection::adjust(v1::Move move) {
  if (!shown_) return;
  if (!change_) change_ = Change{*shown_, {}};
  move.set_kind(shown_->kind());
  move.set_id(shown_->id());
  shown_ = after(move, change_->before);
  change_->move = std::move(move);
  change_->is_sent = false;
}

void Selection::finish() {
  if (!change_) return;
  pending_.move(std::exchange(change_, std::nullopt)->move, *shown_);
  remote_.begin_gesture();
}

void Selection::change(const v1::Move& move) {
  remote_.begin_gesture();
  adjust(move);
  finish();
}

void Selection::remove() {
  if (!shown_) return;
  remote_.begin_gesture();
  pending_.remove(*shown_);
  remote_.begin_gesture();
  drop();
}

std::optional<v1::Thing> Selection::find(const sdk::Scene& scene) const {
  const sdk::Replica& replica = remote_.replica();
  if (const auto found = replica.things.find(id()); found != replica.things.end())
    return found->second.kind() == shown_->kind() ? std::optional(found->second) : std::nullopt;
  const sdk::Body* body = sdk::find_body(scene.predators, id());
  if (shown_->kind() != v1::Thing::KIND_PREDATOR) body = sdk::find_body(scene.leaders, id());
  if (body == nullptr) return std::nullopt;
  v1::Thing mover = thing_at(shown_->kind(), replica.space().point_at(body->at));
  mover.set_id(id());
  return mover;
}

void Selection::update(const sdk::Scene& scene, Time now) {
  // Another scenario may give the same id to another thing.
  const std::string& scenario = remote_.replica().layout.scenario();
  if (std::exchange(scenario_, scenario) != scenario) drop();
  if (!shown_) return;
  std::optional<v1::Thing> present = find(scene);
  if (!present) return drop();
  if (!change_) {
    const auto& previews = pending_.previews();
    const auto own =
        std::ranges::find(previews, id(), [](const EditPreview& each) { return each.thing.id(); });
    shown_ = own != previews.end() ? own->thing : *std::move(present);
  } else if (!has_corners(*shown_) && !change_->is_sent && !is_unanswered_ &&
             now >= last_sent_ + snapshot_interval) {
    change_->is_sent = is_unanswered_ = true;
    last_sent_ = now;
    pending_.move(change_->move, *shown_,
                  [this](const Result<v1::Reply>&) { is_unanswered_ = false; });
  }
}

}  // namespace boids::viewer
