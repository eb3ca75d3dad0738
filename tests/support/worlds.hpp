#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "common/core/boid_table.hpp"
#include "server/sim/edits/edits.hpp"

namespace boids {

inline std::ostream& operator<<(std::ostream& out, Vec2 value) {
  return out << value.x << "," << value.y;
}
inline std::ostream& operator<<(std::ostream& out, Vec3 value) {
  return out << value.xy() << "," << value.z;
}

}  // namespace boids

namespace boids::test {

struct Boid {
  Vec3 at;
  Vec3 velocity{};
  std::uint8_t species = 0;
};

/// From "key=value key=value".
std::vector<sim::Assignment> assignments(const std::string& text);

sim::World builtin_world(const std::string& name, const std::string& settings = "",
                         std::uint64_t seed = 1);

/// A wrapped 1000x1000 world with these boids, top speed 10, and every rule's weight 0 unless
/// `settings` says otherwise. `toml` goes at the end of its scenario file.
sim::World bare_world(const std::string& settings, const std::vector<Boid>& boids,
                      const std::string& toml = "");

/// In id order.
std::vector<Boid> boids_of(const sim::World& world);
/// Places the thing, and returns it as the world then has it.
sim::Thing placed(sim::World& world, const sim::Thing& thing);

/// Steps on one thread, calling `after_each` after each tick.
void step(sim::World& world, int ticks = 1, const std::function<void()>& after_each = {},
          const std::vector<sim::Cursor>& cursors = {});

/// The first boid, one tick later.
Boid first_after_a_tick(sim::World world);
/// The same boid's velocity, in a bare_world.
Vec3 next_velocity(const std::string& settings, const std::vector<Boid>& boids,
                   const std::string& toml = "");

/// From 0 to 1.
double share_of(const sim::World& world, const std::function<bool(const Boid&)>& counts);

std::vector<std::string> models();

/// Calls `body` once for each instruction set that this processor has.
void for_each_target(const std::function<void()>& body);

testing::Matcher<Vec3> is_near(Vec3 expected, float tolerance = 1e-4F);

/// The message of a failed result, and "" for one that succeeded.
template <class T>
std::string error_of(const Result<T>& result) {
  return result ? "" : result.error().message;
}

}  // namespace boids::test
