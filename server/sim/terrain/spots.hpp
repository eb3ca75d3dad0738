#pragma once

#include <memory>
#include <vector>

#include "server/sim/terrain/obstacles.hpp"

namespace boids::sim {

/// A zone as one species finds it.
struct ZoneSource {
  std::shared_ptr<const Region> region;
  std::shared_ptr<const Obstacles> obstacles;
  Space space;
  Vec2 overshoot;
  float body = 0;

  friend bool operator==(const ZoneSource&, const ZoneSource&) = default;
};

/// The Spots or the Ways of a zone, for one species.
template <class Value>
std::shared_ptr<const Value> derived(const World& world, const Thing& zone, std::size_t species) {
  const Settings& settings = world.settings();
  ZoneSource source{region_of(world, zone), obstacles_of(world, species), settings.space(),
                    settings.overshoot(), settings.boid_radius};
  // Species that have the same obstacles share one.
  std::size_t first = 0;
  while (first < species && obstacles_of(world, first) != source.obstacles) ++first;
  return world.memo->of<Value>(zone.name, first, std::move(source));
}

/// Places that are spread evenly over the part of a zone that is in the world and free.
class Spots {
 public:
  explicit Spots(const ZoneSource& source);

  bool empty() const { return spots_.empty(); }
  float area() const { return area_; }
  /// The width of a letter's strokes, or the radius of a disc.
  float thickness() const { return thickness_; }
  float spacing() const { return spacing_; }

  /// The spots are in order along the zone's longer side, and `share` is out of 2^32.
  Vec2 at(std::uint32_t share) const { return spots_[spots_.size() * share >> 32U]; }
  /// A boid's own. Multiples of the root of 2 spread any run of ids evenly, so every letter gets
  /// its share. The index samples a flock's density by the golden ratio, which here would bunch
  /// that sample up.
  Vec2 of(std::uint32_t id) const { return at(id * 0x6A09E667U); }

 private:
  std::vector<Vec2> spots_;
  float area_ = 0;
  float thickness_ = 0;
  float spacing_ = 0;
};

}  // namespace boids::sim
