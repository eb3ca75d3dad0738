#include "server/python/neighbour_search.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "common/core/boid_table.hpp"
#include "common/core/os/huge_pages.hpp"
#include "common/core/text.hpp"
#include "server/python/calls.hpp"
#include "server/sim/interruption.hpp"

namespace boids::python {
namespace {

static_assert(max_pairs == std::size_t{max_boids} * sim::max_nearest);

/// Rounding to floats changes no distance of scaled points by this much, nor by this share.
constexpr double rounding = ScaledPoints::span * 0x1p-21;
constexpr double rounding_share = 0x1p-21;

/// Of a distance as the kernel has it and as it is, neither is beyond this of the other.
float widened(double distance) {
  return static_cast<float>(std::min(distance, 2 * ScaledPoints::span) * (1 + rounding_share) +
                            rounding);
}

Error too_uneven() {
  return Error::over_limit(
      "too many of the positions are within a millionth of their whole spread of each other; "
      "leave out those that are far from the rest");
}

}  // namespace

NeighbourSearch::NeighbourSearch(ScaledPoints points, double radius, std::uint32_t count)
    : scaled_(std::move(points)),
      points_(scaled_.points()),
      radius_(scaled_.radius(radius)),
      count_(count) {
  std::array<float, 3> sides{};
  std::array<bool, 3> wraps{};
  const std::array columns{&flock_.x, &flock_.y, &flock_.z};
  for (std::size_t axis = 0; axis < points_.axes; ++axis) {
    // Along a lap that is shorter than the rounding, the kernel can do without wrapping.
    wraps[axis] = points_.lap[axis] > rounding / 16;
    sides[axis] = static_cast<float>(wraps[axis] ? points_.lap[axis] : ScaledPoints::span);
    resize_to_fill(*columns[axis], points_.size());
    for (std::size_t i = axis; float& value : *columns[axis]) {
      value = static_cast<float>(points_.values[i] - scaled_.corner()[axis]);
      if (wraps[axis] && value >= sides[axis]) value = 0;
      i += points_.axes;
    }
  }
  space_ = {sides[0], sides[1], {wraps[0], wraps[1], wraps[2]}, sides[2]};
  flock_.vx.resize(flock_.x.size());
  flock_.vy.resize(flock_.y.size());
  flock_.vz.resize(flock_.z.size());
  flock_.id.resize(flock_.size());
  std::iota(flock_.id.begin(), flock_.id.end(), 0U);
  index_flock();
}

void NeighbourSearch::index_flock() {
  const sim::Rule rule{.reach = {.radius = widened(radius_), .nearest = count_}};
  sim::index_for({&rule, 1}, flock_, space_, sim::Workers(1), index_);
  resize_to_fill(places_, flock_.size());
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const double* const at = &points_.values[flock_.id[i] * points_.axes];
    places_[i] = {at[0], at[1], points_.axes == 3 ? at[2] : 0};
  }
}

void NeighbourSearch::decide(std::uint32_t boid, std::span<const sim::Neighbour> candidates) {
  const auto shortest = [](double way, double lap) {
    return lap > 0 && std::abs(way) > lap / 2 ? way - std::copysign(lap, way) : way;
  };
  const Place from = places_[boid], lap = points_.lap;
  const double radius = radius_;
  pairs_.resize(candidates.size());
  auto end = pairs_.begin();
  for (const sim::Neighbour& candidate : candidates) {
    const Place& to = places_[candidate.index];
    const double x = shortest(to[0] - from[0], lap[0]), y = shortest(to[1] - from[1], lap[1]);
    const double z = shortest(to[2] - from[2], lap[2]), distance = std::sqrt(x * x + y * y + z * z);
    *end = {distance, flock_.id[candidate.index], {x, y, z}};
    end += distance < radius ? 1 : 0;
  }
  pairs_.erase(end, pairs_.end());
  const auto is_before = [](const Pair& a, const Pair& b) {
    return a.distance < b.distance || (a.distance == b.distance && a.row < b.row);
  };
  if (!std::ranges::is_sorted(pairs_, is_before)) std::ranges::sort(pairs_, is_before);
}

void NeighbourSearch::write(std::span<const Pair> pairs, std::size_t first,
                            const PairColumns& out) const {
  const double unit = 1 / scaled_.scale();
  double* offset = out.offset.data() + first * points_.axes;
  for (const Pair& pair : pairs) {
    out.index[first] = static_cast<std::int32_t>(pair.row);
    out.distance[first++] = pair.distance * unit;
    *offset++ = pair.offset[0] * unit;
    *offset++ = pair.offset[1] * unit;
    if (points_.axes == 3) *offset++ = pair.offset[2] * unit;
  }
}

void NeighbourSearch::copy(std::size_t from, std::size_t size, std::size_t to,
                           const PairColumns& out) const {
  const auto move = [&](auto column, std::size_t each) {
    std::memmove(&column[to * each], &column[from * each], size * each * sizeof(column[0]));
  };
  if (from == to || size == 0) return;
  move(out.index, 1);
  move(out.distance, 1);
  move(out.offset, points_.axes);
}

