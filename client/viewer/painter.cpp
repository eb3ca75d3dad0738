#include "client/viewer/painter.hpp"

#include <algorithm>
#include <array>

namespace boids::viewer {
namespace {

const sf::Color outside_colour(7, 9, 18);
const sf::Color sky_colour(13, 17, 34);
const sf::Color predator_colour(255, 64, 72);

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
  const v1::Layout& layout = replica.layout;
  target.clear(outside_colour);
  sf::RectangleShape sky(to_sfml(Vec2{layout.width(), layout.height()} * camera.scale()));
  sky.setPosition(to_sfml(camera.to_screen({})));
  sky.setFillColor(sky_colour);
  target.draw(sky);

  std::array<sf::Color, max_species> colours;
  for (int i = 0; i < std::min<int>(layout.species_size(), max_species); ++i) {
    colours[static_cast<std::size_t>(i)] = sf::Color(layout.species(i).colour() << 8U | 255U);
  }
  const float true_radius = layout.boid_radius() * camera.scale();
  const float radius = std::max(true_radius, smallest_radius);
  const auto opacity = static_cast<sf::Uint8>(255 * std::max(true_radius / radius, 0.45F));
  const Space window{static_cast<float>(target.getSize().x),
                     static_cast<float>(target.getSize().y)};
  for (const sdk::Body& boid : scene.boids) {
    const Vec2 at = camera.to_screen(boid.at);
    if (!window.contains(at, 2 * radius)) continue;
    const Vec2 heading = heading_of(boid);
    sf::Color colour = colour_by_heading ? heading_colour(heading) : colours[boid.species];
    colour.a = opacity;
    sprites_.add(at, heading, radius, colour);
  }
  for (const sdk::Body& predator : scene.predators) {
    sprites_.add(camera.to_screen(predator.at), heading_of(predator),
                 std::max(3.2F * true_radius, 6.0F), predator_colour);
  }
  sprites_.draw(target);
}

}  // namespace boids::viewer
