#include "client/viewer/draw/sheet.hpp"

#include <filesystem>

#include "common/core/text.hpp"
#include "common/core/writing/bidi.hpp"

namespace boids::viewer {
namespace {

/// A font keeps a texture for each size that it has drawn, so large letters are scaled from a few.
unsigned page_for(float size) {
  unsigned page = 32;
  if (size <= static_cast<float>(page)) return static_cast<unsigned>(size);
  while (static_cast<float>(page) < size && page < 300) page += page / 2;
  return page;
}

Rect rect_of(const auto& box) {
  const sf::FloatRect exact(box);
  return {{exact.left, exact.top}, {exact.left + exact.width, exact.top + exact.height}};
}

}  // namespace

const std::string& font_path() {
  static const std::string found = [] {
    std::error_code unreadable;
    for (const char* path : {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                             "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                             "/usr/share/fonts/TTF/DejaVuSans.ttf"}) {
      if (std::filesystem::exists(path, unreadable)) return path;
    }
    return "";
  }();
  return found;
}

const sf::Font& Sheet::font(bool is_bold) {
  std::optional<sf::Font>& own = fonts_[is_bold ? 1 : 0];
  if (own) return *own;
  const auto bold = std::filesystem::path(font_path()).replace_filename("DejaVuSans-Bold.ttf");
  own.emplace();
  if (!is_bold || !own->loadFromFile(bold)) own->loadFromFile(font_path());
  return *own;
}

float Sheet::width_of(const std::u32string& letters, float size, bool is_bold) {
  const unsigned page = page_for(size);
  float width = 0;
  for (const char32_t letter : letters)
    width += font(is_bold).getGlyph(letter, page, false).advance;
  return width * size / static_cast<float>(page);
}

Sheet::Line Sheet::laid_out(const std::string& text, Vec2 at, const Lettering& lettering) {
  Line line{printable(text), {}, std::max(std::round(lettering.size * unit_), 1.0F), 0, {}};
  const auto measure = [&] {
    const std::string drawn = from_left_to_right(line.text);
    const sf::String letters = sf::String::fromUtf8(drawn.begin(), drawn.end());
    line.letters.assign(letters.begin(), letters.end());
    line.width = width_of(line.letters, line.size, lettering.is_bold);
  };
  measure();
  const float room = std::max(lettering.width * unit_, 0.0F);
  if (line.width > room && lettering.shrinks) {
    // A little smaller than in proportion, since each letter's width is rounded.
    line.size = std::max(std::floor(line.size * std::max(0.95F * room / line.width, 0.5F)), 1.0F);
    measure();
  }
  for (std::string kept = line.text; line.width > room && !kept.empty(); measure()) {
    const auto fitting =
        static_cast<std::size_t>(static_cast<float>(kept.size()) * room / line.width);
    std::size_t end = std::min(fitting, kept.size() - 1);
    while (end > 0 && (kept[end] & 0xc0) == 0x80) --end;
    kept.resize(end);
    line.text = kept + "…";
  }
  const Vec2 pixel = pixel_of(at);
  line.start = {std::round(pixel.x - lettering.align * line.width),
                std::round(pixel.y + 0.36F * line.size)};
  return line;
}

Rect Sheet::area_of(const Line& line) const {
  const Vec2 corner = line.start - origin_ - Vec2{0, 0.96F * line.size};
  return {corner * (1 / unit_), (corner + Vec2{line.width, 1.2F * line.size}) * (1 / unit_)};
}

Rect Sheet::area_of(const std::string& text, Vec2 at, const Lettering& lettering) {
  return area_of(laid_out(text, at, lettering));
}

void Sheet::add_letters(const Line& line, bool is_bold, bool is_outline, Colour colour) {
  const unsigned page = page_for(line.size);
  const float scale = line.size / static_cast<float>(page);
  const float outline = is_outline ? std::ceil(std::sqrt(static_cast<float>(page)) / 2.5F) : 0;
  Shapes& letters = letters_[{is_bold, page}];
  for (Vec2 pen = line.start; const char32_t letter : line.letters) {
    const sf::Glyph plain = font(is_bold).getGlyph(letter, page, false);
    const Rect texels = rect_of(font(is_bold).getGlyph(letter, page, false, outline).textureRect);
    // SFML's versions disagree on where an outline is, but it shares its letter's middle.
    const Vec2 middle = pen + rect_of(plain.bounds).middle() * scale;
    const Vec2 half = texels.grown(1).size() * (scale / 2);
    if (!texels.empty()) letters.picture({middle - half, middle + half}, texels.grown(1), colour);
    pen.x += plain.advance * scale;
  }
}

Rect Sheet::write(const std::string& text, Vec2 at, const Lettering& lettering) {
  const Line line = laid_out(text, at, lettering);
  const float opacity = static_cast<float>(lettering.colour.a) / 255;
  if (lettering.is_outlined)
    add_letters(line, lettering.is_bold, true, palette::outside.faded(0.85F * opacity));
  add_letters(line, lettering.is_bold, false, lettering.colour);
  const Rect area = area_of(line);
  note({lettering.kind, line.text, {pixel_of(area.min), pixel_of(area.max)}, lettering.is_own});
  return area;
}

void Sheet::plate(const Rect& area, float radius, Colour colour) {
  shapes_.rounded({pixel_of(area.min), pixel_of(area.max)}, radius * unit_, colour);
}

void Sheet::line(Vec2 a, Vec2 b, float radius, Colour colour) {
  shapes_.capsule(pixel_of(a), pixel_of(b), std::max(radius * unit_, 0.6F), colour);
}

void Sheet::draw(sf::RenderTarget& target) {
  shapes_.draw(target);
  for (auto& [page, letters] : letters_)
    letters.draw(target, &font(page.first).getTexture(page.second));
}

}  // namespace boids::viewer
