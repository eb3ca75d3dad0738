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

std::uint32_t RecordedScene::colour_of(const sdk::Body& boid) const {
  const auto& species = replica->layout.species();
  return boid.species < species.size() ? sdk::colour_of(species[boid.species], boid.shade) : 0;
}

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
  recorded.scene.time = recorded.recorded_at = time_ = std::max(time_, time_of(entry));
  if (timing_ == Timing::film) recorded.scene.time = film_clock_.time_of(entry);
  recorded.follows_jump = film_clock_.has_jumped();
  // A snapshot of an earlier release has no shot, and its zoom is only among the settings.
  if (const auto zoom = replica_.settings.find("view.zoom");
      !snapshot.has_shot() && zoom != replica_.settings.end() && zoom->second.number() <= 40)
    recorded.scene.shot.zoom = {static_cast<float>(std::max(zoom->second.number(), 0.25))};
  if (!copy_) copy_ = std::make_shared<const sdk::Replica>(replica_);
  recorded.replica = copy_;
  recorded.largest_error =
      snapshot.has_compact() ? std::ldexp(0.5F, snapshot.compact().step_exponent()) : 0;
  return true;
}

void SceneReader::seek(Duration time) {
  reader_.seek(time);
  time_ = {};
  film_clock_ = FilmClock(reader_.start());
}

}  // namespace boids::recording
