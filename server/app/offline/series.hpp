#pragma once

#include <array>
#include <cmath>
#include <string_view>

namespace boids::app {

/// Sums up a measure's values over time. NaN stands for no value: only last() takes notice of it,
/// and a series with no values gives NaN for everything.
class Series {
 public:
  void add(double value) {
    last_ = value;
    if (std::isnan(value)) return;
    ++count_;
    sum_ += value;
    squares_ += value * value;
    fourth_powers_ += value * value * value * value;
    min_ = std::fmin(min_, value);
    max_ = std::fmax(max_, value);
    // Welford's way keeps a small spread that squares_ would lose beside a large mean.
    const double step = value - centre_;
    centre_ += step / count_;
    spread_ += step * (value - centre_);
  }

  double mean() const { return ratio(sum_, count_); }
  /// It divides by the number of values, and not by one less.
  double sd() const { return std::sqrt(ratio(spread_, count_)); }
  /// Binder's cumulant. NaN if every value is 0.
  double binder() const { return 1 - ratio(fourth_powers_ * count_, 3 * squares_ * squares_); }
  double min() const { return min_; }
  double max() const { return max_; }
  double last() const { return last_; }

 private:
  static double ratio(double a, double b) { return b > 0 ? a / b : NAN; }

  double count_ = 0, sum_ = 0, squares_ = 0, fourth_powers_ = 0;
  double centre_ = 0, spread_ = 0;
  double min_ = NAN, max_ = NAN, last_ = NAN;
};

struct Statistic {
  std::string_view name;
  double (Series::*of)() const;
};

/// Those of --add-statistic, in the order of their columns.
inline constexpr std::array statistics{
    Statistic{"sd", &Series::sd}, Statistic{"binder", &Series::binder},
    Statistic{"min", &Series::min}, Statistic{"max", &Series::max},
    Statistic{"last", &Series::last}};

}  // namespace boids::app
