#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>

#include "common/core/text.hpp"

// Writes the numbers that fill large files, with the same texts as number_text().

namespace boids::csv {

/// Writing a number may touch this many bytes, whatever its length.
inline constexpr std::ptrdiff_t decimal_room = 32;

namespace digits {

static_assert(std::endian::native == std::endian::little);

/// Eight digits, the first in the lowest byte, each as its value and not as a character.
using Word = std::uint64_t;
inline constexpr Word each_byte = 0x0101'0101'0101'0101;

/// Of a value below 10^4, with leading zeros. Each product is a division, by 100 and then by 10.
inline std::uint32_t half_word_of(std::uint32_t value) {
  const std::uint32_t hundreds = value * 5243 >> 19U;
  const std::uint32_t twos = (value - 100 * hundreds) << 16U | hundreds;
  const std::uint32_t tens = (twos * 103 >> 10U) & 0x000f'000f;
  return (twos - 10 * tens) << 8U | tens;
}

/// Of a value below 10^8.
inline Word word_of(std::uint32_t value) {
  return half_word_of(value / 10'000) | Word{half_word_of(value % 10'000)} << 32U;
}

/// Writes the last `count` of the digits, from 1 to 8.
inline char* write_last(char* out, Word word, unsigned count) {
  word = (word | '0' * each_byte) >> (64 - 8 * count);
  std::memcpy(out, &word, sizeof word);
  return out + count;
}

}  // namespace digits

/// The texts of a few values of a column. Their digits are worked out together, in vectors.
class Decimals {
 public:
  static constexpr std::size_t most = 64;

  /// The values must last while they are written.
  void set(std::span<const float> values);
  void set(std::span<const std::uint32_t> values);

  /// Returns the end of what it wrote.
  char* write_float(char* out, std::size_t i) const {
    const unsigned places = places_[i];
    *out = '-';
    char* at = write_whole(out + (std::signbit(floats_[i]) ? 1 : 0), i);
    *at = '.';
    if (places - 1 >= 8) [[unlikely]] {
      if (places == 0) return at;
      if (places > most_places) return out + number_text(floats_[i]).copy(out, decimal_room);
      at = digits::write_last(at + 1, digits::Word{ninths_[i]} << 56U, places - 8) - 1;
    }
    return digits::write_last(at + 1, fractions_[i], std::min(places, 8U)) -
           std::countl_zero(fractions_[i]) / 8;
  }
  char* write_unsigned(char* out, std::size_t i) const {
    if (ninths_[i] == 0) return write_whole(out, i);
    out = digits::write_last(out, digits::word_of(ninths_[i]), ninths_[i] > 9 ? 2 : 1);
    return digits::write_last(out, wholes_[i], 8);
  }

 private:
  /// With more, a float times that power of ten is not exact as a double.
  static constexpr unsigned most_places = 12;

  char* write_whole(char* out, std::size_t i) const {
    const auto zeros = static_cast<unsigned>(std::countr_zero(wholes_[i] | digits::Word{1} << 56U));
    return digits::write_last(out, wholes_[i], 8 - zeros / 8);
  }

  const float* floats_ = nullptr;
  /// The last eight digits before the point, and after it.
  std::array<digits::Word, most> wholes_{}, fractions_{};
  /// What is above the eight digits of a float's fraction, or of a whole number.
  std::array<std::uint32_t, most> ninths_{};
  /// After the point, with any zeros at the end. More than most_places leaves it to number_text().
  std::array<std::uint32_t, most> places_{};
};

}  // namespace boids::csv
