#include "client/recording/frames.hpp"

#include <cmath>

#include "common/core/text.hpp"

namespace boids::recording {
namespace {

bool is_drawable(const v1::Layout& layout) {
  const auto is_length = [](float length) { return length > 0 && length <= 1e9F; };
  return is_length(layout.width()) && is_length(layout.height()) && !layout.species().empty();
}

}  // namespace

bool Frames::next(Frame& frame) {
  frame.events.clear();
  const std::size_t skips = reader_.skips();
  while (auto entry = reader_.next()) {
    if (entry->has_state()) {
      const v1::RecordingStart& start = reader_.start();
      replica_ = {.session = start.session().empty() ? "?" : printable(start.session()),
                  .parameters = {start.parameters().begin(), start.parameters().end()}};
      replica_.apply(entry->state());
      copy_.reset();
    } else if (entry->has_event()) {
      replica_.apply(entry->event().update());
      copy_.reset();
      if (frame.events.size() == Frame::max_events) frame.events.pop_front();
      frame.events.push_back(entry->event());
    } else if (entry->has_snapshot()) {
      frame.follows_damage = reader_.skips() != skips;
      if (decode(*entry, frame)) return true;
      reader_.skip_to_next_section();
    }
  }
  return false;
}

bool Frames::decode(const v1::RecordingEntry& entry, Frame& frame) {
  const v1::Snapshot& snapshot = entry.snapshot();
  if (!is_drawable(replica_.layout) || !decoder_.decode(snapshot, frame.scene)) return false;
  frame.scene.time = time_ = std::max(time_, time_of(entry));
  if (!copy_) copy_ = std::make_shared<const sdk::Replica>(replica_);
  frame.replica = copy_;
  frame.largest_error =
      snapshot.has_compact() ? std::ldexp(0.5F, snapshot.compact().step_exponent()) : 0;
  return true;
}

void Frames::seek(Duration time) {
  reader_.seek(time);
  time_ = {};
}

}  // namespace boids::recording
