#include "client/viewer/draw/sky.hpp"

#include <cmath>
#include <utility>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

/// Places are from 0 to 1.
struct Sky {
  struct Glow {
    Vec2 centre;
    Vec2 radii;
    Colour colour;  ///< Its opacity is that at the centre.
  };
  std::array<Colour, 3> top_middle_bottom;
  std::array<Glow, 2> glows;

  Colour at(Vec2 place) const {
    const auto& [top, middle, bottom] = top_middle_bottom;
    const float y = std::clamp(place.y, 0.0F, 1.0F);
    Colour colour = mixed(mixed(top, middle, y), mixed(middle, bottom, y), y);
    for (const Glow& glow : glows) {
      const Vec2 offset{(place.x - glow.centre.x) / glow.radii.x,
                        (y - glow.centre.y) / glow.radii.y};
      colour = mixed(colour, glow.colour,
                     std::exp(-dot(offset, offset)) * static_cast<float>(glow.colour.a) / 255);
    }
    return {colour.r, colour.g, colour.b};
  }
};

// clang-format off
/// Night, dusk, ocean, aurora and ember. Any other is plain. All are dark, so that boids of any
/// pale colour stand out.
constexpr std::array<Sky, 5> skies{{
  {{{{9, 12, 32}, {15, 20, 52}, {32, 28, 70}}},
   {{{{0.82F, 1.05F}, {0.5F, 0.45F}, {84, 40, 96, 150}}, {{0.1F, 0.1F}, {0.45F, 0.5F}, {14, 42, 78, 130}}}}},
  {{{{18, 16, 56}, {58, 26, 84}, {124, 48, 72}}},
   {{{{0.3F, 1.1F}, {0.42F, 0.3F}, {196, 96, 44, 170}}, {{0.95F, 0}, {0.5F, 0.5F}, {10, 14, 48, 150}}}}},
  {{{{8, 78, 104}, {4, 38, 78}, {3, 12, 36}}},
   {{{{0.35F, -0.1F}, {0.28F, 0.5F}, {30, 116, 132, 170}}, {{0.9F, 0.9F}, {0.4F, 0.35F}, {6, 48, 56, 150}}}}},
  {{{{8, 10, 34}, {8, 26, 44}, {5, 12, 26}}},
   {{{{0.28F, 0.36F}, {0.36F, 0.22F}, {10, 104, 78, 190}}, {{0.76F, 0.16F}, {0.32F, 0.24F}, {86, 32, 124, 180}}}}},
  {{{{16, 9, 14}, {38, 12, 18}, {72, 20, 16}}},
   {{{{0.5F, 1.12F}, {0.45F, 0.34F}, {170, 72, 12, 170}}, {{0.05F, 0.2F}, {0.4F, 0.5F}, {48, 12, 52, 130}}}}},
}};
constexpr Sky bright_dusk{{{{128, 144, 204}, {214, 184, 186}, {252, 196, 140}}},
   {{{{0.3F, 1.05F}, {0.4F, 0.3F}, {255, 222, 160, 170}}, {{0.95F, 0}, {0.5F, 0.5F}, {104, 120, 188, 110}}}}};
// clang-format on

/// Null for one colour.
const Sky* sky_of(const Preferences& preferences) {
  constexpr std::size_t ocean = 2;
  if (preferences.has(Look::dusk)) return &bright_dusk;
  if (preferences.has(Look::underwater)) return &skies[ocean];
  const Background& background = preferences.background;
  return background.sky < skies.size() && !background.colour ? &skies[background.sky] : nullptr;
}

