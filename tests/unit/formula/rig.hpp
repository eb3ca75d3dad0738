#pragma once

#include "tests/support/worlds.hpp"

namespace boids::test {

inline sim::World with_formula(sim::World world, const std::string& key, const std::string& text) {
  EXPECT_EQ(error_of(sim::set(world, std::vector<sim::Assignment>{{key, text}})), "");
  return world;
}

/// A bare_world with one formula.
inline sim::World formula_world(const std::string& key, const std::string& text,
                                const std::string& settings, const std::vector<Boid>& boids = {},
                                const std::string& toml = "") {
  return with_formula(bare_world(settings, boids, toml), key, text);
}

}  // namespace boids::test
