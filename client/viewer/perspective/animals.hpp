#pragma once

#include "client/viewer/perspective/posed_sprite.hpp"

namespace boids::viewer {

/// A bird, a fish or a shark from close by: a round body, with flat wings or fins that are hinged
/// to it.
void add_animal(const PosedSprite& body, Sprites& sprites, std::uint32_t layer);

}  // namespace boids::viewer
