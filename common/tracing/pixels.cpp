#include "common/tracing/pixels.hpp"

#include <algorithm>
#include <array>

#include "common/core/text.hpp"
#include "common/tracing/tracing.hpp"

namespace boids::tracing {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
constexpr std::string_view jpeg_signature = "\xff\xd8\xff";

/// Empty at and beyond the end.
std::string_view bytes_from(std::string_view bytes, std::size_t offset) {
  return bytes.substr(std::min(offset, bytes.size()));
}

std::size_t number_at(std::string_view bytes, std::size_t offset, std::size_t size,
                      bool is_big_endian = true) {
  std::string digits(bytes_from(bytes, offset).substr(0, size));
  if (!is_big_endian) std::ranges::reverse(digits);
  std::size_t number = 0;
  for (const char digit : digits) number = number * 256 + static_cast<std::uint8_t>(digit);
  return number;
}

/// Empty if it is none that people are likely to try.
std::string_view other_format_of(std::string_view bytes) {
  struct Signature {
    std::string_view format;
    std::size_t offset;
    std::string_view start;
  };
  static constexpr auto signatures = std::to_array<Signature>({{"GIF", 0, "GIF8"},
                                                               {"WebP", 8, "WEBP"},
                                                               {"BMP", 0, "BM"},
                                                               {"AVIF", 4, "ftypavi"},
                                                               {"HEIC", 4, "ftyphe"},
                                                               {"HEIC", 4, "ftypmif1"},
                                                               {"TIFF", 0, "II*\0"sv},
                                                               {"TIFF", 0, "MM\0*"sv},
                                                               {"PDF", 0, "%PDF"}});
  for (const auto& [format, offset, start] : signatures) {
    if (bytes_from(bytes, offset).starts_with(start)) return format;
  }
  return bytes.substr(0, 4096).find("<svg") != bytes.npos ? "SVG" : "";
}

/// A file's EXIF data, and whatever follows it. Empty if it has none.
std::string_view exif_of(std::string_view bytes) {
  if (bytes.starts_with(png_signature)) {
    for (bytes.remove_prefix(png_signature.size()); !bytes.empty();
         bytes = bytes_from(bytes, number_at(bytes, 0, 4) + 12)) {
      if (bytes_from(bytes, 4).starts_with("eXIf")) return bytes_from(bytes, 8);
    }
    return {};
  }
  for (bytes.remove_prefix(2); bytes.starts_with('\xff') && !bytes.starts_with("\xff\xda");
       bytes = bytes_from(bytes, number_at(bytes, 2, 2) + 2)) {
    if (bytes.starts_with("\xff\xe1") && bytes_from(bytes, 4).starts_with("Exif\0"sv))
      return bytes_from(bytes, 10);
  }
  return {};
}

/// EXIF's number for how the camera was held. 1 is upright.
std::size_t orientation_in(std::string_view exif) {
  constexpr std::size_t orientation_tag = 0x112;
  const auto number = [&](std::size_t offset, std::size_t size) {
    return number_at(exif, offset, size, exif.starts_with("MM"));
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + 12 * i;
    if (number(entry, 2) == orientation_tag) return number(entry + 8, 2);
  }
  return 1;
}

Pixels upright(Pixels stored, std::size_t orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool swaps = orientation >= 5;
  const bool mirrors = orientation % 4 >= 2;
  const bool flips = (orientation - 1) % 4 >= 2;
  Pixels shown = stored;
  if (swaps) std::swap(shown.width, shown.height);
  for (std::size_t y = 0; y < shown.height; ++y) {
    for (std::size_t x = 0; x < shown.width; ++x) {
      const std::size_t across = mirrors ? shown.width - 1 - x : x;
      const std::size_t down = flips ? shown.height - 1 - y : y;
      shown.all[y * shown.width + x] =
          stored.all[swaps ? across * stored.width + down : down * stored.width + across];
    }
  }
  return shown;
}

}  // namespace

Result<> check_format(std::string_view bytes) {
  if (bytes.empty()) return picture_error("the picture's file is empty");
  if (bytes.size() > max_picture_bytes) {
    return picture_error(
        "a picture's file may have at most " + std::to_string(max_picture_bytes >> 20U) + " MiB",
        Error::Code::limit);
  }
  if (bytes.starts_with(png_signature) || bytes.starts_with(jpeg_signature)) return Done{};
  const std::string format(other_format_of(bytes));
  return picture_error(format.empty()
                           ? "this is not a PNG or JPEG picture"
                           : format + " pictures cannot be read; save it as PNG or JPEG");
}

Result<Pixels> decoded(std::string_view bytes) {
  TRY(check_format(bytes));
  Pixels stored = TRY(bytes.starts_with(png_signature) ? decoded_png(bytes) : decoded_jpeg(bytes));
  return upright(std::move(stored), orientation_in(exif_of(bytes)));
}

Result<Pixels> room_for(std::size_t width, std::size_t height) {
  if (std::max(width, height) > max_picture_side || width * height > max_picture_pixels) {
    return picture_error("the picture is " + std::to_string(width) + " by " +
                             counted(height, "pixel") + ", but may have at most " +
                             std::to_string(max_picture_pixels / 1'000'000) + " million, and " +
                             std::to_string(max_picture_side) + " a side; save it smaller",
                         Error::Code::limit);
  }
  return Pixels{width, height, std::vector<Pixel>(width * height)};
}

}  // namespace boids::tracing
