#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/core/result.hpp"
#include "common/tracing/mask.hpp"

namespace boids::tracing {

struct Pixel {
  std::uint8_t light = 0;
  std::uint8_t opacity = 255;
};

/// A decoded picture, row by row.
struct Pixels {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<Pixel> all;
};

inline Error picture_error(std::string message, Error::Code code = Error::Code::invalid) {
  return {std::move(message), "picture", code};
}

/// Refuses what is too long, or does not start as a PNG or JPEG file does.
Result<> check_format(std::string_view bytes);
/// The right way up.
Result<Pixels> decoded(std::string_view bytes);

/// Black pixels, or a refusal if they are too many.
Result<Pixels> room_for(std::size_t width, std::size_t height);
Result<Pixels> decoded_png(std::string_view bytes);
Result<Pixels> decoded_jpeg(std::string_view bytes);

/// The part that is to be the zone, or a refusal if there is none.
Result<Mask> mask_of(const Pixels& pixels);

/// Black where it is inked, and white elsewhere. Empty if that takes more than `max_bytes`.
std::string png_of(const Mask& mask, std::size_t max_bytes);
/// Of rows of red, green, blue and opacity. It is quick rather than small.
Result<std::string> png_of(std::vector<std::uint8_t> rgba, std::size_t width, bool keeps_opacity);

}  // namespace boids::tracing
