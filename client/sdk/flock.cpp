#include "client/sdk/flock.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "common/core/wide_loops.hpp"

namespace boids::sdk {
namespace {

// Bodies are blended as plain words, several at a time, so that the loop fills any vector.
using Word [[gnu::may_alias]] = std::uint32_t;
constexpr std::size_t words_in_a_body = 8;
constexpr std::size_t bodies_in_a_run = 8;
static_assert(sizeof(Body) == 4 * words_in_a_body && offsetof(Body, at) == 4 &&
              offsetof(Body, velocity) == 16 && offsetof(Body, size) == 30 &&
              std::endian::native == std::endian::little);

template <class Value>
using RunOf = std::array<Value, bodies_in_a_run * words_in_a_body>;

template <class Value>
constexpr RunOf<Value> for_each_body(const std::array<Value, words_in_a_body>& words) {
  RunOf<Value> run{};
  for (std::size_t i = 0; i < run.size(); ++i) run[i] = words[i % words_in_a_body];
  return run;
}

constexpr auto float_bits = for_each_body<std::uint32_t>({0, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, 0});
constexpr auto id_and_size_bits = for_each_body<std::uint32_t>({~0U, 0, 0, 0, 0, 0, 0, 0xffff0000});

/// Blends the places and the velocities. False if an id or a size differs. `laps` is 0 for each
/// word that does not wrap.
template <std::size_t Count>
bool blend_run(const Body* __restrict from, const Body* __restrict to, const RunOf<float>& laps,
               float part, Body* __restrict result) {
  std::uint32_t differences = 0;
  for (std::size_t i = 0; i < Count * words_in_a_body; ++i) {
    const std::uint32_t before = reinterpret_cast<const Word*>(from)[i];
    const std::uint32_t after = reinterpret_cast<const Word*>(to)[i];
    const float lap = laps[i];
    const auto lap_if = [lap](bool holds) {
      return std::bit_cast<float>(std::bit_cast<std::uint32_t>(lap) &
                                  -static_cast<std::uint32_t>(holds));
    };
    // The other words are 0 meanwhile, since as floats they would be very slow to work with.
    const auto start = std::bit_cast<float>(before & float_bits[i]);
    const float straight = std::bit_cast<float>(after & float_bits[i]) - start;
    // The shortest way, so that a boid leaves by one edge instead of streaking to the other.
    const float way = straight - lap_if(2 * straight > lap) + lap_if(2 * straight < -lap);
    float value = start + way * part;
    value += lap_if(value < 0);
    value -= lap_if(value >= lap);
    reinterpret_cast<Word*>(result)[i] =
        std::bit_cast<std::uint32_t>(value) | (after & ~float_bits[i]);
    differences |= (before ^ after) & id_and_size_bits[i];
  }
  return differences == 0;
}

BOIDS_WIDE_LOOPS std::size_t blend_in_order(std::span<const Body> from, std::span<const Body> to,
                                            const Space& space, float part, Body* result) {
  const Vec3 lap = space.lap();
  const auto laps = for_each_body<float>({0, lap.x, lap.y, lap.z, 0, 0, 0, 0});
  std::size_t old = 0;
  for (std::size_t i = 0; i < to.size();) {
    if (std::min(from.size() - old, to.size() - i) >= bodies_in_a_run &&
        blend_run<bodies_in_a_run>(&from[old], &to[i], laps, part, result + i)) {
      old += bodies_in_a_run;
      i += bodies_in_a_run;
      continue;
    }
    for (const std::size_t end = std::min(i + bodies_in_a_run, to.size()); i < end; ++i) {
      while (old < from.size() && from[old].id < to[i].id) ++old;
      if (old == from.size() || from[old].id != to[i].id) {
        result[i] = to[i];
        continue;
      }
      if (!blend_run<1>(&from[old], &to[i], laps, part, result + i))
        result[i].size = static_cast<std::uint16_t>(std::lerp(from[old].size, to[i].size, part));
      ++old;
    }
  }
  return old;
}

/// Sends for them from memory.
void prefetch_bodies(std::span<const Body> bodies, std::size_t first, std::size_t count) {
  for (std::size_t i = first; i < std::min(first + count, bodies.size()); i += 2)
    __builtin_prefetch(&bodies[i], 0, 2);
}

}  // namespace

std::size_t blend_bodies(std::span<const Body> from, std::span<const Body> to, const Space& space,
                         float part, Body* result) {
  return blend_in_order(from, to, space, part, result);
}

void Flock::blend(const Flock& from, const Flock& to, const Space& space, float part) {
  bodies_.resize(to.size());
  from_ = from.all();
  to_ = to.all();
  space_ = space;
  part_ = part;
  next_from_ = next_to_ = 0;
}

std::span<const Body> Flock::read(std::size_t first, std::span<Body> room) const {
  const std::span wanted = latest().subspan(first, std::min(room.size(), size() - first));
  if (!to_.empty() && !wanted.empty()) {
    if (first != next_to_) {
      const bool is_level = first < from_.size() && from_[first].id == wanted[0].id;
      next_from_ =
          is_level
              ? first
              : static_cast<std::size_t>(
                    std::ranges::lower_bound(from_, wanted[0].id, {}, &Body::id) - from_.begin());
    }
    next_from_ += blend_bodies(from_.subspan(next_from_), wanted, space_, part_, room.data());
    next_to_ = first + wanted.size();
    prefetch_bodies(from_, next_from_, wanted.size());
  }
  // The next stretch then arrives while the caller works on this one.
  prefetch_bodies(latest(), first + wanted.size(), wanted.size());
  return to_.empty() ? wanted : room.first(wanted.size());
}

const Body& Flock::operator[](std::size_t i) const {
  return to_.empty() ? bodies_[i] : read(i, {&bodies_[i], 1}).front();
}

const Body* Flock::find(std::uint32_t id) const {
  const std::span known = latest();
  const auto found = std::ranges::lower_bound(known, id, {}, &Body::id);
  if (found == known.end() || found->id != id) return nullptr;
  return &(*this)[static_cast<std::size_t>(found - known.begin())];
}

const std::vector<Body>& Flock::all() const {
  if (!to_.empty()) blend_bodies(from_, std::exchange(to_, {}), space_, part_, bodies_.data());
  return bodies_;
}

}  // namespace boids::sdk
