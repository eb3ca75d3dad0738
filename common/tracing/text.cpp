#include "common/core/text.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include <hb.h>

#include "common/core/embedded.hpp"
#include "common/core/writing/bidi.hpp"
#include "common/tracing/mask.hpp"
#include "common/tracing/tracing.hpp"

namespace boids::tracing {
namespace {

Error text_error(std::string message, Error::Code code = Error::Code::invalid) {
  return {std::move(message), "text", code};
}

/// Collects the contours of glyphs, in the font's units but with y pointing down.
struct Pen {
  Outline contours;
  Vec2 origin;

  Vec2 point(float x, float y) const { return origin + Vec2{x, -y}; }

  static void move(hb_draw_funcs_t* /*all*/, void* data, hb_draw_state_t* /*state*/, float x,
                   float y, void* /*user*/) {
    Pen& pen = *static_cast<Pen*>(data);
    pen.contours.push_back({pen.point(x, y)});
  }

  static void line(hb_draw_funcs_t* /*all*/, void* data, hb_draw_state_t* /*state*/, float x,
                   float y, void* /*user*/) {
    Pen& pen = *static_cast<Pen*>(data);
    pen.contours.back().push_back(pen.point(x, y));
  }

  /// A TrueType font has no other kind of curve.
  static void parabola(hb_draw_funcs_t* /*all*/, void* data, hb_draw_state_t* /*state*/,
                       float control_x, float control_y, float x, float y, void* /*user*/) {
    constexpr int pieces = 16;
    Pen& pen = *static_cast<Pen*>(data);
    const Vec2 start = pen.contours.back().back();
    const Vec2 to_control = pen.point(control_x, control_y) - start;
    const Vec2 to_end = pen.point(x, y) - start;
    for (int i = 1; i <= pieces; ++i) {
      const float t = static_cast<float>(i) / pieces;
      pen.contours.back().push_back(start + to_control * (2 * t * (1 - t)) + to_end * (t * t));
    }
  }
};

/// It never changes, so threads may share it.
class Font {
 public:
  Font() {
    const std::string_view file = embedded::font("DejaVuSans-Bold.ttf");
    hb_blob_t* const blob = hb_blob_create(file.data(), static_cast<unsigned>(file.size()),
                                           HB_MEMORY_MODE_READONLY, nullptr, nullptr);
    hb_face_t* const face = hb_face_create(blob, 0);
    font_ = hb_font_create(face);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    hb_font_make_immutable(font_);
    hb_draw_funcs_set_move_to_func(strokes_, Pen::move, nullptr, nullptr);
    hb_draw_funcs_set_line_to_func(strokes_, Pen::line, nullptr, nullptr);
    hb_draw_funcs_set_quadratic_to_func(strokes_, Pen::parabola, nullptr, nullptr);
    hb_draw_funcs_make_immutable(strokes_);
  }

  /// Draws a run of the text, and moves the pen past it.
  Result<> write(std::string_view text, const TextRun& run, Pen& pen) const {
    const std::unique_ptr<hb_buffer_t, void (*)(hb_buffer_t*)> owner(hb_buffer_create(),
                                                                     hb_buffer_destroy);
    hb_buffer_t* const buffer = owner.get();
    hb_buffer_add_utf8(buffer, text.data(), static_cast<int>(text.size()),
                       static_cast<unsigned>(run.start), static_cast<int>(run.size));
    hb_buffer_set_cluster_level(buffer, HB_BUFFER_CLUSTER_LEVEL_CHARACTERS);
    hb_buffer_set_direction(buffer, run.is_right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_language(buffer, hb_language_from_string("und", -1));  // Not the locale's.
    hb_buffer_guess_segment_properties(buffer);
    hb_shape(font_, buffer, nullptr, 0);

    unsigned count = 0;
    const hb_glyph_info_t* const glyphs = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t* const places = hb_buffer_get_glyph_positions(buffer, nullptr);
    for (unsigned i = 0; i < count; ++i) {
      if (glyphs[i].codepoint == 0)
        return text_error("the font has no " +
                          first_character_named(text.substr(glyphs[i].cluster)));
      const Vec2 start = pen.origin;
      pen.origin =
          pen.point(static_cast<float>(places[i].x_offset), static_cast<float>(places[i].y_offset));
#if HB_VERSION_ATLEAST(7, 0, 0)
      hb_font_draw_glyph(font_, glyphs[i].codepoint, strokes_, &pen);
#else
      hb_font_get_glyph_shape(font_, glyphs[i].codepoint, strokes_, &pen);
#endif
      pen.origin = start + Vec2{static_cast<float>(places[i].x_advance), 0};
    }
    return Done{};
  }

 private:
  hb_font_t* font_;
  hb_draw_funcs_t* strokes_ = hb_draw_funcs_create();
};

/// Inks each pixel round whose middle the contours wind, so that glyphs which overlap unite.
Mask filled(const Outline& contours, Vec2 size) {
  const auto first_pixel_from = [](double edge) { return static_cast<int>(std::ceil(edge - 0.5)); };
  Mask mask(first_pixel_from(size.x) + 1, first_pixel_from(size.y) + 1);
  struct Crossing {
    int x;
    int winding;
  };
  std::vector<std::vector<Crossing>> rows(static_cast<std::size_t>(mask.height));
  for_each_side(contours, [&](Vec2 a, Vec2 b) {
    const int end = first_pixel_from(std::max(a.y, b.y));
    for (int y = first_pixel_from(std::min(a.y, b.y)); y < end; ++y) {
      const double x = *crossing_at(static_cast<float>(y) + 0.5F, a, b);
      rows[static_cast<std::size_t>(y)].push_back({first_pixel_from(x), a.y < b.y ? 1 : -1});
    }
  });
  for (int y = 0; y < mask.height; ++y) {
    std::vector<Crossing>& row = rows[static_cast<std::size_t>(y)];
    std::ranges::sort(row, {}, &Crossing::x);
    int winding = 0;
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      winding += row[i].winding;
      if (winding != 0)
        std::fill_n(&mask.ink[mask.index(row[i].x, y)], row[i + 1].x - row[i].x, 255);
    }
  }
  return mask;
}

}  // namespace

Result<Tracing> trace_text(std::string_view text) {
  if (const std::size_t count = character_count(text); count > max_text_characters) {
    return text_error("a text may have at most " + counted(max_text_characters, "character") +
                          ", and this has " + std::to_string(count),
                      Error::Code::limit);
  }
  if (printable(text) != text)
    return text_error("a text must be one line of UTF-8, with no control characters");

  static const Font font;
  Pen pen;
  for (const TextRun& run : runs_from_left_to_right(text)) TRY(font.write(text, run, pen));
  if (pen.contours.empty()) return text_error("the text is blank; give at least one letter");

  // 512 pixels to the em, and fewer for a long text.
  constexpr float most_pixels = 4e6F;
  const Rect bounds = bounds_of(pen.contours);
  Vec2 size = bounds.size() * 0.25F;
  while (size.x * size.y > most_pixels) size = size * 0.5F;
  std::optional<Outline> outline =
      outline_of(filled(stretched(std::move(pen.contours), bounds, {{}, size}), size));
  if (!outline) return text_error("the text has too much detail; use fewer or plainer letters");
  const Rect frame = bounds_of(*outline);
  return Tracing{std::move(*outline), frame};
}

}  // namespace boids::tracing
