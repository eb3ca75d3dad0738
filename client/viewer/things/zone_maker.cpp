#include "client/viewer/things/zone_maker.hpp"

#include <filesystem>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/tracing/tracing.hpp"

namespace boids::viewer {
namespace {

Result<std::string> picture_to_send(const std::string& path, std::size_t max_message_bytes) {
  constexpr std::size_t rest_of_message = 256;
  std::string bytes = TRY(read_file(path, tracing::max_picture_bytes));
  auto shrunk = tracing::shrunk_picture(
      std::move(bytes), max_message_bytes - std::min(max_message_bytes, rest_of_message));
  if (shrunk) return shrunk;
  return Error{printable(std::filesystem::path(path).filename().string()) + ": " +
               shrunk.error().message};
}

/// The tallest level strip of `seen` in which no zone gathers. All of it, if that is too low to
/// read.
Rect clear_strip_of(const Rect& seen, const sdk::Replica& replica) {
  std::vector<std::pair<float, float>> taken{{seen.max.y, seen.max.y}};
  for (const auto& [id, thing] : replica.things) {
    if (thing.zone().does() != v1::Zone::DOES_GATHER) continue;
    if (const Rect part = extent_of(thing).within(seen); !part.empty())
      taken.emplace_back(part.min.y, part.max.y);
  }
  std::ranges::sort(taken);
  Rect best;
  for (float free_from = seen.min.y; const auto& [top, bottom] : taken) {
    if (top - free_from > best.size().y) best = {{seen.min.x, free_from}, {seen.max.x, top}};
    free_from = std::max(free_from, bottom);
  }
  return best.size().y > seen.size().y / 8 ? best : seen;
}

}  // namespace

const v1::Thing* ZoneMaker::replaced() const {
  const v1::Thing* const thing = selection_.thing();
  return thing != nullptr && is_zone(*thing) && thing->zone().does() == does ? thing : nullptr;
}

void ZoneMaker::form_word(const std::string& text, std::function<void()> refused) {
  if (std::exchange(is_busy_, true)) return;
  v1::Drawing drawing;
  drawing.set_text(printable(text));
  form(std::move(drawing), std::move(refused));
}

void ZoneMaker::form_picture(const std::string& path) {
  if (std::exchange(is_busy_, true)) return;
  reader_.run(std::bind_front(picture_to_send, path, remote_.replica().max_message_bytes),
              [this, self = std::weak_ptr(self_)](const Result<std::string>& picture) {
                if (self.expired()) return;
                is_busy_ = static_cast<bool>(picture);
                if (!picture) return remote_.feed().warn(picture.error().message);
                v1::Drawing drawing;
                drawing.set_picture(*picture);
                form(std::move(drawing), [] {});
              });
}

Rect ZoneMaker::room() const {
  const Rect world{{}, camera_.space().size().xy()};
  Rect seen = camera_.seen().within(world);
  if (camera_.perspective() || seen.empty()) seen = world;
  if (does == v1::Zone::DOES_GATHER) seen = clear_strip_of(seen, remote_.replica());
  const Vec2 half = seen.size() * 0.4F;
  return {seen.middle() - half, seen.middle() + half};
}

void ZoneMaker::form(v1::Drawing drawing, std::function<void()> refused) {
  v1::Request request;
  if (const v1::Thing* const zone = replaced()) {
    request.mutable_move()->set_kind(zone->kind());
    request.mutable_move()->set_id(zone->id());
    *request.mutable_move()->mutable_drawing() = std::move(drawing);
  } else {
    v1::Place& place = *request.mutable_place();
    place.mutable_thing()->set_kind(v1::Thing::KIND_ZONE);
    place.mutable_thing()->mutable_zone()->set_does(does);
    *drawing.mutable_box() = wire::to_wire(room());
    *place.mutable_drawing() = std::move(drawing);
  }
  remote_.ask(request, [this, refused = std::move(refused)](const Result<v1::Reply>& reply) {
    is_busy_ = false;
    if (!reply || reply->things().things().empty()) return refused();
    selection_.select(reply->things().things(0));
    if (camera_.perspective()) look_from_above_();
  });
}

}  // namespace boids::viewer
