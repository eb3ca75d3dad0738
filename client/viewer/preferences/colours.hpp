#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/core/result.hpp"

// The preferences that hold colours or pictures of the user's own. Each colour is 0xRRGGBB.

namespace boids::viewer {

/// Reads #RRGGBB, #RGB, black or white.
std::optional<std::uint32_t> parse_colour(std::string_view text);
std::string colour_text(std::uint32_t colour);

struct Background {
  /// The names of those in client/shared.json.
  static const std::vector<std::string> skies;

  std::size_t sky = 0;  ///< Unless it has a colour or a picture.
  std::optional<std::uint32_t> colour{};
  std::string picture{};        ///< An absolute path.
  bool is_transparent = false;  ///< It leaves the look to the scenario, but for its scenery.

  friend bool operator==(const Background&, const Background&) = default;

  bool is_own() const { return colour || !picture.empty(); }
  bool is_light() const;
  /// Does not look at a picture's file. The error says what is allowed.
  static Result<Background> parse(const std::string& text);
  std::string text() const;
};

struct OwnShape {
  static inline const std::vector<std::string> names{"species", "arrow", "circle", "bird", "fish"};

  std::size_t named = 0;     ///< 0: each species' own. Otherwise as the protocol numbers them.
  std::string picture{};     ///< An absolute path. It takes the place of any other shape.
  bool has_colours = false;  ///< Whether the picture keeps its own. Only the Painter finds out.

  friend bool operator==(const OwnShape&, const OwnShape&) = default;

  /// Does not look at a picture's file.
  static Result<OwnShape> parse(const std::string& text);
  std::string text() const { return picture.empty() ? names[named] : picture; }
};

/// Empty for the usual colours.
struct OwnPalette {
  static constexpr std::size_t max_colours = 8;

  std::vector<std::uint32_t> colours;

  friend bool operator==(const OwnPalette&, const OwnPalette&) = default;

  static Result<OwnPalette> parse(const std::string& text);
  std::string text() const;
};

}  // namespace boids::viewer
