#include "server/scenario/toml_document.hpp"

#include "common/core/text.hpp"
#include "server/scenario/hints.hpp"

namespace boids::scenario {

Result<toml::table> parse_toml(const std::string& text, const std::string& label) {
  // The parser recurses once for each part of a dotted key, and has no limit of its own.
  constexpr std::size_t max_dots_in_a_line = 100;
  const auto at = [&](std::size_t line) { return label + ":" + std::to_string(line) + ": "; };
  std::size_t line = 1;
  std::size_t dots = 0;
  for (const char letter : text) {
    if (letter == '\n') {
      ++line;
      dots = 0;
    } else if (letter == '.' && ++dots > max_dots_in_a_line) {
      return Error{at(line) + "a line may have at most " + counted(max_dots_in_a_line, "dot")};
    }
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& failure) {
    line = failure.source().begin.line;
    return Error{at(line) + "this is not valid TOML: " + printable(failure.description()) +
                 syntax_hint(text, line)};
  }
}

}  // namespace boids::scenario
