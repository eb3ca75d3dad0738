#pragma once

#include <cstdint>
#include <optional>

#include "boids/v1/world.pb.h"
#include "common/core/clock.hpp"

namespace boids::viewer {

/// A stand-in for something that this user is asking for, drawn until the real thing shows.
struct EditPreview {
  enum class Kind : std::uint8_t { spawn, erase, place, removal };

  Kind kind{};
  /// Where, and how large. If it has an id, the thing with that id is not drawn meanwhile.
  v1::Thing thing{};
  Time made{};
  std::uint64_t number = 0;

  /// Set when the server has agreed: any scene from this event on shows the real thing.
  struct Answer {
    std::uint64_t sequence;
    Time time;
  };
  std::optional<Answer> answer{};
};

}  // namespace boids::viewer
