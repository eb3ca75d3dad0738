#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "server/sim/measures/measure_table.hpp"

namespace boids::app {

/// The mean of the values that are not NaN. With none, it is NaN.
class Mean {
 public:
  void add(double value) {
    if (std::isnan(value)) return;
    sum_ += value;
    ++count_;
  }
  double value() const { return count_ > 0 ? sum_ / count_ : NAN; }

 private:
  double sum_ = 0;
  double count_ = 0;
};

/// Each measure's mean over the second half of a run, at the ticks that are multiples of `every`
/// and at the last. A run of no ticks has the measures of its start. A game's are those of the last
/// tick.
class Means {
 public:
  Means(std::vector<sim::MeasureColumn> columns, std::uint64_t first_tick, std::uint64_t ticks,
        std::uint64_t every)
      : columns_(std::move(columns)),
        every_(every),
        from_(ticks == 0 ? first_tick : first_tick + ticks / 2 + 1),
        last_(first_tick + ticks),
        means_(columns_.size()) {}

  const std::vector<sim::MeasureColumn>& columns() const { return columns_; }
  std::vector<double> measure(const sim::World& world) {
    const sim::MeasuredWorld measured(world);
    measured_tick_ = world.tick;
    order_ = measured.order;
    std::vector<double> values;
    values.reserve(columns_.size());
    for (const sim::MeasureColumn& column : columns_) values.push_back(column.value(measured));
    return values;
  }

  /// It is not worked out again for the tick that was last measured.
  sim::Order order_of(const sim::World& world) const {
    return measured_tick_ == world.tick ? order_ : sim::measure_order(world);
  }

  bool is_in_second_half(std::uint64_t tick) const { return tick >= from_; }
  bool includes(std::uint64_t tick) const {
    return tick == last_ || (is_in_second_half(tick) && tick % every_ == 0);
  }
  void add(const std::vector<double>& values) {
    for (std::size_t i = 0; i < means_.size(); ++i) {
      if (columns_[i].is_final()) means_[i] = {};
      means_[i].add(values[i]);
    }
  }
  double of(std::size_t column) const { return means_[column].value(); }

 private:
  std::vector<sim::MeasureColumn> columns_;
  std::uint64_t every_;
  std::uint64_t from_;
  std::uint64_t last_;
  std::vector<Mean> means_;
  std::optional<std::uint64_t> measured_tick_;
  sim::Order order_;
};

}  // namespace boids::app
