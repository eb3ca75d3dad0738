#include "client/viewer/perspective/flock_sprites.hpp"

#include <utility>

#include "client/viewer/perspective/posed_sprite.hpp"
#include "common/core/wide_loops.hpp"

namespace boids::viewer {
namespace {

/// In pixels. A boid that would be smaller is drawn fainter instead.
constexpr float least_radius = 1.2F;
/// Each boid starts its wing beat at one of this many times.
constexpr std::uint32_t beat_offsets = 16;
/// In a larger flock, a sample of the batches says how many boids each layer will have.
constexpr std::size_t max_counted_batches = 256;

/// Where a batch's boids appear.
struct Sighting {
  Vec2Column slope;  ///< The place in the view, over the distance ahead.
  Column<float> distance;
  Column<float> usual;   ///< The radius in pixels, at the usual size.
  Column<float> pixels;  ///< The same at its own size. A far dot grows too.
  Column<std::uint32_t> layer;
  Column<std::uint32_t> sprites;  ///< How many it takes.
};

struct PoseColumns {
  Vec2Column ahead, aside, back, heading;

  Pose operator[](std::size_t i) const { return {ahead[i], aside[i], back[i], heading[i]}; }
};

/// All that is the same for each boid of a frame. The loops take a copy, so that the compiler knows
/// that they do not change it.
struct Setting {
  Projection projection;
  Rect picture;
  SpeciesShapes shapes;
  float radius;
  float beat;
  float per_haze;
  Colour shadow;
  float has_shadow;  ///< This and the next are 0 or 1.
  float thins;
};

std::uint32_t beat_offset_of(std::uint32_t id) { return id * 7 % beat_offsets; }

/// `haze` is 1 at the distance where it takes away over a third. `shade` is the share of the flock
/// that is in front, which sets its near side apart from its far side at any size.
float strength_of(float radius, float haze, float shade, float exposure) {
  const float clear = std::min(std::max(1.2F / (1 + haze * haze), 0.4F), 1.0F);
  const float size = std::min(std::max(radius * (1 / least_radius), 0.45F), 1.0F);
  // A near boid shows its edge by its shape, and needs less help.
  const float edge_on = std::min(0.52F + 0.02F * radius, 1.0F);
  return clear * (1 - 0.4F * shade) * size * size * (edge_on + (1 - edge_on) * exposure);
}

BOIDS_WIDE_LOOPS void sight(const Batch& __restrict batch, const Setting setting,
                            Sighting& __restrict seen) {
  const Projection& projection = setting.projection;
  for (std::size_t i = 0; i < batch_size; ++i) {
    const Vec3 in_view = projection.to_view(batch.at(i));
    const float nearness = 1 / std::max(in_view.z, projection.near);
    const Vec2 slope = in_view.xy() * nearness;
    const float usual = setting.radius * projection.focal * nearness;
    const float scale = batch.scale(i);
    const float pixels = scale == 1 ? usual : std::max(usual, least_radius) * scale;
    const float inside =
        reach_into(setting.picture, projection.centre + slope * projection.focal, pixels + 1);
    // NOLINTNEXTLINE(modernize-min-max-use-initializer-list): that is a loop within the loop.
    const bool is_seen = std::min(std::min(inside, scale), in_view.z - projection.near) > 0;
    const std::uint32_t layer = layer_at(in_view.z, projection);
    seen.slope.set(i, slope);
    seen.distance[i] = in_view.z;
    seen.usual[i] = usual;
    seen.pixels[i] = pixels;
    seen.layer[i] = is_seen ? layer : no_layer;
    seen.sprites[i] = pixels < PosedSprite::detailed_radius ? 1 : PosedSprite::detailed_parts;
  }
}

BOIDS_WIDE_LOOPS void find_poses(const Batch& __restrict batch, const Sighting& __restrict seen,
                                 const Column<float>& __restrict leans, const Setting setting,
                                 PoseColumns& __restrict poses) {
  for (std::size_t i = 0; i < batch_size; ++i) {
    const float upright = setting.shapes.of(batch.species(i)) == Figure::fish ? 1 : 0;
    const Pose pose =
        Pose::of({seen.slope[i], batch.velocity(i), leans[i], upright}, setting.projection);
    poses.ahead.set(i, pose.ahead);
    poses.aside.set(i, pose.aside);
    poses.back.set(i, pose.back);
    poses.heading.set(i, pose.heading);
  }
}

/// Makes each a single sprite, and weakens the colour that it has.
BOIDS_WIDE_LOOPS void place_in_view(const Batch& __restrict batch, const Sighting& __restrict seen,
                                    const PoseColumns& __restrict poses,
                                    const Column<float>& __restrict in_front, const Setting setting,
                                    SpriteBatch& __restrict sprites) {
  for (std::size_t i = 0; i < batch_size; ++i) {
    const Figure figure = setting.shapes.of(batch.species(i));
    const Pose pose = poses[i];
    const float radius = std::max(seen.pixels[i], least_radius);
    const auto [ahead, aside] = pose.small_axes(figure, radius);
    sprites.set(i, setting.projection.centre + seen.slope[i] * setting.projection.focal, ahead,
                aside);
    const auto offset = static_cast<float>(static_cast<std::int32_t>(beat_offset_of(batch.id[i])));
    sprites.cut[i] = cut_of(
        figure, static_cast<std::uint32_t>(static_cast<std::int32_t>(setting.beat + offset / 4)));

    const float scale = batch.scale(i);
    const float exposure = pose.exposure();
    const float strength =
        strength_of(seen.usual[i] * scale, seen.distance[i] * setting.per_haze,
                    std::max(in_front[i], 0.0F), figure == Figure::circle ? 1 : exposure);
    // From close by a body is solid, or its parts would show through each other.
    const float smallness =
        (PosedSprite::animal_radius - seen.pixels[i]) * (1 / PosedSprite::detailed_radius);
    const float cover =
        1 - setting.thins * std::min(std::max(smallness, 0.0F), 1.0F) * (1 - strength);
    const float paleness = (1 - strength / std::max(cover, 1e-6F)) * (1 - 0.45F * setting.thins);
    const float tint = 1 - setting.has_shadow * paleness;
    const std::uint32_t own = sprites.colour[i];
    const auto channel = [&](unsigned shift, float shadow) {
      const auto level = static_cast<float>(static_cast<std::int32_t>(own >> shift & 0xffU));
      return static_cast<std::uint32_t>(static_cast<std::int32_t>(shadow + (level - shadow) * tint))
             << shift;
    };
    const float shrunk = std::min(seen.pixels[i] * (1 / least_radius), 1.0F);
    const float opacity = cover * (scale < 1 ? shrunk : 1);
    sprites.colour[i] = with_alpha(
        channel(0, setting.shadow.r) | channel(8, setting.shadow.g) | channel(16, setting.shadow.b),
        static_cast<std::int32_t>(255 * opacity));
  }
}

/// Tells each boid what share of the flock's sprites will be drawn after its own.
class Ranking {
 public:
  Ranking(Batches& batches, const Setting& setting) {
    const std::size_t stride = batches.count() / max_counted_batches + 1;
    Sighting seen;
    for (std::size_t number = 0; number < batches.count(); number += stride) {
      sight(batches.peek(number), setting, seen);
      for (std::size_t i = 0; i < batch_size; ++i)
        next_[seen.layer[i]] += seen.sprites[i] * static_cast<std::uint32_t>(stride);
    }
    std::uint32_t total = 0;
    for (std::uint32_t& next : std::span(next_).first(no_layer))
      total += std::exchange(next, total);
    per_sprite_ = 1 / (static_cast<float>(total) + 1.0F / 3);
  }

