#include "client/viewer/draw/atlas.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "client/viewer/draw/limbs.hpp"
#include "client/viewer/shared_data.hpp"

namespace boids::viewer {
namespace {

// The atlas is four blocks wide and high. The first two hold eight small cells: an arrow and three
// birds, then a circle and three fish. Each limb has a block. The user's picture has the four at
// the bottom left.
constexpr unsigned block_texels = 512;
constexpr unsigned cell_texels = 256;
constexpr float texels_per_radius = 36;
constexpr unsigned picture_cell = 8;
/// The picture's longer side, in texels and in body radii.
constexpr unsigned picture_texels = 420;
constexpr float picture_radii = 3;
/// A limb's outline spans this many texels each way. The rest leaves room for its blurred edge.
constexpr float limb_texels = 320;

/// The middle of a square, among squares of this side that stand in rows of four.
Vec2 square_centre(unsigned square, unsigned side) {
  const unsigned row = square / 4;
  return Vec2{static_cast<float>(square % 4) + 0.5F, static_cast<float>(row) + 0.5F} *
         static_cast<float>(side);
}

Vec2 cell_centre(unsigned cell) {
  if (cell == picture_cell) return {300, AtlasPicture::top + block_texels};
  return square_centre(cell, cell_texels);
}

/// Where the points of a limb are in the atlas.
struct LimbBlock {
  Rect bounds;
  Vec2 centre;

