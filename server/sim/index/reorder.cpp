// The flock is cut into pieces that fit in the cache. Each first saves the few values that it needs
// from other pieces. Then it can be rewritten on its own, which moves far less memory than a copy.
#include "server/sim/index/reorder.hpp"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/index/reorder.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "server/sim/index/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::HWY_NAMESPACE {
namespace {

constexpr std::uint32_t piece_size = 4096;
constexpr std::size_t value_size = 4;

struct Piece {
  std::uint32_t begin;
  std::uint32_t size;
  std::uint32_t* order;  ///< Its own part.
  /// The values from other pieces, column by column. `order` counts them as following its own.
  std::vector<std::uint32_t> imports{};
};

HWY_NOINLINE void save_imports(std::span<std::byte* const> columns, Piece& piece) {
  std::array<std::uint32_t, piece_size + width> places;
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < piece.size; i += width) {
    const Indexes from =
        hn::Sub(hn::LoadU(indexes, piece.order + i), hn::Set(indexes, piece.begin));
    const Mask is_import = hn::RebindMask(floats, hn::Gt(from, hn::Set(indexes, piece.size - 1)));
    count += list_set_bits(bits_of(is_import) & first_bits(piece.size - i), i, &places[count]);
  }
  piece.imports.resize(count * columns.size());
  std::uint32_t* next = piece.imports.data();
  for (const std::byte* const column : columns) {
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(next++, column + piece.order[places[i]] * value_size, value_size);
  }
  for (std::uint32_t i = 0; i < count; ++i) piece.order[places[i]] = piece.begin + piece.size + i;
}

/// Boids mostly stay side by side, so it copies `at_once` values from where each run starts. The
/// next run then overwrites what was too much.
HWY_NOINLINE void rewrite(std::span<std::byte* const> columns, const Piece piece) {
  constexpr std::uint32_t at_once = std::min(width, 8U);
  constexpr hn::CappedTag<std::uint32_t, at_once> run;
  const std::uint32_t* const order = piece.order;
  std::array<std::uint32_t, piece_size + width> starts;
  std::size_t count = 1;
  starts[0] = 0;
  // A run also starts at each multiple of at_once. The vectors below start one past such a
  // multiple.
  constexpr unsigned are_due = 1U << (at_once - 1) | 1U << (width - 1);
  // The last few go singly, so that nothing is written past the end.
  const std::uint32_t tail = piece.size - std::min(piece.size, at_once - 1);
  for (std::uint32_t i = 1; i < tail; i += width) {
    const Indexes expected = hn::Add(hn::LoadU(indexes, order + i - 1), hn::Set(indexes, 1));
    const Mask is_start = hn::RebindMask(floats, hn::Ne(hn::LoadU(indexes, order + i), expected));
    count += list_set_bits((bits_of(is_start) | are_due) & first_bits(tail - i), i, &starts[count]);
  }

  const std::size_t import_count = piece.imports.size() / columns.size();
  std::array<std::uint32_t, 2 * std::size_t{piece_size} + at_once> old;
  for (const std::uint32_t* imports = piece.imports.data(); std::byte* const column : columns) {
    std::byte* const values = column + piece.begin * value_size;
    std::memcpy(old.data(), values, piece.size * value_size);
    std::copy_n(std::exchange(imports, imports + import_count), import_count, &old[piece.size]);
    for (const std::uint32_t i : std::span(starts).first(tail > 0 ? count : 0))
      hn::StoreU(hn::LoadU(run, &old[order[i] - piece.begin]), run,
                 reinterpret_cast<std::uint32_t*>(values) + i);
    for (std::uint32_t i = tail; i < piece.size; ++i)
      std::memcpy(values + i * value_size, &old[order[i] - piece.begin], value_size);
  }
}

}  // namespace

void reorder_on_target(Flock& flock, PaddedIndexes& order, const Workers& workers) {
  if (std::ranges::is_sorted(order)) return;
  std::vector<std::byte*> columns;
  columns.reserve(column_count + flock.variables.size());
  for_each_filled_column(flock, [&](auto& values) {
    static_assert(sizeof values[0] == value_size);
    columns.push_back(std::as_writable_bytes(std::span(values)).data());
  });
  const auto size = static_cast<std::uint32_t>(order.size());
  if (size <= piece_size) return rewrite(columns, {0, size, order.data()});
  std::vector<Piece> pieces;
  for (std::uint32_t begin = 0; begin < size; begin += piece_size)
    pieces.push_back({begin, std::min(size - begin, piece_size), &order[begin]});
  workers.for_ranges(pieces.size(), 4, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) save_imports(columns, pieces[i]);
  });
  workers.for_ranges(pieces.size(), 2, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) rewrite(columns, std::move(pieces[i]));
  });
}

}  // namespace boids::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim {

HWY_EXPORT(reorder_on_target);

void reorder(Flock& flock, PaddedIndexes& order, const Workers& workers) {
  HWY_DYNAMIC_DISPATCH(reorder_on_target)(flock, order, workers);
}

}  // namespace boids::sim
#endif
