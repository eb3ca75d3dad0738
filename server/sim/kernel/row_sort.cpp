#include "server/sim/kernel/row_sort.hpp"

#include <array>
#include <tuple>
#include <utility>

namespace boids::sim {
namespace {

/// Below this, clearing a radix sort's counters costs more than comparing.
constexpr std::size_t min_radix_keys = 32;

std::uint32_t index_of(std::uint64_t key) { return static_cast<std::uint32_t>(key); }
std::uint64_t coarse_x(std::uint64_t key) { return key >> 32U; }

void radix_sort(std::span<std::uint64_t> keys, std::vector<std::uint64_t>& scratch) {
  if (scratch.size() < keys.size()) scratch.resize(keys.size());
  std::array<std::uint32_t, 256> low{};
  std::array<std::uint32_t, 256> high{};
  for (const std::uint64_t key : keys) {
    ++low[coarse_x(key) & 255U];
    ++high[coarse_x(key) >> 8U];
  }
  std::uint32_t low_total = 0;
  std::uint32_t high_total = 0;
  for (std::size_t digit = 0; digit < low.size(); ++digit) {
    low_total += std::exchange(low[digit], low_total);
    high_total += std::exchange(high[digit], high_total);
  }
  for (const std::uint64_t key : keys) scratch[low[coarse_x(key) & 255U]++] = key;
  for (const std::uint64_t key : std::span(scratch).first(keys.size())) {
    keys[high[coarse_x(key) >> 8U]++] = key;
  }
}

}  // namespace

bool sort_row(std::span<std::uint64_t> keys, const Flock& flock,
              std::vector<std::uint64_t>& scratch) {
  if (keys.size() < min_radix_keys) {
    std::ranges::sort(keys);
  } else {
    radix_sort(keys, scratch);
  }
  const auto exact = [&](std::uint64_t key) {
    const std::uint32_t i = index_of(key);
    return std::tuple(flock.x[i], flock.y[i], flock.id[i]);
  };
  const auto position = [&](std::uint64_t key) { return flock.position(index_of(key)); };
  bool twins = false;
  // The few boids whose rounded x is the same are put in order by their exact values.
  for (auto run = keys.begin();
       (run = std::ranges::adjacent_find(run, keys.end(), {}, coarse_x)) != keys.end();) {
    const auto end =
        std::find_if(run, keys.end(), [&](auto key) { return coarse_x(key) != coarse_x(*run); });
    std::ranges::sort(run, end, {}, exact);
    twins = twins || std::ranges::adjacent_find(run, end, {}, position) != end;
    run = end;
  }
  return twins;
}

void copy_in_order(std::span<const std::uint64_t> keys, const Flock& from, Flock& to,
                   std::size_t first) {
  // One column at a time: large columns all start at the same place in a page, and ten of them at
  // once would evict each other from the cache.
  const auto copy = [&](auto Flock::* column) {
    const auto* const source = (from.*column).data();
    auto* target = (to.*column).data() + first;
    for (const std::uint64_t key : keys) *target++ = source[index_of(key)];
  };
  for (const auto column : {&Flock::x, &Flock::y, &Flock::vx, &Flock::vy}) copy(column);
  copy(&Flock::id);
  if (!from.age.empty()) copy(&Flock::age);
}

}  // namespace boids::sim
