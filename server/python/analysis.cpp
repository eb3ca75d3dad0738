// Neighbour lists and clusters. client/python/boids/analysis.py has checked all but the positions'
// values.
#include <memory>

#include <pybind11/stl.h>

#include "common/core/boid_table.hpp"
#include "server/python/arrays.hpp"
#include "server/python/calls.hpp"
#include "server/python/neighbour_search.hpp"

namespace boids::python {
namespace {

using Laps = std::array<double, 3>;

sim::Points points_in(const Array<double>& position, const Laps& laps) {
  if (position.axes() != 2 || position.side(1) < 2 || position.side(1) > 3)
    throw py::value_error("position must have the shape (N, 2) or (N, 3)");
  return {position.values(), position.side(1), laps};
}

struct PairArrays {
  PairArrays(std::size_t pairs, std::size_t axes)
      : index(Array<std::int32_t>::with_shape({pairs})),
        distance(Array<double>::with_shape({pairs})),
        offset(Array<double>::with_shape({pairs, axes})) {}

  PairColumns columns() const { return {index.values(), distance.values(), offset.values()}; }

  Array<std::int32_t> index;
  Array<double> distance, offset;
};

/// The arrays of pairs may have room to spare after the last list.
py::tuple neighbours_within(py::handle given, const Laps& laps, double radius) {
  const auto position = Array<double>::from(given);
  const sim::Points points = points_in(position, laps);
  const auto start = Array<std::int64_t>::with_shape({points.size() + 1});
  std::unique_ptr<NeighbourSearch> search;
  run_unlocked([&] {
    search = std::make_unique<NeighbourSearch>(value_of(ScaledPoints::of(points)), radius, 0);
    search->plan(start.values());
  });
  const PairArrays pairs(static_cast<std::size_t>(start.values().back()), points.axes);
  run_unlocked(
      [&] { std::exchange(search, nullptr)->write_within(start.values(), pairs.columns()); });
  return py::make_tuple(start.object(), pairs.index.object(), pairs.distance.object(),
                        pairs.offset.object());
}

py::tuple nearest_neighbours(py::handle given, const Laps& laps, double radius,
                             std::uint32_t count) {
  if (count < 1 || count > sim::max_nearest) throw py::value_error("count is out of range");
  const auto position = Array<double>::from(given);
  const sim::Points points = points_in(position, laps);
  const PairArrays pairs(points.size() * count, points.axes);
  run_unlocked([&] {
    std::make_unique<NeighbourSearch>(value_of(ScaledPoints::of(points)), radius, count)
        ->write_nearest(pairs.columns());
  });
  return py::make_tuple(pairs.index.object(), pairs.distance.object(), pairs.offset.object());
}

py::object clusters(py::handle given, const Laps& laps, double radius) {
  const auto position = Array<double>::from(given);
  const sim::Points points = points_in(position, laps);
  const auto labels = Array<std::int32_t>::with_shape({points.size()});
  run_unlocked([&] {
    const ScaledPoints scaled = value_of(ScaledPoints::of(points));
    std::ranges::copy(sim::cluster_labels(scaled.points(), scaled.radius(radius)),
                      labels.values().begin());
  });
  return labels.object();
}

}  // namespace

void bind_analysis(py::module_& module) {
  module.attr("max_positions") = max_boids;
  module.attr("max_nearest") = sim::max_nearest;
  module.def("neighbours_within", neighbours_within);
  module.def("nearest_neighbours", nearest_neighbours);
  module.def("clusters", clusters);
}

}  // namespace boids::python