void NeighbourSearch::plan(std::span<std::int64_t> start) {
  // It is wider than that of the lists, since the two searches may round differently.
  const float radius = radius_ > 0 ? widened(widened(radius_)) : 0;
  const sim::Rule rule{.reach = {radius}, .term = sim::Term::velocity, .needs_count = true};
  const sim::SearchPlan search = sim::plan_search({index_}, {rule}, sim::Workers(1));
  std::size_t total = 0;
  start[0] = 0;
  for (const sim::Span& boids : index_.blocks()) {
    sim::interruption_point();
    sim::Sums sums;
    gather(sim::Block(flock_, boids), search, sums);
    for (std::uint32_t lane = 0; lane < boids.size(); ++lane) {
      start[flock_.id[boids.begin + lane] + 1] = static_cast<std::int64_t>(sums[0].count[lane]);
      total += static_cast<std::size_t>(sums[0].count[lane]);
    }
    if (total <= max_pairs) continue;
    if (radius_ < 2 * rounding) throw Refusal(too_uneven());
    throw Refusal(Error::over_limit("the lists may hold at most " + counted(max_pairs, "pair") +
                                    "; give a smaller radius, or a count"));
  }
  std::partial_sum(start.begin(), start.end(), start.begin());
}

void NeighbourSearch::write_within(std::span<std::int64_t> start, const PairColumns& out) {
  if (start.back() == 0) return;
  std::vector<std::uint32_t> sizes(flock_.size());
  for (const sim::Span& boids : index_.blocks()) {
    sim::interruption_point();
    lists_.find(sim::Block(flock_, boids), {index_}, {widened(radius_)});
    for (std::uint32_t boid = boids.begin; boid < boids.end; ++boid) {
      const std::uint32_t row = flock_.id[boid];
      decide(boid, lists_.of(boid - boids.begin));
      require(std::ssize(pairs_) <= start[row + 1] - start[row], "a list fits its planned room");
      write(pairs_, static_cast<std::size_t>(start[row]), out);
      sizes[row] = static_cast<std::uint32_t>(pairs_.size());
    }
  }
  std::size_t end = 0;
  for (std::size_t row = 0; row < sizes.size(); end += sizes[row++]) {
    copy(static_cast<std::size_t>(start[row]), sizes[row], end, out);
    start[row] = static_cast<std::int64_t>(end);
  }
  start.back() = static_cast<std::int64_t>(end);
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> NeighbourSearch::thin_out_piles() {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> left_out;
  if (!index_.has_twins()) return left_out;
  // Equal points are next to each other, in the order of their rows.
  std::vector<bool> is_spare(flock_.size());
  for (std::size_t i = 0, first = 0; i < flock_.size(); ++i) {
    if (places_[i] != places_[first]) first = i;
    is_spare[i] = i > first + count_;
    if (is_spare[i]) left_out.emplace_back(flock_.id[i], flock_.id[first + count_]);
  }
  if (left_out.empty()) return left_out;
  flock_.remove_if([&](std::size_t i) { return is_spare[i]; });
  index_flock();
  return left_out;
}

void NeighbourSearch::look_again(std::uint32_t boid, double reach) {
  candidates_.clear();
  index_.for_each_near(space_.point_at(flock_.position(boid)), widened(reach), spans_, {},
                       [&](std::uint32_t other, auto /*offset*/, float /*squared*/) {
                         if (other != boid) candidates_.push_back({.index = other});
                       });
  // Any point may have a few ties, but a crowd of them would take quadratic time.
  looked_at_ += candidates_.size() - std::min<std::size_t>(candidates_.size(), 4 * count_ + 32);
  if (looked_at_ > max_pairs / 4) throw Refusal(too_uneven());
  decide(boid, candidates_);
}

void NeighbourSearch::write_nearest(const PairColumns& out) {
  const auto left_out = thin_out_piles();
  // One more than is wanted shows how near the rest can be.
  const sim::Reach reach{.radius = radius_ > 0 ? widened(radius_) : 0,
                         .nearest = std::min(count_ + 1, sim::max_nearest)};
  const Pair none{HUGE_VAL, UINT32_MAX, {NAN, NAN, NAN}};
  for (const sim::Span& boids : index_.blocks()) {
    sim::interruption_point();
    lists_.find(sim::Block(flock_, boids), {index_}, reach);
    for (std::uint32_t boid = boids.begin; boid < boids.end; ++boid) {
      const auto nearest = lists_.of(boid - boids.begin);
      decide(boid, nearest);
      const double last = pairs_.size() < count_ ? radius_ : pairs_[count_ - 1].distance;
      if (nearest.size() == reach.nearest && std::sqrt(nearest.back().squared) <= widened(last))
        look_again(boid, last);
      pairs_.resize(count_, none);
      write(pairs_, std::size_t{flock_.id[boid]} * count_, out);
    }
  }
  for (const auto& [row, like] : left_out)
    copy(std::size_t{like} * count_, count_, std::size_t{row} * count_, out);
}

}  // namespace boids::python
