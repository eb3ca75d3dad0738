#include "client/recording/exports.hpp"

#include <utility>

namespace boids::recording {

Summary Selection::for_each(const std::function<void(const RecordedScene&)>& visit) const {
  Summary summary;
  RecordedScene held;
  std::uint64_t ticks = 0;
  const auto visit_held = [&] {
    if (held.replica && ticks++ % every_ == 0) visit(held);
  };
  scenes_->seek(Duration::min());
  for (RecordedScene next; scenes_->next(next) && next.scene.time < span_.end;) {
    if (next.scene.time < span_.start) continue;
    summary.add(next);
    if (next.scene.tick != held.scene.tick || next.scene.epoch != held.scene.epoch) visit_held();
    std::swap(held, next);
  }
  visit_held();
  return summary;
}

}  // namespace boids::recording
