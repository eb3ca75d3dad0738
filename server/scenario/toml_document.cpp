#include "server/scenario/toml_document.hpp"

#include <algorithm>

#include "common/core/text.hpp"

namespace boids::scenario {
namespace {

/// What to add to the message about a line, counted from 1, that the parser refused. May be empty.
std::string syntax_hint(std::string_view text, std::size_t line) {
  for (; line > 1 && !text.empty(); --line)
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  text = trimmed(text.substr(0, text.find('\n')));
  const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
  if (!std::ranges::all_of(text, is_ascii) && printable(text).find("\uFFFD") != std::string::npos)
    return "; save the file as UTF-8";
  const std::size_t equals = text.find('=');
  const std::string_view value = equals == text.npos ? "" : trimmed(text.substr(equals + 1));
  if (value.empty() || value.find_first_of("\"'[{") == 0) return "";
  if (value.find_first_of("0123456789+-.") != 0) return "; put text in straight quotes: \"text\"";
  return value.find(',') != value.npos ? "; write decimals with a point: 0.5" : "";
}

}  // namespace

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

std::vector<Entry> entries_of(const toml::table& table) {
  std::vector<Entry> entries;
  for (const auto& [key, node] : table) entries.push_back({std::string(key.str()), &node});
  std::ranges::stable_sort(entries, [](const Entry& a, const Entry& b) {
    return a.node->source().begin < b.node->source().begin;
  });
  return entries;
}

std::optional<sim::Value> value_of(const toml::node& node) {
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* text = node.as_string()) return text->get();
  return std::nullopt;
}

Result<sim::Assignment> assignment_of(const std::string& key, const toml::node& node) {
  if (const auto value = value_of(node)) return sim::Assignment{key, *value};
  return Error{in_quotes(key) + " must be a number, true, false or text", key};
}

}  // namespace boids::scenario
