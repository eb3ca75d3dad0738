#include "client/viewer/preferences/colours.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <sstream>

#include "client/viewer/shared_data.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

/// As an absolute path, if the text looks like a file's name.
std::optional<std::string> picture_named(const std::string& text) {
  if (text.find_first_of("./") == std::string::npos) return std::nullopt;
  std::error_code no_folder;
  return std::filesystem::absolute(text, no_folder);
}

}  // namespace

std::optional<std::uint32_t> parse_colour(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "black" || word == "white") return word == "black" ? 0 : 0xffffff;
  if (!word.starts_with('#') || (word.size() != 4 && word.size() != 7)) return std::nullopt;
  std::string digits;
  for (const char digit : word.substr(1)) digits.append(word.size() == 4 ? 2 : 1, digit);
  std::uint32_t colour = 0;
  const char* const end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, colour, 16).ptr != end) return std::nullopt;
  return colour;
}

std::string colour_text(std::uint32_t colour) { return "#" + hex_text(colour, 6); }

const std::vector<std::string> Background::skies = [] {
  std::vector<std::string> names;
  for (const auto& sky : shared_data().at("skies").items()) names.push_back(sky.key());
  return names;
}();

bool Background::is_light() const {
  const std::uint32_t rgb = colour.value_or(0);
  return 3 * (rgb >> 16U) + 6 * (rgb >> 8U & 255U) + (rgb & 255U) > 1400;
}

Result<Background> Background::parse(const std::string& text) {
  if (const auto named = std::ranges::find(skies, lower_case(text)); named != skies.end())
    return Background{static_cast<std::size_t>(named - skies.begin())};
  if (const auto own = parse_colour(text)) return Background{.colour = own};
  if (lower_case(text) == "transparent") return Background{.is_transparent = true};
  if (const auto picture = picture_named(text)) return Background{.picture = *picture};
  return Error{"one of " + joined(skies) +
               ", black, white, transparent, a colour such as #102030, or a picture's file"};
}

std::string Background::text() const {
  if (is_transparent) return "transparent";
  if (colour) return colour_text(*colour);
  return picture.empty() ? skies[sky] : picture;
}

Result<OwnShape> OwnShape::parse(const std::string& text) {
  if (const auto found = std::ranges::find(names, lower_case(text)); found != names.end())
    return OwnShape{static_cast<std::size_t>(found - names.begin())};
  if (const auto picture = picture_named(text)) return OwnShape{.picture = *picture};
  return Error{"one of " + joined(names) + ", or a picture's file"};
}

Result<OwnPalette> OwnPalette::parse(const std::string& text) {
  OwnPalette palette;
  std::istringstream list(lower_case(text) == "auto" ? "" : text);
  for (std::string word; std::getline(list, word, ',');) {
    const auto colour = parse_colour(word);
    if (!colour || palette.colours.size() == max_colours)
      return Error{"auto, or up to " + counted(max_colours, "colour") + " such as #ff8800,#0088ff"};
    palette.colours.push_back(*colour);
  }
  return palette;
}

std::string OwnPalette::text() const {
  std::vector<std::string> words(colours.size());
  std::ranges::transform(colours, words.begin(), colour_text);
  return words.empty() ? "auto" : joined(words, ",");
}

}  // namespace boids::viewer
