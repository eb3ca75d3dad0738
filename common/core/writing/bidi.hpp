#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace boids {

/// Bytes of a text that are in one script and go one way.
struct TextRun {
  std::size_t start = 0;
  std::size_t size = 0;
  bool is_right_to_left = false;
};

/// For one line of valid UTF-8, by Unicode's bidirectional algorithm.
std::vector<TextRun> runs_from_left_to_right(std::string_view text);

/// A line for a font that only puts one letter after another: Hebrew and Arabic are turned round,
/// and Arabic letters get the forms that join them.
std::string from_left_to_right(const std::string& text);

/// "'ก' (U+0E01, THAI CHARACTER KO KAI)", for valid UTF-8.
std::string first_character_named(std::string_view text);

}  // namespace boids
