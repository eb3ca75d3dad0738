#include "common/csv/decimals.hpp"

#include "common/core/wide_loops.hpp"

namespace boids::csv {
namespace {

constexpr std::uint32_t nine_digits = 100'000'000;

/// A branch would keep the compiler from making vectors of a loop.
std::uint32_t mask_if(bool condition) { return 0 - static_cast<std::uint32_t>(condition); }

/// By way of a signed number, which vectors can do.
std::uint32_t truncated(double value) {
  return static_cast<std::uint32_t>(static_cast<std::int32_t>(value));
}

/// Up to the 13th, and with no table, which a vector would read a lane at a time.
[[gnu::always_inline]] inline double power_of_ten(std::uint32_t exponent) {
  const auto factor = [exponent](std::uint32_t bit, std::uint32_t power) {
    return 1 + ((power - 1) & mask_if((exponent & bit) != 0));
  };
  const std::uint32_t fives = factor(1, 5) * factor(2, 25) * factor(4, 625) * factor(8, 390'625);
  const auto twos = std::bit_cast<float>((127 + exponent) << 23U);
  return static_cast<double>(static_cast<std::int32_t>(fives)) * twos;
}

}  // namespace

// It finds the fewest digits that read back as the same float, and of those the nearest. This is
// Giulietti's Schubfach method, over the range in which doubles make it exact.
BOIDS_WIDE_LOOPS void Decimals::set(std::span<const float> values) {
  floats_ = values.data();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint32_t given = std::bit_cast<std::uint32_t>(values[i]) & 0x7fff'ffffU;
    // The floats on either side are 2^-shift away. Below a power of two one is nearer, but in this
    // range that changes no text.
    const std::uint32_t shift = 150 - (given >> 23U);
    const std::uint32_t if_in_range = mask_if(shift - 1 < 39);
    // With this many places, that is from 1 to 10 of the last place. The factor is log10(2).
    const std::uint32_t places = ((shift & if_in_range) * 1233 >> 12U) + 1;
    const auto size = std::bit_cast<float>(given & if_in_range);
    const auto whole = static_cast<std::int32_t>(size);
    const float half_step = std::bit_cast<float>(given & if_in_range & 0x7f80'0000U) * 0x1p-24F;

    // From here on, the unit is the last place.
    const double scale = power_of_ten(places);
    const double exact = (size - static_cast<float>(whole)) * scale, slack = half_step * scale;
    const std::uint32_t nearest =
        truncated(exact + 0x1p52 - 0x1p52);  // A tie goes to the even one.
    // At most one number that ends in a zero is near enough.
    const std::uint32_t round = truncated(exact + slack) / 10 * 10;
    const std::uint32_t if_near = mask_if(round > truncated(exact - slack));
    const std::uint32_t fraction = (round & if_near) | (nearest & ~if_near);

    const auto ninth = static_cast<std::uint32_t>(fraction >= nine_digits);
    wholes_[i] = digits::word_of(static_cast<std::uint32_t>(whole));
    fractions_[i] = digits::word_of(fraction - ninth * nine_digits);
    ninths_[i] = ninth;
    places_[i] = (places & mask_if(fraction != 0)) | (~if_in_range & mask_if(given != 0));
  }
}

BOIDS_WIDE_LOOPS void Decimals::set(std::span<const std::uint32_t> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::uint32_t value = values[i];
    wholes_[i] = digits::word_of(value % nine_digits);
    ninths_[i] = value / nine_digits;
  }
}

}  // namespace boids::csv
