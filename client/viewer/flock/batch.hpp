#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "client/sdk/scene.hpp"
#include "client/viewer/draw/sprites.hpp"
#include "common/core/hash.hpp"

// A frame goes through its boids once, a batch at a time. A batch is laid out in columns, so that
// the compiler vectorises each loop over it, and is small enough to stay in the nearest cache.

namespace boids::viewer {

inline constexpr std::size_t batch_size = 64;

template <class Value>
struct alignas(64) Column : std::array<Value, batch_size> {};

struct Vec2Column {
  Column<float> x;
  Column<float> y;

  Vec2 operator[](std::size_t i) const { return {x[i], y[i]}; }
  void set(std::size_t i, Vec2 value) {
    x[i] = value.x;
    y[i] = value.y;
  }
};

/// A column for each word of an sdk::Body. The last batch is filled up with hidden boids.
struct Batch {
  Column<std::uint32_t> id;
  Column<float> x, y, z;
  Column<float> vx, vy, vz;
  Column<std::uint32_t> looks;

  Vec3 at(std::size_t i) const { return {x[i], y[i], z[i]}; }
  Vec3 velocity(std::size_t i) const { return {vx[i], vy[i], vz[i]}; }
  std::uint32_t species(std::size_t i) const { return looks[i] & 0xffU; }
  std::uint32_t shade(std::size_t i) const { return looks[i] >> 8U & 0xffU; }
  /// It is 0 for a hidden one.
  float scale(std::size_t i) const {
    return static_cast<float>(static_cast<std::int32_t>(looks[i] >> 16U)) *
           (1.0F / sdk::Body::size_steps);
  }
};

/// A column for each word of a Sprite.
struct SpriteBatch {
  Vec2Column at, ahead, aside;
  Column<std::uint32_t> colour;
  Column<std::uint32_t> cut;

  void set(std::size_t i, Vec2 place, Vec2 forward, Vec2 sideways) {
    at.set(i, place);
    ahead.set(i, forward);
    aside.set(i, sideways);
  }
  void unpack(std::array<Sprite, batch_size>& sprites) const;
};

/// A colour as one word, which is how a vector loop can handle it.
inline std::uint32_t word_of(Colour colour) { return std::bit_cast<std::uint32_t>(colour); }
inline std::uint32_t with_alpha(std::uint32_t colour, std::int32_t alpha) {
  return (colour & 0xffffffU) | static_cast<std::uint32_t>(alpha) << 24U;
}

/// Picks a share of the boids by a hash of the id, so that the same ones stay. The hash
/// differs from the server's, so that the two samples are independent.
class Sampling {
 public:
  explicit Sampling(double share)
      : highest_(static_cast<std::uint32_t>(std::min(share, 1.0) * UINT32_MAX)) {}
  bool takes(std::uint32_t id) const { return mix32(~id) <= highest_; }
  bool takes_all() const { return highest_ == UINT32_MAX; }

 private:
  std::uint32_t highest_;
};

/// Hands out a frame's boids, and on the way copies a sample of them.
class Batches {
 public:
  /// Those that `shown` does not take are hidden. `sample` is emptied.
  Batches(const sdk::Flock& boids, Sampling shown, Sampling sampled,
          std::vector<sdk::Body>& sample);

  std::size_t count() const { return (boids_.size() + batch_size - 1) / batch_size; }
  /// Takes no sample. Valid until the next call, of either.
  const Batch& peek(std::size_t number);
  /// Call once for each batch, in order.
  const Batch& take(std::size_t number);

 private:
  const sdk::Flock& boids_;
  Sampling shown_;
  Sampling sampled_;
  std::vector<sdk::Body>& sample_;
  std::array<sdk::Body, batch_size> room_;
  const sdk::Body* bodies_ = nullptr;  ///< Those of batch_.
  Batch batch_;
};

}  // namespace boids::viewer
