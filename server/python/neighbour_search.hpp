#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/python/scaled_points.hpp"
#include "server/sim/kernel/neighbour_lists.hpp"

namespace boids::python {

/// The longest lists by count just fit.
inline constexpr std::size_t max_pairs = 64'000'000;

/// Where the lists go, with a value for each pair.
struct PairColumns {
  std::span<std::int32_t> index;
  std::span<double> distance;
  std::span<double> offset;  ///< A value for each axis, pair by pair.
};

/// Each point's neighbours, nearest first, and of two equally near the one in the lower row. The
/// kernel finds the candidates in 32-bit floats, with a margin for their rounding, and the points'
/// own 64 bits then decide. A function throws Refusal if a limit is passed.
class NeighbourSearch {
 public:
  /// With a `count` above 0, only so many of the nearest within the radius are wanted.
  NeighbourSearch(ScaledPoints points, double radius, std::uint32_t count);
  NeighbourSearch(const NeighbourSearch&) = delete;
  NeighbourSearch& operator=(const NeighbourSearch&) = delete;

  /// For lists by radius. Gives each row room for its list: `start` gets the place of each, and
  /// then the number of places.
  void plan(std::span<std::int64_t> start);
  /// Writes those lists, and closes the gaps between them.
  void write_within(std::span<std::int64_t> start, const PairColumns& out);

  /// Writes `count` places for each row. An unused one has the index -1, an infinite distance and
  /// an offset of NaN.
  void write_nearest(const PairColumns& out);

 private:
  using Place = std::array<double, 3>;

  struct Pair {
    double distance;
    std::uint32_t row;
    Place offset;
  };

  void index_flock();
  /// Takes out of the flock those of a pile of equal points that can be nobody's nearest. Gives the
  /// row of each, and that of a point which stays and has the same neighbours.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> thin_out_piles();
  /// Makes `pairs_` those of the candidates that are within the radius, in order.
  void decide(std::uint32_t boid, std::span<const sim::Neighbour> candidates);
  /// For when rounding could have hidden one of the nearest.
  void look_again(std::uint32_t boid, double reach);
  void write(std::span<const Pair> pairs, std::size_t first, const PairColumns& out) const;
  void copy(std::size_t from, std::size_t size, std::size_t to, const PairColumns& out) const;

  ScaledPoints scaled_;
  sim::Points points_;
  double radius_;
  std::uint32_t count_;
  Space space_;
  sim::Flock flock_;  ///< Its ids are the rows.
  sim::RowIndex index_;
  std::vector<Place> places_;  ///< In the flock's order.
  sim::NeighbourLists lists_;
  std::vector<Pair> pairs_;
  std::vector<sim::Neighbour> candidates_;
  std::vector<sim::Span> spans_;
  std::size_t looked_at_ = 0;
};

}  // namespace boids::python
