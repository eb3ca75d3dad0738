#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "common/core/space.hpp"

namespace boids::sdk {

struct Body {
  /// Sizes are finer here than in a snapshot, so that one grows smoothly between two.
  static constexpr std::uint16_t size_steps = 256;

  std::uint32_t id = 0;
  Vec3 at;
  Vec3 velocity;
  std::uint8_t species = 0;
  std::uint8_t shade = 0;  ///< Below max_shades.
  std::uint16_t size = size_steps;

  /// How many times the usual size it is drawn.
  float scale() const { return static_cast<float>(size) * (1.0F / size_steps); }
  bool is_hidden() const { return size == 0; }
};

/// Whatever is in `to`, part of the way from where it was in `from`. Both ascend by id. Returns how
/// many of `from` it has passed.
std::size_t blend_bodies(std::span<const Body> from, std::span<const Body> to, const Space& space,
                         float part, Body* result);

/// A scene's boids, by ascending id. Between two snapshots each is worked out when it is asked for,
/// since writing them all to memory would take longer than drawing them. So even reading belongs to
/// one thread.
class Flock {
 public:
  Flock() = default;
  explicit Flock(std::vector<Body> bodies) : bodies_(std::move(bodies)) {}
  Flock(const Flock& other) : bodies_(other.all()) {}
  Flock(Flock&&) = default;
  Flock& operator=(const Flock& other) { return *this = Flock(other); }
  Flock& operator=(Flock&&) = default;

  /// It refers to those two from now on, so they must stay as they are while it is read.
  void blend(const Flock& from, const Flock& to, const Space& space, float part);

  std::size_t size() const { return bodies_.size(); }
  bool empty() const { return bodies_.empty(); }
  const Body& operator[](std::size_t i) const;
  /// Null if it is not there.
  const Body* find(std::uint32_t id) const;
  /// As many as there is room for, from `first` on. It is quickest for one stretch after another.
  std::span<const Body> read(std::size_t first, std::span<Body> room) const;
  /// As the later snapshot has them, which costs nothing.
  std::span<const Body> latest() const { return to_.empty() ? bodies_ : to_; }

  // These work out every boid.
  const std::vector<Body>& all() const;
  auto begin() const { return all().begin(); }
  auto end() const { return all().end(); }
  std::vector<Body>& edit() {
    all();
    return bodies_;
  }

 private:
  mutable std::vector<Body> bodies_;
  std::span<const Body> from_;
  mutable std::span<const Body> to_;  ///< Empty once all are in bodies_.
  Space space_;
  float part_ = 0;
  /// Where the last read() ended, in each of the two.
  mutable std::size_t next_from_ = 0;
  mutable std::size_t next_to_ = 0;
};

}  // namespace boids::sdk
