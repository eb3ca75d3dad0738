#include "client/viewer/painter.hpp"

#include <algorithm>
#include <array>

#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

const sf::Color outside_colour(7, 9, 18);
const sf::Color sky_colour(13, 17, 34);
const sf::Color predator_colour(255, 64, 72);
const sf::Color leader_colour(255, 40, 40);
const sf::Color hunted_colour(70, 255, 110);
const sf::Color obstacle_colour(84, 96, 132);
const sf::Color attracting_colour(255, 214, 120);
const sf::Color repelling_colour(170, 130, 255);

/// Below this many pixels a boid is drawn fainter, not smaller, so that a far flock does not
/// flicker.
constexpr float smallest_radius = 1.5F;

/// A ring of pale hues that leaves pure red to the predators.
sf::Color heading_colour(Vec2 heading) {
  const auto channel = [heading](float middle, Vec2 swing) {
    return static_cast<sf::Uint8>(middle + dot(heading, swing));
  };
  return {channel(170, {82, 20}), channel(195, {-38, 42}), channel(205, {-18, -46})};
}

Vec2 heading_of(const sdk::Body& body) {
  const Vec2 heading = unit(body.velocity);
  return heading == Vec2{} ? Vec2{1, 0} : heading;
}

}  // namespace

void Painter::paint(sf::RenderTarget& target, const Camera& camera, const sdk::Replica& replica,
                    const sdk::Scene& scene, bool colour_by_heading) {
  const Space window{static_cast<float>(target.getSize().x),
                     static_cast<float>(target.getSize().y)};
  target.clear(sky_colour);
  paint_things(camera, replica);
  paint_surround(camera, replica.space(), window);
  if (replica.layout.solid_edges()) {
    const Vec2 min = camera.to_screen({}) - Vec2{1, 1};
    const Vec2 max =
        camera.to_screen({replica.layout.width(), replica.layout.height()}) + Vec2{1, 1};
    const std::array<Vec2, 5> corners{{min, {max.x, min.y}, max, {min.x, max.y}, min}};
    for (std::size_t i = 0; i < 4; ++i)
      shapes_.capsule(corners[i], corners[i + 1], 1, obstacle_colour);
  }
  shapes_.draw(target);

  paint_boids(camera, replica.layout, scene, window, colour_by_heading);
  paint_movers(camera, replica.layout, scene);
  sprites_.draw(target);
  shapes_.draw(target);
}

void Painter::paint_things(const Camera& camera, const sdk::Replica& replica) {
  const Space space = replica.space();
  if (replica.layout.home_radius() > 0) {
    shapes_.ring(camera.to_screen(space.centre()), replica.layout.home_radius() * camera.scale(),
                 faded(obstacle_colour, 170));
  }
  // Each glow is fainter among many, so that hundreds of lightbulbs do not wash out the sky.
  const auto bulbs = std::ranges::count(replica.things, v1::Thing::KIND_LIGHTBULB,
                                        [](const auto& each) { return each.second.kind(); });
  const auto glow = static_cast<sf::Uint8>(std::clamp<std::ptrdiff_t>(600 / (bulbs + 1), 6, 60));
  const std::vector<Vec2> copies = space.copies();
  for (const auto& [id, thing] : replica.things) {
    const Vec2 at = wire::from_wire(thing.at());
    const Vec2 to = thing.has_to() ? wire::from_wire(thing.to()) : at;
    const float radius = thing.radius() * camera.scale();
    for (const Vec2 shift : copies) {
      if (!space.contains((at + to) * 0.5F + shift, length(to - at) / 2 + thing.radius())) continue;
      const Vec2 pixel = camera.to_screen(at + shift);
      if (thing.kind() == v1::Thing::KIND_LIGHTBULB) {
        const sf::Color colour = thing.strength() < 0 ? repelling_colour : attracting_colour;
        shapes_.glow(pixel, radius, faded(colour, glow));
        shapes_.capsule(pixel, pixel, 4, colour);
      } else {
        shapes_.capsule(pixel, camera.to_screen(to + shift), std::max(radius, 1.0F),
                        obstacle_colour);
      }
    }
  }
}

/// Covers all but the world, and with it the parts of things that stick out.
void Painter::paint_surround(const Camera& camera, const Space& world, const Space& window) {
  const Vec2 min = camera.to_screen({});
  const Vec2 max = camera.to_screen({world.width, world.height});
  const Vec2 end{window.width, window.height};
  shapes_.rectangle({}, {end.x, min.y}, outside_colour);
  shapes_.rectangle({0, max.y}, end, outside_colour);
  shapes_.rectangle({0, min.y}, {min.x, max.y}, outside_colour);
  shapes_.rectangle({max.x, min.y}, {end.x, max.y}, outside_colour);
}

void Painter::paint_boids(const Camera& camera, const v1::Layout& layout, const sdk::Scene& scene,
                          const Space& window, bool colour_by_heading) {
  std::array<sf::Color, max_species> colours;
  for (int i = 0; i < std::min<int>(layout.species_size(), max_species); ++i) {
    colours[static_cast<std::size_t>(i)] = sf::Color(layout.species(i).colour() << 8U);
  }
  const float true_radius = layout.boid_radius() * camera.scale();
  const float radius = std::max(true_radius, smallest_radius);
  const auto opacity = static_cast<sf::Uint8>(255 * std::max(true_radius / radius, 0.45F));
  for (const sdk::Body& boid : scene.boids) {
    const Vec2 at = camera.to_screen(boid.at);
    if (!window.contains(at, 2 * radius)) continue;
    const Vec2 heading = heading_of(boid);
    sprites_.add(
        at, heading, radius,
        faded(colour_by_heading ? heading_colour(heading) : colours[boid.species], opacity));
  }
}

void Painter::paint_movers(const Camera& camera, const v1::Layout& layout,
                           const sdk::Scene& scene) {
  const float boid_radius = std::max(layout.boid_radius() * camera.scale(), 2.0F);
  const auto add = [&](const sdk::Body& body, float size, sf::Color colour) {
    sprites_.add(camera.to_screen(body.at), heading_of(body), size * boid_radius, colour);
  };
  for (const sdk::Body& leader : scene.leaders) {
    add(leader, 2, leader_colour);
    shapes_.ring(camera.to_screen(leader.at), 4.5F * boid_radius, leader_colour);
  }
  for (const sdk::Predator& predator : scene.predators) {
    const auto hunted =
        std::ranges::lower_bound(scene.boids, predator.target.value_or(0), {}, &sdk::Body::id);
    if (hunted != scene.boids.end() && hunted->id == predator.target) {
      add(*hunted, 1.6F, hunted_colour);
      shapes_.ring(camera.to_screen(hunted->at), 3.5F * boid_radius + 3, hunted_colour);
    }
    add(predator, 3, predator_colour);
    if (!predator.hunger) continue;
    const Vec2 corner = camera.to_screen(predator.at) - Vec2{16, 6 * boid_radius + 4};
    shapes_.rectangle(corner, corner + Vec2{32, 4}, obstacle_colour);
    shapes_.rectangle(corner, corner + Vec2{0.32F * *predator.hunger, 4}, attracting_colour);
  }
  for (const sdk::Cursor& cursor : scene.cursors) {
    if (cursor.mode == v1::Cursor::MODE_OFF) continue;
    const sf::Color colour =
        cursor.mode == v1::Cursor::MODE_SCARE ? predator_colour : attracting_colour;
    shapes_.glow(camera.to_screen(cursor.at), 36, faded(colour, 150));
  }
}

}  // namespace boids::viewer
