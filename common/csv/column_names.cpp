#include <algorithm>
#include <array>
#include <vector>

#include "common/core/text.hpp"
#include "common/csv/header.hpp"

namespace boids::csv {
namespace {

enum class Letter : std::uint8_t { other, lower, upper, digit };

Letter letter_at(std::string_view name, std::size_t i) {
  const auto byte = static_cast<unsigned char>(i < name.size() ? name[i] : ' ');
  if (byte >= '0' && byte <= '9') return Letter::digit;
  if (byte >= 'A' && byte <= 'Z') return Letter::upper;
  return (byte >= 'a' && byte <= 'z') || byte >= 0x80 ? Letter::lower : Letter::other;
}

/// "VXSplined2 (m)" has the words vx, splined and 2.
std::vector<std::string> words_of(std::string_view name) {
  name = name.substr(0, name.find_first_of("(["));
  std::vector<std::string> words;
  Letter last = Letter::other;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const Letter letter = letter_at(name, i);
    const bool starts_word =
        letter == Letter::upper
            ? last != Letter::upper || letter_at(name, i + 1) == Letter::lower
            : letter != last && !(letter == Letter::lower && last == Letter::upper);
    last = letter;
    if (letter == Letter::other) continue;
    if (starts_word) words.emplace_back();
    words.back() += static_cast<char>(letter == Letter::upper ? name[i] - 'A' + 'a' : name[i]);
  }
  return words;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool says_position(std::string_view word) { return is_one_of(word, {"pos", "position"}); }
bool says_velocity(std::string_view word) {
  return is_one_of(word, {"v", "vel", "velocity", "speed"});
}

/// Takes the axis out of a word such as x, vx, xpos or cx.
std::optional<char> take_axis(std::string& word) {
  for (const std::size_t at : {word.size() - 1, std::size_t{0}}) {
    const char axis = word[at];
    const std::string rest = std::string(word).erase(at, 1);
    if (axis >= 'x' && axis <= 'z' &&
        (rest.empty() || rest == "c" || says_position(rest) || says_velocity(rest))) {
      word = rest;
      return axis;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string_view Coordinate::column() const {
  static constexpr std::array<std::string_view, 6> names{"x", "y", "z", "vx", "vy", "vz"};
  return names.at(static_cast<std::size_t>(axis - 'x') + (is_velocity ? 3 : 0));
}

std::optional<Coordinate> coordinate_in(std::string_view name) {
  if (name.find_first_of("xyzXYZ") == std::string_view::npos) return std::nullopt;
  Coordinate found;
  int axes = 0;
  for (std::string& word : words_of(name)) {
    if (const auto axis = take_axis(word)) {
      found.axis = *axis;
      ++axes;
    }
    if (is_one_of(word, {"a", "acc", "accel", "acceleration"})) return std::nullopt;
    if (says_velocity(word)) {
      found.is_velocity = true;
    } else if (!says_position(word)) {
      found.stem += word;
    }
  }
  return axes == 1 ? std::optional(found) : std::nullopt;
}

std::string plain_name(std::string_view name) { return joined(words_of(name), ""); }

}  // namespace boids::csv