  void rank(const Sighting& seen, Column<float>& in_front) {
    Column<std::int32_t> places;
    for (std::size_t i = 0; i < batch_size; ++i) {
      places[i] = static_cast<std::int32_t>(next_[seen.layer[i]]);
      next_[seen.layer[i]] += seen.sprites[i];
    }
    for (std::size_t i = 0; i < batch_size; ++i)
      in_front[i] = 1 - static_cast<float>(places[i]) * per_sprite_;
  }

 private:
  std::array<std::uint32_t, no_layer + 1> next_{};  ///< Each layer's next place in the order.
  float per_sprite_;
};

}  // namespace

void FlockSprites::add(Sprites& sprites, Batches& batches, const Camera& camera,
                       const BoidColours& colours, const Style& style, float ticks) {
  const Projection& projection = *camera.perspective();
  // Haze goes by the distance of what the camera looks at, so that it shows at any scale.
  const float per_haze = 0.42F / std::max(projection.focal / camera.scale(), 60 * style.radius);
  const Setting setting{projection,
                        camera.picture(),
                        style.shapes,
                        style.radius,
                        style.beat,
                        per_haze,
                        style.air.shadow.value_or(Colour()),
                        style.air.shadow ? 1.0F : 0.0F,
                        style.air.thins_them ? 1.0F : 0.0F};
  std::array<WingBeat, beat_offsets> beats;
  for (std::uint32_t i = 0; i < beat_offsets; ++i)
    beats[i] = WingBeat::at(style.beat + static_cast<float>(i) / 4);
  Ranking ranking(batches, setting);
  banking_.begin_frame(ticks);
  Sighting seen;
  Column<float> leans;
  Column<float> in_front;
  PoseColumns poses;
  SpriteBatch placed;
  std::array<Sprite, batch_size> unpacked;
  for (std::size_t number = 0; number < batches.count(); ++number) {
    const Batch& batch = batches.take(number);
    banking_.update(batch, leans);
    sight(batch, setting, seen);
    ranking.rank(seen, in_front);
    find_poses(batch, seen, leans, setting, poses);
    colours.of(batch, poses.heading, placed.colour);
    place_in_view(batch, seen, poses, in_front, setting, placed);
    placed.unpack(unpacked);
    for (std::size_t i = 0; i < batch_size; ++i) {
      if (seen.layer[i] == no_layer) continue;
      if (seen.sprites[i] == 1) {
        sprites.add(unpacked[i], seen.layer[i]);
        continue;
      }
      PosedSprite{poses[i],       style.shapes.of(batch.species(i)),  unpacked[i].at,
                  seen.pixels[i], beats[beat_offset_of(batch.id[i])], unpacked[i].colour}
          .add(sprites, seen.layer[i]);
    }
  }
}

}  // namespace boids::viewer
