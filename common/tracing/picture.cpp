#include <algorithm>

#include "common/core/text.hpp"
#include "common/tracing/pixels.hpp"
#include "common/tracing/tracing.hpp"

namespace boids::tracing {
namespace {

Result<Mask> mask_in(std::string_view bytes) { return mask_of(TRY(decoded(bytes))); }

/// Half as wide and as high. A line of one pixel, which a mean would lose, stays.
Mask halved(const Mask& mask) {
  Mask small((mask.width + 1) / 2, (mask.height + 1) / 2);
  for (int y = 0; y < small.height; ++y) {
    for (int x = 0; x < small.width; ++x) {
      int inked = 0;
      bool has_line = false;
      for (const int row : {2 * y, std::min(2 * y + 1, mask.height - 1)}) {
        for (const int column : {2 * x, std::min(2 * x + 1, mask.width - 1)}) {
          inked += mask.is_inked(column, row) ? 1 : 0;
          // Grain is not a line, and would blacken the whole.
          has_line |= mask.is_thin(column, row) &&
                      ((mask.is_inked(column - 1, row - 1) && mask.is_inked(column + 1, row + 1)) ||
                       (mask.is_inked(column + 1, row - 1) && mask.is_inked(column - 1, row + 1)));
        }
      }
      small.ink[small.index(x, y)] = inked >= 2 || has_line ? 255 : 0;
    }
  }
  return small;
}

}  // namespace

Result<Tracing> trace_picture(std::string_view bytes) {
  const Mask mask = TRY(mask_in(bytes));
  std::optional<Outline> outline = outline_of(mask);
  if (!outline) {
    return picture_error("the picture is all specks, or has more detail than " +
                         counted(max_traced_corners, "corner") +
                         " can follow; use one with fewer and bolder shapes");
  }
  return Tracing{std::move(*outline),
                 {{}, {static_cast<float>(mask.width), static_cast<float>(mask.height)}}};
}

Result<std::string> shrunk_picture(std::string bytes, std::size_t max_bytes) {
  TRY(check_format(bytes));
  if (bytes.size() <= max_bytes) return bytes;
  constexpr int least_side = 32;
  for (Mask mask = TRY(mask_in(bytes));; mask = halved(mask)) {
    if (std::string png = png_of(mask, max_bytes); !png.empty()) return png;
    if (std::max(mask.width, mask.height) < 2 * least_side) break;
  }
  return picture_error("the picture cannot be made to fit in " + counted(max_bytes, "byte"),
                       Error::Code::limit);
}

}  // namespace boids::tracing
