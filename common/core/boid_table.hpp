#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace boids {

inline constexpr std::uint32_t max_boids = 2'000'000;
inline constexpr std::size_t max_species = 8;

/// Boids as rows of a table: how they travel between files, the wire and a world.
struct BoidTable {
  std::vector<float> x, y, vx, vy;
  std::vector<std::uint32_t> id;      ///< Empty if the source had none.
  std::vector<std::uint8_t> species;  ///< Indexes species_names. Empty: all are of the first.
  std::vector<std::string> species_names;

  friend bool operator==(const BoidTable&, const BoidTable&) = default;

  std::size_t size() const { return x.size(); }
  std::uint8_t species_of(std::size_t row) const { return species.empty() ? 0 : species[row]; }
};

}  // namespace boids
