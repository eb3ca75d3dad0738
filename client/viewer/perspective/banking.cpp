#include "client/viewer/perspective/banking.hpp"

#include <cmath>

#include "common/core/wide_loops.hpp"

namespace boids::viewer {
namespace {

/// In radians a tick. Going by the turn, and not the acceleration, suits worlds of any scale.
constexpr float turn_at_45_degrees = 0.0135F;
/// In ticks.
constexpr float short_lag = 4;
constexpr float long_lag = 11;

BOIDS_WIDE_LOOPS void find_leans(const Batch& __restrict batch, const Vec2 easing,
                                 Banking::Memory& __restrict memory,
                                 Column<float>& __restrict leans) {
  for (std::size_t i = 0; i < batch_size; ++i) {
    const Vec2 velocity = batch.velocity(i).xy();
    const Vec2 recent = memory.recent[i] + (velocity - memory.recent[i]) * easing.x;
    const Vec2 earlier = memory.earlier[i] + (velocity - memory.earlier[i]) * easing.y;
    memory.recent.set(i, recent);
    memory.earlier.set(i, earlier);
    const float angle = cross(earlier, recent) / (dot(recent, recent) + 1e-20F);
    const float lean = angle * (1 / ((long_lag - short_lag) * turn_at_45_degrees));
    leans[i] = std::min(std::max(lean, -3.0F), 3.0F);
  }
}

}  // namespace

void Banking::begin_frame(float ticks) {
  easing_ = {1 - std::exp(-ticks / short_lag), 1 - std::exp(-ticks / long_lag)};
  memories_.resize(next_);
  next_ = passed_ = 0;
  displaced_.clear();
}

void Banking::update(const Batch& batch, Column<float>& leans) {
  const bool is_as_before =
      displaced_.empty() && next_ < memories_.size() && memories_[next_].id == batch.id;
  if (!is_as_before) {
    if (displaced_.empty())
      displaced_.assign(memories_.begin() + static_cast<std::ptrdiff_t>(next_), memories_.end());
    if (next_ == memories_.size()) memories_.emplace_back();
    find_again(batch, memories_[next_]);
  }
  find_leans(batch, easing_, memories_[next_++], leans);
  for (std::size_t byte = 0; next_ < memories_.size() && byte < sizeof(Memory); byte += 64)
    __builtin_prefetch(reinterpret_cast<const char*>(&memories_[next_]) + byte, 1);
}

/// Both lists ascend by id, and the runs that they share are copied whole.
void Banking::find_again(const Batch& batch, Memory& memory) {
  memory = {batch.id, {batch.vx, batch.vy}, {batch.vx, batch.vy}};
  for (std::size_t i = 0; i < batch_size && passed_ < displaced_.size() * batch_size;) {
    const Memory& old = displaced_[passed_ / batch_size];
    const std::size_t from = passed_ % batch_size;
    if (old.id[from] != batch.id[i]) {
      ++(old.id[from] < batch.id[i] ? passed_ : i);
      continue;
    }
    std::size_t run = 1;
    while (run < batch_size - std::max(i, from) && old.id[from + run] == batch.id[i + run]) ++run;
    for (const auto copy : {&Memory::recent, &Memory::earlier}) {
      for (const auto axis : {&Vec2Column::x, &Vec2Column::y})
        std::copy_n(&(old.*copy.*axis)[from], run, &(memory.*copy.*axis)[i]);
    }
    i += run;
    passed_ += run;
  }
}

}  // namespace boids::viewer
