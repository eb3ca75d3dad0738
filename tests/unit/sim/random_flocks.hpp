#pragma once

#include <cmath>
#include <random>

#include "server/sim/kernel/rules.hpp"

namespace boids::test {

/// Every length is a multiple of 1/4, so distances are exact, many lie right on a radius, and many
/// are equal.
class Lattice {
 public:
  explicit Lattice(unsigned seed) : random_(seed) {}

  bool chance(unsigned in) { return random_() % in == 0; }
  float up_to(float limit) {
    return static_cast<float>(random_() % static_cast<unsigned>(4 * limit)) / 4;
  }

  /// Partly spread out, partly in a clump on a corner, and beyond the sides unless they wrap.
  sim::Flock flock(const Space& space, std::uint32_t count) {
    const bool deep = space.has_depth();
    const auto small = [&] { return Vec3{up_to(8) - 4, up_to(8) - 4, deep ? up_to(8) - 4 : 0}; };
    sim::Flock result;
    for (std::uint32_t id = 0; id < count; ++id) {
      Vec3 at = chance(3) ? small()
                          : Vec3{up_to(space.width + 4), up_to(space.height + 4),
                                 deep ? up_to(space.depth) : 0};
      at.z = std::abs(at.z);
      at = space.wrapped(at);
      result.add(id | id % 3 << sim::species_shift, at, chance(20) ? Vec3{} : small(), deep);
    }
    return result;
  }

 private:
  std::mt19937 random_;
};

/// Boids at any floats: some spread over the world, and the rest in clumps from a point to a tenth
/// of it.
inline sim::Flock clumps(std::mt19937& random, const Space& space, std::uint32_t count) {
  const auto between = [&](float low, float high) {
    return low + (high - low) * static_cast<float>(random() % 0x1000000) * 0x1p-24F;
  };
  const auto within = [&](Vec3 low, Vec3 high) {
    return Vec3{between(low.x, high.x), between(low.y, high.y),
                space.has_depth() ? between(low.z, high.z) : 0};
  };
  const auto spread_one_in = static_cast<std::uint32_t>(1 + random() % 4 * (random() % 100));
  sim::Flock flock;
  Vec3 centre;  // The first clump is on a corner.
  float side = space.width / 10;
  for (std::uint32_t id = 0; id < count; ++id) {
    if (random() % 800 == 0) {
      centre = within({}, space.size());
      side = random() % 5 == 0 ? 0 : space.width * std::pow(10.0F, between(-5, -1));
    }
    const Vec3 half{side, side, side};
    Vec3 at = id % spread_one_in == 0 ? within({}, space.size()) : centre + within(-half, half);
    at.z = Space{space.width, space.height, true, space.depth}.wrapped(at).z;
    flock.add(id, space.wrapped(at), within({-3, -3, -3}, {4, 4, 4}), space.has_depth());
  }
  return flock;
}

}  // namespace boids::test
