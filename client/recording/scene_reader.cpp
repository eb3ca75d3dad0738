#include "client/recording/scene_reader.hpp"

#include <cmath>

#include "common/core/text.hpp"

namespace boids::recording {
namespace {

bool is_drawable(const v1::Layout& layout) {
  const auto is_length = [](float length) { return length > 0 && length <= 1e9F; };
  return is_length(layout.width()) && is_length(layout.height()) &&
         (layout.depth() == 0 || is_length(layout.depth())) && !layout.species().empty();
}

}  // namespace

bool SceneReader::next(RecordedScene& recorded) {
  recorded.events.clear();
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
      if (recorded.events.size() == RecordedScene::max_events) recorded.events.pop_front();
      recorded.events.push_back(entry->event());
    } else if (entry->has_snapshot()) {
      recorded.follows_damage = reader_.skips() != skips;
      if (decode(*entry, recorded)) return true;
      reader_.skip_to_next_section();
    }
  }
  return false;
}

bool SceneReader::decode(const v1::RecordingEntry& entry, RecordedScene& recorded) {
  const v1::Snapshot& snapshot = entry.snapshot();
  if (!is_drawable(replica_.layout) || !decoder_.decode(snapshot, recorded.scene)) return false;
  recorded.scene.time = time_ = std::max(time_, time_of(entry));
  if (!copy_) copy_ = std::make_shared<const sdk::Replica>(replica_);
  recorded.replica = copy_;
  recorded.largest_error =
      snapshot.has_compact() ? std::ldexp(0.5F, snapshot.compact().step_exponent()) : 0;
  return true;
}

void SceneReader::seek(Duration time) {
  reader_.seek(time);
  time_ = {};
}

}  // namespace boids::recording