void add_sky(Shapes& shapes, const Preferences& preferences, const Rect& whole, const Rect& part,
             float brightness) {
  const auto lit = [brightness](Colour colour) { return mixed({}, colour, brightness); };
  const Sky* const sky = sky_of(preferences);
  if (sky == nullptr || part.empty()) {
    shapes.rectangle(part, lit(Colour::of(preferences.background.colour.value_or(0x0d1122))));
    return;
  }
  constexpr std::size_t cells = 16;
  std::array<std::array<Vertex, cells + 1>, cells + 1> corners;
  for (std::size_t y = 0; y <= cells; ++y) {
    for (std::size_t x = 0; x <= cells; ++x) {
      const Vec2 at = part.min + Vec2{part.size().x * static_cast<float>(x) / cells,
                                      part.size().y * static_cast<float>(y) / cells};
      const Vec2 offset = at - whole.min;
      const Vec2 place{offset.x / whole.size().x, offset.y / whole.size().y};
      corners[y][x] = {at, lit(sky->at(place))};
    }
  }
  for (std::size_t y = 0; y < cells; ++y) {
    for (std::size_t x = 0; x < cells; ++x)
      shapes.quad(corners[y][x], corners[y][x + 1], corners[y + 1][x + 1], corners[y + 1][x]);
  }
}

/// Of a sample of its pixels, as they show on black.
std::uint32_t mean_colour_of(const sf::Image& image) {
  constexpr unsigned side = 16;
  Ink sum{};
  for (unsigned i = 0; i < side * side; ++i) {
    const sf::Color pixel = image.getPixel(image.getSize().x * (i % side) / side,
                                           image.getSize().y * (i / side) / side);
    sum +=
        ink_of({pixel.r, pixel.g, pixel.b}) * (static_cast<float>(pixel.a) / (255 * side * side));
  }
  const Colour mean = colour_of(sum);
  return std::uint32_t{mean.r} << 16U | std::uint32_t{mean.g} << 8U | mean.b;
}

}  // namespace

Result<sf::Image> read_picture(const std::string& path) {
  constexpr std::size_t max_bytes = std::size_t{64} << 20U;
  constexpr unsigned longest_side = 8192;
  const auto bytes = TRY(read_file(path, max_bytes));
  sf::Image image;
  if (!image.loadFromMemory(bytes.data(), bytes.size()))
    return Error{printable(path) + " is damaged, or is not a PNG, JPEG, BMP or GIF picture"};
  if (const unsigned side = std::max(image.getSize().x, image.getSize().y); side > longest_side) {
    return Error{printable(path) + " has a side of " + counted(side, "pixel") + "; the most is " +
                 std::to_string(longest_side)};
  }
  return image;
}

Result<> Backdrop::prepare(const Preferences& preferences) {
  const std::string& path = preferences.background.picture;
  if (std::exchange(path_, path) == path) return Done{};
  picture_.reset();
  if (path.empty()) return Done{};
  const auto image = TRY(read_picture(path));
  if (!picture_.emplace().loadFromImage(image)) {
    picture_.reset();
    return Error{printable(path) + " is too large for this graphics card"};
  }
  picture_->setSmooth(true);
  picture_->generateMipmap();
  mean_colour_ = mean_colour_of(image);
  return Done{};
}

void Backdrop::draw(sf::RenderTarget& target, const Preferences& preferences, const Rect& whole,
                    const Rect& part, float brightness) {
  if (!picture_ || preferences.is_scenic()) {
    add_sky(shapes_, preferences, whole, part, brightness);
    shapes_.draw(target, sf::BlendNone);
    return;
  }
  // The picture keeps its shape, and loses what sticks out. Black shows where it is see-through.
  const sf::Vector2f size(picture_->getSize());
  const float texels_to_a_pixel = std::min(size.x / whole.size().x, size.y / whole.size().y);
  const auto texel = [&](Vec2 pixel) {
    return Vec2{size.x, size.y} * 0.5F + (pixel - whole.middle()) * texels_to_a_pixel;
  };
  shapes_.picture(part, {texel(part.min), texel(part.max)}, mixed({}, {255, 255, 255}, brightness));
  const sf::BlendMode on_black(sf::BlendMode::SrcAlpha, sf::BlendMode::Zero);
  shapes_.draw(target, {on_black, {}, &*picture_, nullptr});
}

}  // namespace boids::viewer
