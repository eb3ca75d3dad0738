#include "server/scenario/hints.hpp"

#include <algorithm>

#include "common/core/text.hpp"
#include "server/sim/parameters/parameters.hpp"

namespace boids::scenario {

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

std::string table_hint(std::string_view key) {
  const std::size_t dot = key.find('.');
  if (dot == key.npos) return "";
  const std::string bare(key.substr(dot + 1));
  if (std::ranges::count(sim::parameters(), bare, &sim::Parameter::key) == 0) return "";
  return " (" + bare + " belongs above the first [table])";
}

}  // namespace boids::scenario
