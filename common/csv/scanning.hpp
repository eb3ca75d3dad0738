#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// Finds separators and reads numbers, sixteen bytes at a time, in vectors that every processor has.

namespace boids::csv::scanning {

static_assert(std::endian::native == std::endian::little);

using Bytes [[gnu::vector_size(16)]] = std::uint8_t;
using Lanes16 [[gnu::vector_size(16)]] = std::uint16_t;
using Lanes32 [[gnu::vector_size(16)]] = std::uint32_t;
using Lanes64 [[gnu::vector_size(16)]] = std::uint64_t;

inline Bytes load(const void* from) {
  Bytes bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

/// A bit for each byte of a comparison's result.
inline std::uint64_t bits_of(auto truths) {
#ifdef __SSE2__
  return static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(truths)));
#else
  // The product adds up the bytes of each half, of which no two have the same bit.
  const Lanes64 bits = std::bit_cast<Lanes64>(truths) & 0x8040'2010'0804'0201U;
  const Lanes64 halves = bits * 0x0101'0101'0101'0101U >> 56;
  return halves[0] | halves[1] << 8U;
#endif
}

inline constexpr std::ptrdiff_t block_bytes = 64;

/// A bit for each of a block's bytes that is the delimiter or ends a line. It also has the other
/// control characters up to a carriage return, such as the tab.
inline std::uint64_t separators_in(const char* block, char delimiter) {
  std::uint64_t bits = 0;
  for (unsigned i = 0; i < block_bytes; i += sizeof(Bytes)) {
    const Bytes bytes = load(block + i);
    bits |= bits_of((bytes == static_cast<std::uint8_t>(delimiter)) | (bytes <= '\r')) << i;
  }
  return bits;
}

/// So many bytes before a number's end must be readable, however short it is.
inline constexpr std::ptrdiff_t number_room = sizeof(Bytes) + 1;

/// Reads a number such as -12.75, with at most 16 characters after its sign. False for any other
/// text. `mark` has the decimal mark in every byte.
[[gnu::always_inline]] inline bool read_short_number(std::string_view text, Bytes mark,
                                                     double& value) {
  static constexpr auto ramp = [] {
    std::array<std::uint8_t, 2 * sizeof(Bytes)> bytes{};
    for (std::size_t i = sizeof(Bytes); i < bytes.size(); ++i) bytes[i] = 0xff;
    return bytes;
  }();
  static constexpr std::array<double, 17> divisors{
      1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1};
  static constexpr std::array<double, 2> signs{1, -1};
  const auto last = [](std::size_t count) { return load(&ramp[count]); };

  if (text.empty()) return false;
  const std::size_t minus = text[0] == '-' ? 1 : 0, size = text.size() - minus;
  if (size > sizeof(Bytes)) return false;
  const char* const window = std::to_address(text.end()) - sizeof(Bytes);
  const Bytes bytes = load(window);
  const std::uint64_t marks = bits_of((bytes & last(size)) == mark);
  const std::size_t count = size - (marks != 0 ? 1 : 0);
  // After the last mark, or 16 if there is none. Any other mark fails as a digit.
  const auto places = static_cast<std::size_t>(std::countl_zero(2 * marks + 1) - 47);
  // The digits before the mark move up, into its place.
  const Bytes joined = (bytes & last(places)) | (load(window - 1) & ~last(places));
  const Bytes digits = (joined - '0') & last(count);
  if (count == 0 || bits_of(digits <= 9) != 0xffff) return false;

  // Each product joins neighbours: into numbers of two digits, of four, and of eight.
  const auto twos = std::bit_cast<Lanes16>(digits) * (10 << 8 | 1) >> 8;
  const auto pairs = std::bit_cast<Lanes32>(twos * Lanes16{100, 1, 100, 1, 100, 1, 100, 1});
  const auto fours = std::bit_cast<Lanes64>((pairs & 0xffff) + (pairs >> 16));
  const auto eight = [](std::uint64_t two) {
    return two * (std::uint64_t{10'000} << 32U | 1) >> 32U;
  };
  const auto all = static_cast<std::int64_t>(eight(fours[0]) * 100'000'000 + eight(fours[1]));
  // With a mark, both are exact as doubles. So the number is rounded once, as it must be.
  value = static_cast<double>(all) / (divisors[places] * signs[minus]);
  return true;
}

}  // namespace boids::csv::scanning
