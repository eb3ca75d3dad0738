#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "common/core/outline.hpp"
#include "common/core/result.hpp"

/// Turns texts and pictures into outlines. Any thread may call these, and a result is the same on
/// every machine.
namespace boids::tracing {

inline constexpr std::size_t max_text_characters = 100;
inline constexpr std::size_t max_picture_bytes = std::size_t{32} << 20U;
inline constexpr std::size_t max_picture_pixels = 16'000'000;
inline constexpr std::size_t max_picture_side = 16'384;
inline constexpr std::size_t max_traced_corners = 5'000;

/// One line, in DejaVu Sans Bold. An error's field is "text".
Result<Tracing> trace_text(std::string_view text);

/// The opaque part of a PNG or JPEG file that has a clear background, or else its dark part. The
/// unit is a pixel. An error's field is "picture".
Result<Tracing> trace_picture(std::string_view bytes);

/// The same picture if it fits. Otherwise the part that would be traced, as a PNG that fits.
Result<std::string> shrunk_picture(std::string bytes, std::size_t max_bytes);

/// The pictures that a scenario's [[place]] tables name, by those names, which count from the
/// folder of `file`. They are shrunk until they fit together. What is not TOML has none.
Result<std::map<std::string, std::string>> pictures_of(std::string_view toml_content,
                                                       const std::filesystem::path& file,
                                                       std::size_t max_bytes_in_all);

}  // namespace boids::tracing
