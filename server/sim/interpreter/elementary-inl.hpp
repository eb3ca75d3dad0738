// Elementary functions for a Highway vector of floats or of doubles. The C library's may round
// differently from one machine to the next, so these are power series in exactly rounded
// operations, each over a range so short that the series is as precise as the type.
#include <array>
#include <limits>
#include <numbers>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace boids::sim::formula::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// `Tag` is Highway's description of the vector.
template <class Tag>
struct Elementary {
  using Vector = hn::Vec<Tag>;
  using Real = hn::TFromD<Tag>;
  using Limits = std::numeric_limits<Real>;
  using BitsTag = hn::RebindToUnsigned<Tag>;

  static HWY_INLINE Vector of(double value) { return hn::Set(Tag(), static_cast<Real>(value)); }

  /// Processors differ in their own least and greatest of a NaN, and in the sign of a floor of 0.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
  static HWY_INLINE Vector min(Vector a, Vector b) { return hn::Min(b, a); }
  static HWY_INLINE Vector max(Vector a, Vector b) { return hn::Max(b, a); }
#else
  static HWY_INLINE Vector min(Vector a, Vector b) { return hn::IfThenElse(hn::Lt(b, a), b, a); }
  static HWY_INLINE Vector max(Vector a, Vector b) { return hn::IfThenElse(hn::Gt(b, a), b, a); }
#endif
  static HWY_INLINE Vector floor(Vector x) { return hn::Floor(x) + of(0); }

  static HWY_INLINE Vector sine(Vector turns) {
    static constexpr auto terms =
        series<7, 12>([](double k, double before) { return -before / (2 * k * (2 * k + 1)); });
    const Vector part = turns - hn::Floor(turns + of(0.5));
    const Vector angle = hn::Min(hn::Abs(part), of(0.5) - hn::Abs(part)) * of(2 * pi);
    return hn::CopySign(min(angle * polynomial(angle * angle, terms), of(1)), part);
  }

  static HWY_INLINE Vector exp2(Vector x) {
    static constexpr auto terms =
        series<8, 14>([](double k, double before) { return before * std::numbers::ln2 / k; });
    x = min(max(x, of(-bias)), of(bias + 1));
    // Adding a power of two this large leaves the nearest whole number in the lowest bits.
    const Vector shifted = x + of(whole_bits + bias);
    return polynomial(x - (shifted - of(whole_bits + bias)), terms) *
           hn::BitCast(Tag(), hn::ShiftLeft<fraction_bits>(hn::BitCast(BitsTag(), shifted)));
  }

  static HWY_INLINE Vector log2(Vector x) {
    static constexpr auto terms = series<5, 11>([](double k, double) { return 1 / (2 * k + 1); });
    const auto exponent = hn::ShiftRight<fraction_bits>(hn::BitCast(BitsTag(), x));
    const Vector whole =
        hn::Or(hn::BitCast(Tag(), exponent), of(whole_bits)) - of(whole_bits + bias);
    const Vector rest = hn::Or(hn::AndNot(of(-infinity), x), of(1));  // From 1 to 2.
    const Vector carry = hn::IfThenElseZero(hn::Gt(rest, of(std::numbers::sqrt2)), of(1));
    const Vector ratio = (rest - (of(1) + carry)) / (rest + (of(1) + carry));
    const Vector usual =
        whole + carry + ratio * polynomial(ratio * ratio, terms) * of(2 * std::numbers::log2e);
    const Vector small = hn::IfThenElse(hn::Lt(x, of(0)), of(Limits::quiet_NaN()), of(-infinity));
    return hn::IfThenElse(hn::Lt(x, of(Limits::min())), small,
                          hn::IfThenElse(hn::Lt(x, of(infinity)), usual, x));
  }

  static HWY_INLINE Vector atan2(Vector y, Vector x) {
    static constexpr auto terms =
        series<9, 21>([](double k, double before) { return (before > 0 ? -1 : 1) / (2 * k + 1); });
    const auto is_steep = hn::Gt(hn::Abs(y), hn::Abs(x));
    const Vector rise = hn::Abs(hn::IfThenElse(is_steep, x, y));
    const Vector run = max(hn::Abs(hn::IfThenElse(is_steep, y, x)), of(Limits::min()));
    // Past a sixteenth of a turn, it measures from the diagonal.
    const auto is_far = hn::Gt(rise, run * of(std::numbers::sqrt2 - 1));
    const Vector slope =
        hn::IfThenElse(is_far, rise - run, rise) / hn::IfThenElse(is_far, rise + run, run);
    Vector angle =
        slope * polynomial(slope * slope, terms) + hn::IfThenElseZero(is_far, of(pi / 4));
    angle = hn::IfThenElse(is_steep, of(pi / 2) - angle, angle);
    angle = hn::IfThenElse(hn::Lt(x, of(0)), of(pi) - angle, angle);
    return hn::IfThenElse(hn::Lt(y, of(0)), of(0) - angle, angle);
  }

 private:
  static constexpr double pi = std::numbers::pi;
  static constexpr double infinity = std::numeric_limits<double>::infinity();
  static constexpr int fraction_bits = Limits::digits - 1;
  static constexpr double bias = Limits::max_exponent - 1;
  static constexpr double whole_bits = 1 / Limits::epsilon();

  /// The coefficients 1, `next(1, 1)` and so on: so many for floats, or so many for doubles.
  template <std::size_t ForFloat, std::size_t ForDouble, class Next>
  static constexpr auto series(Next next) {
    std::array<double, sizeof(Real) == sizeof(float) ? ForFloat : ForDouble> terms{1};
    for (std::size_t k = 1; k < terms.size(); ++k)
      terms[k] = next(static_cast<double>(k), terms[k - 1]);
    return terms;
  }

  /// The even and the odd powers are two chains, which a processor works on side by side.
  template <std::size_t Count>
  static HWY_INLINE Vector polynomial(Vector x, const std::array<double, Count>& terms) {
    const auto chain = [&](std::size_t last) HWY_ATTR {
      Vector total = of(terms[last]);
      for (std::size_t k = last; k >= 2; k -= 2) total = total * (x * x) + of(terms[k - 2]);
      return total;
    };
    return chain((Count - 1) / 2 * 2) + x * chain(Count / 2 * 2 - 1);
  }
};

}  // namespace boids::sim::formula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
