#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <png.h>

namespace boids::test {

struct Shade {
  int light = 255;
  int opacity = 255;
};
using Painter = std::function<Shade(int x, int y)>;

/// Black on white.
inline Painter inked_where(const std::function<bool(int x, int y)>& is_inked) {
  return [is_inked](int x, int y) { return Shade{is_inked(x, y) ? 0 : 255}; };
}

struct PngKind {
  int colour = PNG_COLOR_TYPE_GRAY;
  int bits = 8;
  bool is_interlaced = false;
};

/// A PNG file. With a palette it has four colours: black and white, each opaque and clear.
inline std::string png_file(int width, int height, const Painter& paint, PngKind kind = {}) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(
      png, &file,
      [](png_structp from, png_bytep bytes, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(from))->append(bytes, bytes + size);
      },
      [](png_structp) {});
  png_set_IHDR(png, info, static_cast<png_uint_32>(width), static_cast<png_uint_32>(height),
               kind.bits, kind.colour, kind.is_interlaced ? PNG_INTERLACE_ADAM7 : 0, 0, 0);
  const bool has_palette = kind.colour == PNG_COLOR_TYPE_PALETTE;
  const std::vector<png_color> palette{{0, 0, 0}, {255, 255, 255}, {0, 0, 0}, {255, 255, 255}};
  const std::vector<png_byte> opacities{0, 0, 255, 255};
  if (has_palette) {
    png_set_PLTE(png, info, palette.data(), 4);
    png_set_tRNS(png, info, opacities.data(), 4, nullptr);
  }
  png_set_compression_level(png, 1);
  png_write_info(png, info);
  png_set_packing(png);
  const int channels = png_get_channels(png, info);
  for (int passes = png_set_interlace_handling(png); passes > 0; --passes) {
    for (int y = 0; y < height; ++y) {
      std::vector<png_byte> row;
      for (int x = 0; x < width; ++x) {
        const auto [light, opacity] = paint(x, y);
        for (int channel = 1; channel <= channels; ++channel) {
          int value = channels % 2 == 0 && channel == channels ? opacity : light;
          if (kind.bits < 8) value >>= 8 - kind.bits;
          if (has_palette) value = light / 128 + opacity / 128 * 2;
          row.push_back(static_cast<png_byte>(value));
          if (kind.bits == 16) row.push_back(row.back());
        }
      }
      png_write_row(png, row.data());
    }
  }
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return file;
}

/// From 0 to `range` - 1, and the same for the same pixel.
inline int grain(int x, int y, int range) {
  auto bits = static_cast<std::uint32_t>(x + y * 65'537);
  for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 15U)) * 0x2c1b3c6dU;
  return static_cast<int>(bits >> 8U) % range;
}

/// A dark square in the middle half of a grey, grainy page. It takes over 2 bytes in 3 pixels.
inline std::string scanned_square(int side) {
  return png_file(side, side, [side](int x, int y) {
    const bool is_inked = std::min(x, y) >= side / 4 && std::max(x, y) < side * 3 / 4;
    return Shade{(is_inked ? 60 : 170) + grain(x, y, 40)};
  });
}

}  // namespace boids::test
