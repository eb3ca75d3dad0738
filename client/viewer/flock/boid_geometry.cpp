#include "client/viewer/flock/boid_geometry.hpp"

#include <utility>

namespace boids::viewer {
namespace {

float true_radius(const sdk::Replica& replica, const Preferences& preferences) {
  return replica.layout.boid_radius() * preferences.size;
}

FlockSprites::Air air_of(const Preferences& preferences) {
  const Background& background = preferences.background;
  if (preferences.has(Look::underwater)) return {palette::named("murk")};
  if (background.is_transparent) return {std::nullopt, true};
  if (preferences.has(Look::dusk)) return {palette::named("twilight"), true};
  if (!background.is_own()) return {palette::named("haze")};
  return {Colour::of(background.colour.value_or(0)), true};
}

/// What must be taken from white to leave this colour.
Colour complement_of(Colour colour) { return colour_of(Ink{255, 255, 255, 510} - ink_of(colour)); }

/// Returns about how many pixels they cover in a tick.
float add_streaks(Mesh& mesh, std::span<const sdk::Body> boids, const Camera& camera,
                  const BoidColours& colours, float size, float ticks, bool darkens) {
  const Rect picture = camera.picture();
  float pixels = 0;
  for (const sdk::Body& boid : boids) {
    const Vec2 at = camera.to_screen(boid.at);
    const float radius = std::max(size * camera.scale_at(boid.at), smallest_radius) * boid.scale();
    if (!picture.contains(at, radius)) continue;
    // In perspective a near boid crosses many pixels in a frame, and wide streaks would not join
    // up.
    const float width =
        std::clamp(0.4F * radius, 1.0F, camera.perspective() ? 1.8F : 2 + 0.1F * radius);
    const Vec2 step = camera.way_on_screen(boid.at, boid.velocity);
    const Vec2 heading = heading_of(step);
    const Vec2 aside = perpendicular(heading) * width;
    const Colour colour = !darkens                  ? colours.of(boid, heading)
                          : colours.is_shaded(boid) ? complement_of(colours.of(boid, heading))
                                                    : Colour{150, 140, 130};
    // Plain triangles, since the canvas is faint and a texture costs more than all the rest. One is
    // enough, until they are so wide that they would show as teeth.
    if (width < 1.5F) {
      const Vec2 head = at - heading * (radius / 2);
      mesh.add({{head + aside, colour},
                {head - aside, colour},
                {head - step * (1.5F * ticks) - heading * width, colour}});
    } else {
      const Vec2 tail = at - step * ticks - heading * (width / 2);
      mesh.add({{at + aside, colour},
                {at - aside, colour},
                {tail - aside, colour},
                {at + aside, colour},
                {tail - aside, colour},
                {tail + aside, colour}});
    }
    pixels += width * length(step);
  }
  return pixels;
}

}  // namespace

float drawn_radius(const sdk::Replica& replica, float pixels_to_a_unit,
                   const Preferences& preferences) {
  return std::max(true_radius(replica, preferences) * pixels_to_a_unit, smallest_radius);
}

Figure drawn_shape(const sdk::Replica& replica, std::size_t species,
                   const Preferences& preferences) {
  if (!preferences.shape.picture.empty()) return Figure::picture;
  if (preferences.shape.named != 0)
    return figure_of(static_cast<v1::Species::Shape>(preferences.shape.named));
  return std::cmp_less(species, replica.layout.species_size())
             ? figure_of(replica.layout.species(static_cast<int>(species)).shape())
             : Figure::arrow;
}

void BoidGeometry::build(const sdk::Scene& scene, const sdk::Replica& replica, const Camera& camera,
                         const Preferences& preferences, float ticks, std::size_t most) {
  sprites.clear();
  streaks.clear();
  strings.clear();
  const BoidColours colours(replica, scene, preferences);
  const float in_units = true_radius(replica, preferences);
  const float size = in_units * camera.scale() / smallest_radius;
  const Rect covered = camera.picture().within(bounds_after(camera.frame(), camera.turn()));
  // Hysteresis, so that a flock near the limit does not switch back and forth between looks.
  const bool crowded = scene.boids.size() > max_small_boids - (is_misty ? max_small_boids / 4 : 0);
  is_misty =
      !camera.perspective() && preferences.boids && crowded && size < 0.7F && !covered.empty();

  const auto share = [&](std::size_t boids) {
    return Sampling(static_cast<double>(boids) /
                    static_cast<double>(std::max<std::size_t>(scene.boids.size(), 1)));
  };
  const bool has_streaks = !is_misty && preferences.trails > 0 && ticks > 0;
  Batches batches(scene.boids, share(is_misty ? SIZE_MAX : most),
                  share(has_streaks || preferences.strings > 0 ? max_streaks : 0), sample);
  SpeciesShapes shapes;
  for (std::size_t i = 0; i < max_species; ++i) shapes.set(i, drawn_shape(replica, i, preferences));
  const BoidColours tints = preferences.shape.has_colours ? colours.all_white() : colours;
  if (is_misty) {
    mist.build(batches, camera, covered, colours);
  } else if (!preferences.boids) {
    for (std::size_t number = 0; number < batches.count(); ++number) batches.take(number);
  } else if (camera.perspective()) {
    in_perspective.add(sprites, batches, camera, tints,
                       {shapes, in_units, beat_of(scene), air_of(preferences)}, ticks);
  } else {
    add_map_sprites(sprites, batches, camera, tints,
                    {shapes, drawn_radius(replica, camera.scale(), preferences),
                     std::clamp(size, 0.6F, 1.0F), scene.tick});
  }
  static_assert(Strings::max_knots <= max_streaks);
  if (preferences.strings > 0)
    strings.build(sample, scene.boids.size(), camera, preferences.strings, colours);
  if (!has_streaks) return;
  const float pixels =
      add_streaks(streaks, sample, camera, colours, in_units, ticks, preferences.is_light());
  // Trails that cover the picture would hide where the crowds are. Whoever asks for long ones gets
  // them.
  const float crowding = 20 * pixels / std::max(covered.size().x * covered.size().y, 1.0F);
  trail_strength = preferences.trails > Preferences().trails ? 1 : 1 / (1 + crowding * crowding);
}

}  // namespace boids::viewer
