#include "client/viewer/flock/map_sprites.hpp"

#include "common/core/wide_loops.hpp"

namespace boids::viewer {
namespace {

constexpr std::uint64_t ticks_to_a_pose = 6;
/// Snug sprites are twice as many, which pays in software. Only a graphics card draws more than
/// this.
constexpr std::size_t max_snug_boids = 32'768;

struct MapView {
  Rect picture;
  Vec2 origin;  ///< The point of the world that is at the picture's first corner.
  Vec2 x_axis;  ///< A unit along x, in pixels.
};

BOIDS_WIDE_LOOPS void head_on_map(const Batch& __restrict batch, const Vec2 spin,
                                  Vec2Column& __restrict headings) {
  for (std::size_t i = 0; i < batch_size; ++i)
    headings.set(i, rotated(heading_of(batch.velocity(i).xy()), spin));
}

/// The sprites have their colours already.
BOIDS_WIDE_LOOPS void place_on_map(const Batch& __restrict batch,
                                   const Vec2Column& __restrict headings, const MapView view,
                                   const MapStyle style, SpriteBatch& __restrict sprites,
                                   Column<std::uint32_t>& __restrict layers) {
  const auto beat = static_cast<std::uint32_t>(style.tick / ticks_to_a_pose);
  const float alpha = palette::white.faded(style.opacity).a;
  for (std::size_t i = 0; i < batch_size; ++i) {
    const Vec2 at = view.picture.min + rotated(batch.at(i).xy() - view.origin, view.x_axis);
    const float wanted = style.radius * batch.scale(i);
    const float radius = std::max(wanted, smallest_radius);
    const Vec2 ahead = headings[i] * radius;
    sprites.set(i, at, ahead, perpendicular(ahead));
    sprites.colour[i] =
        with_alpha(sprites.colour[i], static_cast<std::int32_t>(alpha * (wanted / radius)));
    sprites.cut[i] = cut_of(style.shapes.of(batch.species(i)), beat + batch.id[i]);
    const bool is_seen = std::min(wanted, reach_into(view.picture, at, radius)) > 0;
    layers[i] = is_seen ? 0 : no_layer;
  }
}

}  // namespace

void find_headings(const Batch& batch, Vec2 spin, Vec2Column& headings) {
  head_on_map(batch, spin, headings);
}

void add_map_sprites(Sprites& sprites, Batches& batches, const Camera& camera,
                     const BoidColours& colours, const MapStyle& style) {
  const MapView view{camera.picture(), camera.to_world(camera.picture().min).xy(),
                     camera.turn().spin * camera.scale()};
  const bool is_few = batches.count() * batch_size <= max_snug_boids;
  Vec2Column headings;
  SpriteBatch placed;
  Column<std::uint32_t> layers;
  std::array<Sprite, batch_size> unpacked;
  for (std::size_t number = 0; number < batches.count(); ++number) {
    const Batch& batch = batches.take(number);
    find_headings(batch, camera.turn().spin, headings);
    colours.of(batch, headings, placed.colour);
    place_on_map(batch, headings, view, style, placed, layers);
    placed.unpack(unpacked);
    for (std::size_t i = 0; i < batch_size; ++i) {
      if (layers[i] == no_layer) continue;
      if (!is_few || style.radius * batch.scale(i) < snug_radius) {
        sprites.add(unpacked[i]);
        continue;
      }
      for (const Part part : {Part::one_snug, Part::other_snug}) {
        Sprite snug = unpacked[i];
        snug.cut += cut_of(Figure{}, 0, part);
        sprites.add(snug);
      }
    }
  }
}

}  // namespace boids::viewer
