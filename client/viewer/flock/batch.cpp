#include "client/viewer/flock/batch.hpp"

#include <cstring>

#include "common/core/wide_loops.hpp"

namespace boids::viewer {
namespace {

constexpr std::size_t words_in_a_row = 8;
constexpr std::size_t row_bytes = 4 * words_in_a_row;
static_assert(sizeof(sdk::Body) == row_bytes && sizeof(Batch) == batch_size * row_bytes);
static_assert(sizeof(Sprite) == row_bytes && sizeof(SpriteBatch) == batch_size * row_bytes);
static_assert(std::endian::native == std::endian::little &&
              offsetof(sdk::Body, species) == row_bytes - 4 &&
              offsetof(sdk::Body, size) == row_bytes - 2);

/// Transposes a table of words, four by four.
template <std::size_t Rows, std::size_t Columns>
[[gnu::always_inline]] inline void transpose(const void* __restrict from, void* __restrict to) {
  using Four = std::uint32_t __attribute__((vector_size(16)));
  for (std::size_t row = 0; row < Rows; row += 4) {
    for (std::size_t column = 0; column < Columns; column += 4) {
      const auto load = [&](std::size_t i) {
        Four four;
        std::memcpy(&four, static_cast<const char*>(from) + 4 * ((row + i) * Columns + column), 16);
        return four;
      };
      const auto store = [&](std::size_t i, Four four) {
        std::memcpy(static_cast<char*>(to) + 4 * ((column + i) * Rows + row), &four, 16);
      };
      const auto low = [](Four a, Four b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); };
      const auto high = [](Four a, Four b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); };
      const Four even_low = low(load(0), load(2));
      const Four odd_low = low(load(1), load(3));
      const Four even_high = high(load(0), load(2));
      const Four odd_high = high(load(1), load(3));
      store(0, low(even_low, odd_low));
      store(1, high(even_low, odd_low));
      store(2, low(even_high, odd_high));
      store(3, high(even_high, odd_high));
    }
  }
}

BOIDS_WIDE_LOOPS void load_batch(const sdk::Body* boids, const Sampling shown, Batch& batch) {
  transpose<batch_size, words_in_a_row>(boids, &batch);
  if (shown.takes_all()) return;
  for (std::size_t i = 0; i < batch_size; ++i)
    batch.looks[i] &= shown.takes(batch.id[i]) ? UINT32_MAX : 0xffffU;
}

BOIDS_WIDE_LOOPS void take_sample(const Batch& batch, const Sampling sampled,
                                  const sdk::Body* boids, std::vector<sdk::Body>& sample) {
  // A bit for each boid, since a branch for each would cost more than all the rest.
  for (std::size_t first = 0; first < batch_size; first += 32) {
    std::uint32_t taken = 0;
    for (std::uint32_t i = 0; i < 32; ++i) {
      taken |= (static_cast<std::uint32_t>(sampled.takes(batch.id[first + i])) &
                static_cast<std::uint32_t>(batch.looks[first + i] > 0xffffU))
               << i;
    }
    for (; taken != 0; taken &= taken - 1)
      sample.push_back(boids[first + static_cast<std::size_t>(std::countr_zero(taken))]);
  }
}

BOIDS_WIDE_LOOPS void unpack_sprites(const SpriteBatch& batch, Sprite* sprites) {
  transpose<words_in_a_row, batch_size>(&batch, sprites);
}

}  // namespace

void SpriteBatch::unpack(std::array<Sprite, batch_size>& sprites) const {
  unpack_sprites(*this, sprites.data());
}

Batches::Batches(const sdk::Flock& boids, Sampling shown, Sampling sampled,
                 std::vector<sdk::Body>& sample)
    : boids_(boids), shown_(shown), sampled_(sampled), sample_(sample) {
  sample_.clear();
}

const Batch& Batches::peek(std::size_t number) {
  const std::span bodies = boids_.read(number * batch_size, room_);
  bodies_ = bodies.data();
  if (bodies.size() < batch_size) {
    if (bodies_ != room_.data()) std::ranges::copy(bodies, room_.begin());
    std::ranges::fill(std::span(room_).subspan(bodies.size()), sdk::Body{.size = 0});
    bodies_ = room_.data();
  }
  load_batch(bodies_, shown_, batch_);
  return batch_;
}

const Batch& Batches::take(std::size_t number) {
  peek(number);
  take_sample(batch_, sampled_, bodies_, sample_);
  return batch_;
}

}  // namespace boids::viewer
