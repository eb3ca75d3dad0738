#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "server/app/offline/series.hpp"
#include "server/sim/measures/measure_table.hpp"

namespace boids::app {

/// Each measure's values after a run's burn-in, at the ticks that are multiples of `every` and at
/// the last. The burn-in is the first half unless it is given. A run of no ticks has the measures
/// of its start.
class Means {
 public:
  Means(std::vector<sim::MeasureColumn> columns, std::uint64_t first_tick, std::uint64_t ticks,
        std::uint64_t every, std::optional<std::uint64_t> burn_in = {})
      : columns_(std::move(columns)),
        every_(every),
        from_(ticks == 0 ? first_tick : first_tick + burn_in.value_or(ticks / 2) + 1),
        last_(first_tick + ticks),
        series_(columns_.size()) {}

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

  bool is_past_burn_in(std::uint64_t tick) const { return tick >= from_; }
  bool includes(std::uint64_t tick) const {
    return tick == last_ || (is_past_burn_in(tick) && tick % every_ == 0);
  }
  void add(const std::vector<double>& values) {
    for (std::size_t i = 0; i < series_.size(); ++i) series_[i].add(values[i]);
  }
  /// The mean, or for a game's measure its last value.
  double of(std::size_t column) const {
    return columns_[column].is_final() ? series_[column].last() : series_[column].mean();
  }
  const std::vector<Series>& series() const { return series_; }

 private:
  std::vector<sim::MeasureColumn> columns_;
  std::uint64_t every_;
  std::uint64_t from_;
  std::uint64_t last_;
  std::vector<Series> series_;
  std::optional<std::uint64_t> measured_tick_;
  sim::Order order_;
};

}  // namespace boids::app
