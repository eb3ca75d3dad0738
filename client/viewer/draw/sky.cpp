#include "client/viewer/draw/sky.hpp"

#include <cmath>
#include <utility>

#include "client/viewer/shared_data.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

/// Places are from 0 to 1.
struct Sky {
  struct Glow {
    Vec2 centre;
    Vec2 radii;
    Colour colour;
    float opacity;  ///< At the centre.
  };
  std::array<Colour, 3> top_middle_bottom;
  std::vector<Glow> glows{};

  Colour at(Vec2 place) const {
    const auto& [top, middle, bottom] = top_middle_bottom;
    const float y = std::clamp(place.y, 0.0F, 1.0F);
    Colour colour = mixed(mixed(top, middle, y), mixed(middle, bottom, y), y);
    for (const Glow& glow : glows) {
      const Vec2 offset{(place.x - glow.centre.x) / glow.radii.x,
                        (y - glow.centre.y) / glow.radii.y};
      colour = mixed(colour, glow.colour, std::exp(-dot(offset, offset)) * glow.opacity);
    }
    return colour;
  }
};

Sky sky_of(const Preferences& preferences) {
  const Background& background = preferences.background;
  if (background.colour && !preferences.is_scenic()) {
    const Colour plain = Colour::of(*background.colour);
    return {{plain, plain, plain}};
  }
  const std::string name =
      preferences.has(Look::underwater) ? "ocean" : Background::skies[background.sky];
  const auto& data = preferences.has(Look::dusk) ? shared_data().at("brightSky")
                                                 : shared_data().at("skies").at(name);
  Sky sky{data.at("gradient").get<std::array<Colour, 3>>()};
  for (const auto& glow : data.at("glows"))
    sky.glows.push_back({vec_from(glow.at("centre")), vec_from(glow.at("radii")),
                         glow.at("colour").get<Colour>(), glow.at("opacity")});
  return sky;
}

void add_sky(Shapes& shapes, const Preferences& preferences, const Rect& whole, const Rect& part,
             float brightness, const Turn& turn) {
  const Sky sky = sky_of(preferences);
  constexpr std::size_t cells = 16;
  std::array<std::array<Vertex, cells + 1>, cells + 1> corners;
  for (std::size_t y = 0; y <= cells; ++y) {
    for (std::size_t x = 0; x <= cells; ++x) {
      const Vec2 at = part.min + Vec2{part.size().x * static_cast<float>(x) / cells,
                                      part.size().y * static_cast<float>(y) / cells};
      const Vec2 offset = at - whole.min;
      const Vec2 place{offset.x / whole.size().x, offset.y / whole.size().y};
      corners[y][x] = {turn(at), mixed({}, sky.at(place), brightness)};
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
                    const Rect& part, float brightness, const Turn& turn) {
  if (part.empty()) return;
  const auto add_part = [&](Colour colour, const auto& texel) {
    const auto corner = [&](std::size_t i) {
      return Vertex{turn(part.corners()[i]), colour, texel(turn(part.corners()[i]))};
    };
    shapes_.quad(corner(0), corner(1), corner(2), corner(3));
  };
  if (preferences.background.is_transparent) {
    add_part(Colour().faded(0), std::identity());
    return shapes_.draw(target, sf::BlendNone);
  }
  if (!picture_ || preferences.is_scenic()) {
    add_sky(shapes_, preferences, whole, part, brightness, turn);
    shapes_.draw(target, sf::BlendNone);
    return;
  }
  // The picture keeps its shape, and loses what sticks out. Black shows where it is see-through.
  const sf::Vector2f size(picture_->getSize());
  const float texels_to_a_pixel = std::min(size.x / whole.size().x, size.y / whole.size().y);
  const auto texel = [&](Vec2 pixel) {
    return Vec2{size.x, size.y} * 0.5F + (pixel - whole.middle()) * texels_to_a_pixel;
  };
  add_part(mixed({}, {255, 255, 255}, brightness), texel);
  const sf::BlendMode on_black(sf::BlendMode::SrcAlpha, sf::BlendMode::Zero);
  shapes_.draw(target, {on_black, {}, &*picture_, nullptr});
}

}  // namespace boids::viewer