  static LimbBlock of(std::size_t limb) {
    constexpr std::array<unsigned, limb_count> blocks{2, 3, 4, 5, 6, 7, 10, 11, 14};
    return {bounds_of({limb_designs()[limb].outline}), square_centre(blocks[limb], block_texels)};
  }
  Vec2 texel_of(Vec2 at) const {
    const Vec2 way = at - bounds.middle();
    return centre + Vec2{way.x / bounds.size().x, way.y / bounds.size().y} * limb_texels;
  }
  Vec2 point_of(Vec2 texel) const {
    const Vec2 way = (texel - centre) * (1 / limb_texels);
    return bounds.middle() + Vec2{way.x * bounds.size().x, way.y * bounds.size().y};
  }
};

Path outline_of(const char* shape) {
  return mirrored(path_from(shared_data().at("halfOutlines").at(shape)));
}

Path bird(float spread) {
  Path outline = outline_of("bird");
  for (Vec2& point : outline) {
    if (const float wing = std::abs(point.y) - 0.3F; wing > 0 && point.x > -1)
      point.y = std::copysign(0.3F + wing * spread, point.y);
  }
  return outline;
}

Path fish(float bend) {
  Path outline = outline_of("fish");
  for (Vec2& point : outline) {
    const float behind = std::max(0.5F - point.x, 0.0F);
    point.y += bend * behind * behind;
  }
  return outline;
}

Path disc() {
  Path outline;
  for (int i = -16; i < 16; ++i) outline.push_back(direction(static_cast<float>(i) * 0.19635F));
  return outline;
}

/// Fills an outline that is given in texels, within `area`. `colour_of_column` is called for each
/// x, and gives a function from y to the colour there.
void paint_outline(sf::Image& atlas, const Path& outline, const Rect& area,
                   const auto& colour_of_column) {
  for (auto x = static_cast<unsigned>(area.min.x); x < static_cast<unsigned>(area.max.x); ++x) {
    const auto colour_at = colour_of_column(static_cast<float>(x) + 0.5F);
    float depth = 0;
    Colour inside = colour_at(area.min.y);
    for (auto y = static_cast<unsigned>(area.min.y); y < static_cast<unsigned>(area.max.y); ++y) {
      const Vec2 texel{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      // One step cannot bring the edge more than one texel nearer.
      depth =
          std::abs(depth) > 1.5F ? depth - std::copysign(1.0F, depth) : depth_in(outline, texel);
      // Far outside, a colour matters only to the smallest copies of the texture.
      if (depth > -4 || y % 64 == 0) inside = colour_at(texel.y);
      const Colour colour = inside.faded(std::clamp(depth + 0.5F, 0.0F, 1.0F));
      atlas.setPixel(x, y, {colour.r, colour.g, colour.b, colour.a});
    }
  }
}

void paint_cell(sf::Image& atlas, unsigned cell, Path outline) {
  for (Vec2& point : outline) point = cell_centre(cell) + point * texels_per_radius;
  paint_outline(atlas, outline,
                Rect{cell_centre(cell), cell_centre(cell)}.grown(2 * texels_per_radius),
                [](float) { return [](float) { return Colour{255, 255, 255}; }; });
}

/// The least and the greatest y at which an outline crosses an x. -1 and 1 if it does not.
std::pair<float, float> heights_at(const Path& outline, float x) {
  std::vector<float> heights;
  for (Vec2 last = outline.back(); const Vec2 corner : outline) {
    if ((last.x > x) != (corner.x > x))
      heights.push_back(std::lerp(last.y, corner.y, (x - last.x) / (corner.x - last.x)));
    last = corner;
  }
  return heights.empty() ? std::pair(-1.0F, 1.0F)
                         : std::pair(std::ranges::min(heights), std::ranges::max(heights));
}

/// The colours go on beyond the outline, since smoothing mixes those in.
void paint_limb(sf::Image& atlas, std::size_t limb) {
  const LimbDesign& design = limb_designs()[limb];
  const LimbBlock block = LimbBlock::of(limb);
  Path outline = design.outline;
  for (Vec2& point : outline) point = block.texel_of(point);
  paint_outline(atlas, outline, Rect{block.centre, block.centre}.grown(block_texels / 2.0F),
                [&](float x) {
                  const auto heights = heights_at(design.outline, block.point_of({x, 0}).x);
                  return [&, x, heights](float y) {
                    const auto [low, high] = heights;
                    const Vec2 at = block.point_of({x, y});
                    const float rise =
                        std::clamp((2 * at.y - low - high) / (high - low + 1e-6F), -1.0F, 1.0F);
                    const Vec3 levels = least(design.shade(at, rise), {1, 1, 1}) * 255;
                    return colour_of(Ink{levels.x, levels.y, levels.z, 255});
                  };
                });
}

/// A figure's cell for each pose, and a triangle that encloses its outline with room for the
/// blurred edge. The tip is (front, 0), and the other corners are (back, ±side).
struct Cutting {
  std::array<unsigned, 4> cells;
  float front;
  float back;
  float side;
  std::array<Vec2, 4> snug;

  std::array<Corner, 3> corners(std::uint32_t pose, Part part) const {
    const auto corner = [&](float x, float y) {
      const Vec2 in_cell{x, part == Part::other_half ? -y : y};
      return Corner{{x, y},
                    cell_centre(cells[pose]) + in_cell * (cells[pose] == picture_cell
                                                              ? picture_texels / picture_radii
                                                              : texels_per_radius)};
    };
    if (part < Part::one_snug)
      return {corner(front, 0), corner(back, side), corner(back, part == Part::whole ? -side : 0)};
    const Vec2 tip = snug[part == Part::one_snug ? 1 : 3];
    return {corner(snug[0].x, snug[0].y), corner(tip.x, tip.y), corner(snug[2].x, snug[2].y)};
  }
};

constexpr std::array<Cutting, 5> cuttings{{
    {{0, 0, 0, 0},
     3.2F,
     -1.7F,
     1.5F,
     {{{-1.45F, 1.13F}, {2.65F, 0}, {-1.45F, -1.13F}, {-1.45F, 0}}}},
    {{4, 4, 4, 4}, 2.8F, -1.4F, 2.42F, {{{0, 1.77F}, {1.77F, 0}, {0, -1.77F}, {-1.77F, 0}}}},
    {{1, 2, 3, 2},
     3.3F,
     -1.75F,
     2.9F,
     {{{-0.74F, 2.16F}, {2.67F, 0}, {-0.74F, -2.16F}, {-1.94F, 0}}}},
    {{5, 6, 7, 6},
     3.3F,
     -1.9F,
     1.75F,
     {{{1.85F, 0.58F}, {-1.8F, 1.27F}, {-1.8F, -1.27F}, {1.85F, -0.58F}}}},
    {{picture_cell, picture_cell, picture_cell, picture_cell},
     5.1F,
     -1.9F,
     3.6F,
     {{{-1.75F, 1.75F}, {1.75F, 1.75F}, {1.75F, -1.75F}, {-1.75F, -1.75F}}}},
}};

/// Of some pixels, each by its opacity.
struct PixelSum {
  std::array<std::uint64_t, 3> levels{};
  std::uint64_t opacity = 0;
  std::uint64_t pixels = 0;
  int lightest = 0;  ///< These three are of those that are more than half opaque.
  int most_chroma = 0;
  int darkest = 255;
};

/// From one corner to before another, and at least one pixel.
PixelSum sum_of(const sf::Image& picture, sf::Vector2u first, sf::Vector2u end) {
  PixelSum sum;
  for (unsigned y = first.y; y < std::max(end.y, first.y + 1); ++y) {
    for (unsigned x = first.x; x < std::max(end.x, first.x + 1); ++x, ++sum.pixels) {
      const sf::Color pixel = picture.getPixel(x, y);
      const std::array<int, 3> levels{pixel.r, pixel.g, pixel.b};
      for (std::size_t i = 0; i < levels.size(); ++i)
        sum.levels[i] += static_cast<unsigned>(levels[i] * pixel.a);
      sum.opacity += pixel.a;
      if (pixel.a < 128) continue;
      const auto [darkest, lightest] = std::ranges::minmax(levels);
      sum.lightest = std::max(sum.lightest, lightest);
      sum.darkest = std::min(sum.darkest, darkest);
      sum.most_chroma = std::max(sum.most_chroma, lightest - darkest);
    }
  }
  return sum;
}

/// Of a grey drawing on plain paper, in white. The paper has the tone of the first corner.
sf::Image cut_out(sf::Image drawing, const PixelSum& whole) {
  const int paper = drawing.getPixel(0, 0).g;
  const int contrast = std::max(whole.lightest - paper, paper - whole.darkest);
  for (unsigned y = 0; y < drawing.getSize().y; ++y) {
    for (unsigned x = 0; x < drawing.getSize().x; ++x) {
      const int ink = 255 * std::abs(drawing.getPixel(x, y).g - paper) / contrast;
      // JPEG leaves specks round a drawing.
      drawing.setPixel(
          x, y, {255, 255, 255, static_cast<sf::Uint8>(std::clamp((ink - 24) * 5 / 4, 0, 255))});
    }
  }
  return drawing;
}

}  // namespace

std::span<const Corner> sprite_corners() {
  static const auto all = [] {
    std::vector<Corner> corners;
    for (const Part part :
         {Part::whole, Part::one_half, Part::other_half, Part::one_snug, Part::other_snug}) {
      for (const Cutting& cutting : cuttings) {
        for (std::uint32_t pose = 0; pose < cutting.cells.size(); ++pose)
          std::ranges::copy(cutting.corners(pose, part), std::back_inserter(corners));
      }
    }
    for (std::size_t limb = 0; limb < limb_count; ++limb) {
      const LimbBlock block = LimbBlock::of(limb);
      const auto texels = Rect{block.centre, block.centre}.grown(0.7F * limb_texels).corners();
      for (const std::size_t i : {0U, 1U, 2U, 0U, 2U, 3U})
        corners.push_back({block.point_of(texels[i]), texels[i]});
    }
    return corners;
  }();
  return all;
}

sf::Image sprite_atlas() {
  sf::Image atlas;
  atlas.create(4 * block_texels, 4 * block_texels, {255, 255, 255, 0});
  const std::array outlines{outline_of("arrow"), bird(1), bird(0.8F), bird(0.55F), disc(),
                            fish(-0.08F),        fish(0), fish(0.08F)};
  for (unsigned cell = 0; cell < outlines.size(); ++cell) paint_cell(atlas, cell, outlines[cell]);
  for (std::size_t limb = 0; limb < limb_count; ++limb) paint_limb(atlas, limb);
  return atlas;
}

AtlasPicture AtlasPicture::of(const sf::Image& picture) {
  const sf::Vector2u size = picture.getSize();
  const PixelSum whole = sum_of(picture, {0, 0}, size);
  const bool has_colours = whole.most_chroma > 24;
  if (!has_colours && whole.opacity == 255 * whole.pixels && whole.lightest - whole.darkest > 64)
    return of(cut_out(picture, whole));
  // A dark silhouette would stay black whatever its tint.
  const bool is_silhouette = !has_colours && whole.lightest < 128;
  const auto colour_of_sum = [&](const PixelSum& sum) {
    const PixelSum& shown = sum.opacity > 0 ? sum : whole;
    const auto level = [&](std::size_t i) {
      return static_cast<sf::Uint8>(
          is_silhouette ? 255 : shown.levels[i] / std::max<std::uint64_t>(shown.opacity, 1));
    };
    return sf::Color(level(0), level(1), level(2),
                     static_cast<sf::Uint8>(sum.opacity / std::max<std::uint64_t>(sum.pixels, 1)));
  };
  AtlasPicture result{.has_colours = has_colours};
  // Smoothing mixes in the colour of what is see-through, so that gets the picture's mean.
  result.texels.create(2 * block_texels, 2 * block_texels, colour_of_sum({}));
  const sf::Vector2u fitted(std::max(picture_texels * size.x / std::max(size.x, size.y), 1U),
                            std::max(picture_texels * size.y / std::max(size.x, size.y), 1U));
  const unsigned left = static_cast<unsigned>(cell_centre(picture_cell).x) - fitted.x / 2;
  const auto source = [&](unsigned x, unsigned y) {
    return sf::Vector2u(x * size.x / fitted.x, y * size.y / fitted.y);
  };
  for (unsigned y = 0; y < fitted.y; ++y) {
    for (unsigned x = 0; x < fitted.x; ++x)
      result.texels.setPixel(left + x, block_texels - fitted.y / 2 + y,
                             colour_of_sum(sum_of(picture, source(x, y), source(x + 1, y + 1))));
  }
  return result;
}

}  // namespace boids::viewer
