#include "client/viewer/perspective/scenery.hpp"

#include <numbers>

#include "client/viewer/perspective/solids.hpp"
#include "client/viewer/shared_data.hpp"
#include "common/core/hash.hpp"

namespace boids::viewer {
namespace {

/// Colours by the sine of the elevation, which ascends.
using Panorama = std::vector<std::pair<float, Colour>>;

Colour gradient_at(const Panorama& stops, float elevation) {
  const auto above = std::ranges::upper_bound(stops.begin() + 1, stops.end() - 1, elevation, {},
                                              &Panorama::value_type::first);
  const auto& [low, colour] = above[-1];
  return mixed(colour, above->second,
               std::clamp((elevation - low) / (above->first - low), 0.0F, 1.0F));
}

/// Smooth noise from 0 to 1, with this many bumps round the horizon. Each `row` has its own.
float noise_at(float azimuth, std::uint32_t bumps, std::uint32_t row) {
  const float along = (azimuth / (2 * std::numbers::pi_v<float>)+1) * static_cast<float>(bumps);
  const auto first = static_cast<std::uint32_t>(along);
  const auto height = [&](std::uint32_t bump) {
    return static_cast<float>(mix32(bump % bumps + 7919 * row + bumps) >> 8U) * 0x1p-24F;
  };
  const float part = along - static_cast<float>(first);
  return std::lerp(height(first), height(first + 1), part * part * (3 - 2 * part));
}

/// The same over a plane, with a bump to a unit.
float noise_at(Vec2 place) {
  const float row = std::floor(place.y);
  const float part = place.y - row;
  const auto along = [&](float each) {
    constexpr std::uint32_t bumps = 64;
    const float turns = place.x / bumps;
    return noise_at(2 * std::numbers::pi_v<float> * (turns - std::floor(turns)), bumps,
                    static_cast<std::uint32_t>(static_cast<std::int32_t>(each)));
  };
  return std::lerp(along(row), along(row + 1), part * part * (3 - 2 * part));
}

float azimuth_of(Vec3 way) { return std::atan2(way.x, -way.y); }

/// Below the horizon is still water, so that dark birds show from above too.
Colour dusk_toward(Vec3 way) {
  static const Panorama stops = shared_data().at("panoramas").at("dusk");
  static const Colour sun = palette::named("sun");
  const float elevation = std::abs(way.z);
  const float azimuth = azimuth_of(way);
  const float from_sun = (azimuth + 0.3F) * (azimuth + 0.3F) * 5 + elevation * elevation * 45;
  Colour colour = mixed(gradient_at(stops, elevation), sun, 0.8F * std::exp(-from_sun));
  // Long, thin clouds, low in the sky.
  const float level = elevation * 26;
  const auto row = static_cast<std::uint32_t>(level);
  const float cloud = std::lerp(noise_at(azimuth, 15, row), noise_at(azimuth, 15, row + 1),
                                level - static_cast<float>(row));
  colour = mixed(colour, {188, 146, 158},
                 std::max(cloud - 0.5F, 0.0F) * std::max(0.9F - 2 * elevation, 0.0F));
  // Overhead is a sheet of cloud, which the sun lights from below.
  const Vec2 above = way.xy() * (1 / std::max(elevation, 0.3F));
  const Vec2 streaks{2.2F * above.x + 1.5F * above.y, 6 * above.y - 2 * above.x};
  const float sheet =
      0.62F * noise_at(streaks) + 0.38F * noise_at(streaks * 2.3F + Vec2{7, 3}) - 0.5F * above.y;
  const Colour lit =
      mixed({226, 176, 186}, {255, 214, 170}, std::clamp(1.6F * sheet - 0.8F, 0.0F, 1.0F));
  colour = mixed(colour, lit,
                 std::clamp(1.7F * sheet - 0.45F, 0.0F, 0.92F) *
                     std::clamp(2.5F * elevation - 1.1F, 0.0F, 1.0F));
  if (way.z >= 0) return colour;
  return mixed(mixed(colour, {52, 50, 84}, 0.3F * (1 - elevation)), {222, 214, 222},
               0.25F * elevation);
}

Colour water_toward(Vec3 way) {
  static const Panorama stops = shared_data().at("panoramas").at("underwater");
  // Shafts of light from the surface.
  const float shafts =
      noise_at(azimuth_of(way), 70, 0) * std::clamp(way.z + 0.25F, 0.0F, 0.5F) * (1 - way.z);
  return mixed(gradient_at(stops, way.z), {150, 226, 226}, 0.4F * shafts);
}

/// Fills an area with the colour of the direction that each part of it looks in. `side` is 1 or -1
/// for an area that is above or below the horizon.
void add_panorama(Shapes& shapes, const Projection& projection, const Rect& area, float side,
                  Colour (*colour_toward)(Vec3)) {
  if (area.empty()) return;
  constexpr int columns = 40;
  const int rows = static_cast<int>(std::fmin(area.size().y * 80 / projection.focal, 100.0F)) + 1;
  std::array<Vertex, columns + 1> above;
  for (int row = 0; row <= rows; ++row) {
    std::array<Vertex, columns + 1> line;
    for (std::size_t column = 0; column < line.size(); ++column) {
      const Vec2 at =
          area.min + Vec2{area.size().x * static_cast<float>(column) / columns,
                          area.size().y * static_cast<float>(row) / static_cast<float>(rows)};
      Vec3 way = unit(projection.ray(at));
      way.z = side * std::clamp(side * way.z, 1e-6F, 1.0F);
      line[column] = {at, colour_toward(way)};
      if (row > 0 && column > 0)
        shapes.quad(above[column - 1], above[column], line[column], line[column - 1]);
    }
    above = line;
  }
}

}  // namespace

void add_scenery(Shapes& shapes, const Camera& camera, const Preferences& preferences,
                 const Rect& sky, const Rect& ground) {
  const auto colours = preferences.has(Look::dusk) ? dusk_toward : water_toward;
  add_panorama(shapes, *camera.perspective(), sky, 1, colours);
  add_panorama(shapes, *camera.perspective(), ground, -1, colours);
}

void add_treeline(Shapes& shapes, const Projection& projection, const Rect& picture) {
  static const Colour dark = palette::named("shore");
  const float horizon = projection.horizon();
  if (std::abs(horizon - picture.middle().y) > picture.size().y) return;
  std::array<Vertex, 4> last;
  for (int step = 0; static_cast<float>(2 * step) <= picture.size().x + 2; ++step) {
    const float x = picture.min.x + static_cast<float>(2 * step);
    const float azimuth = azimuth_of(projection.ray({x, horizon}));
    const float woods = std::clamp(2.2F * noise_at(azimuth, 37, 0) - 0.5F, 0.1F, 1.0F);
    const float height =
        projection.focal * (0.003F + woods * (0.004F + 0.008F * noise_at(azimuth, 310, 0) +
                                              0.003F * noise_at(azimuth, 1300, 0)));
    const float shore = horizon + 0.004F * projection.focal;
    const std::array<Vertex, 4> next{{{{x, horizon - height - 1.5F}, dark.faded(0)},
                                      {{x, horizon - height}, dark},
                                      {{x, shore}, dark},
                                      {{x, shore + 1.4F * height}, dark.faded(0)}}};
    for (std::size_t i = 1; i < next.size() && step > 0; ++i)
      shapes.quad(last[i - 1], next[i - 1], next[i], last[i]);
    last = next;
  }
}

void add_floor(Shapes& shapes, const Camera& camera, const Preferences& preferences,
               AxisSet solid) {
  if (!preferences.border) return;
  const Solids solids{shapes, *camera.perspective()};
  const bool is_dusk = preferences.has(Look::dusk);
  const bool is_scenic = preferences.is_scenic();
  const Colour ink = is_dusk ? palette::silhouette.faded(0.09F)
                             : palette::obstacle.faded(is_scenic ? 0.13F : 0.3F);
  const Vec3 size = camera.space().size();
  const float spacing = std::max(size.x, size.y) / 16;
  for (const auto& [along, across] :
       {std::pair(Vec2{size.x, 0}, Vec2{0, size.y}), std::pair(Vec2{0, size.y}, Vec2{size.x, 0})}) {
    const int gaps = std::max(static_cast<int>(std::lround(length(along) / spacing)), 1);
    for (int i = 0; i <= gaps; ++i) {
      const Vec2 start = along * (static_cast<float>(i) / static_cast<float>(gaps));
      solids.line(start, start + across, 0.6F, ink);
    }
  }
  if (is_scenic) return;
  const auto edge = [](bool is_solid) { return palette::obstacle.faded(is_solid ? 1 : 0.35F); };
  const std::array corners = Rect{{}, size.xy()}.corners();
  for (Vec2 last = corners.back(); const Vec2 corner : corners) {
    solids.line(corner, {corner, size.z}, 0.7F, edge(solid.x || solid.y));
    for (const float z : {0.0F, size.z})
      solids.line({last, z}, {corner, z}, 0.7F, edge(last.x == corner.x ? solid.x : solid.y));
    last = corner;
  }
}

}  // namespace boids::viewer
