#include "server/sim/index/row_sort.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace boids::sim {
namespace {

std::uint64_t x_bits(std::uint64_t key) { return key >> 32U; }

void radix_sort(std::span<std::uint64_t> keys, std::vector<std::uint64_t>& scratch) {
  if (scratch.size() < keys.size()) scratch.resize(keys.size());
  std::span<std::uint64_t> from = keys;
  std::span<std::uint64_t> to = std::span(scratch).first(keys.size());
  for (unsigned shift = 32; shift < 64; shift += 8) {
    std::array<std::uint32_t, 256> next{};
    for (const std::uint64_t key : from) ++next[key >> shift & 255U];
    for (std::uint32_t total = 0; std::uint32_t& count : next) total += std::exchange(count, total);
    for (const std::uint64_t key : from) to[next[key >> shift & 255U]++] = key;
    std::swap(from, to);
  }
}

/// Returns whether two keys may have the same x. Keys far out of order are left to a radix sort.
bool sort_by_x(std::span<std::uint64_t> keys, std::vector<std::uint64_t>& scratch) {
  auto moves_left = static_cast<std::ptrdiff_t>(8 * keys.size() + 1000);
  bool ties = false;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const std::uint64_t key = keys[i];
    if (x_bits(keys[i - 1]) < x_bits(key)) continue;
    std::size_t place = i;
    for (; place > 0 && x_bits(keys[place - 1]) > x_bits(key); --place)
      keys[place] = keys[place - 1];
    keys[place] = key;
    ties = ties || (place > 0 && x_bits(keys[place - 1]) == x_bits(key));
    moves_left -= static_cast<std::ptrdiff_t>(i - place);
    if (moves_left >= 0) continue;
    radix_sort(keys, scratch);
    return true;
  }
  return ties;
}

}  // namespace

bool sort_row(std::span<std::uint64_t> keys, const Flock& flock,
              std::vector<std::uint64_t>& scratch) {
  if (!sort_by_x(keys, scratch)) return false;
  const auto exact = [&](std::uint64_t key) {
    const std::uint32_t i = index_of(key);
    return std::tuple(flock.x[i], flock.y[i], flock.position(i).z, flock.id[i]);
  };
  const auto position = [&](std::uint64_t key) { return flock.position(index_of(key)); };
  bool twins = false;
  // The few boids whose x is the same are put in order by the rest.
  for (auto run = keys.begin();
       (run = std::ranges::adjacent_find(run, keys.end(), {}, x_bits)) != keys.end();) {
    const auto end =
        std::find_if(run, keys.end(), [&](auto key) { return x_bits(key) != x_bits(*run); });
    std::ranges::sort(run, end, {}, exact);
    twins = twins || std::ranges::adjacent_find(run, end, {}, position) != end;
    run = end;
  }
  return twins;
}

}  // namespace boids::sim
