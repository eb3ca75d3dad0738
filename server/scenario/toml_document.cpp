#include "server/scenario/toml_document.hpp"

#include <algorithm>

#include "common/core/text.hpp"
#include "common/tracing/toml_depth.hpp"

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
  const auto place = [&](std::size_t line) { return label + ":" + std::to_string(line) + ": "; };
  if (const auto line = line_with_too_many_dots(text))
    return Error{place(*line) + "a line may have at most " + counted(max_dots_in_a_line, "dot")};
  try {
    return toml::parse(text, std::string_view(label));
  } catch (const toml::parse_error& failure) {
    const std::size_t line = failure.source().begin.line;
    return Error{place(line) + "this is not valid TOML: " + printable(failure.description()) +
                 syntax_hint(text, line)};
  }
}

Error at(const toml::node& node, const Error& error) {
  const toml::source_region& source = node.source();
  return error.at((source.path ? *source.path : "") + ":" + std::to_string(source.begin.line));
}

std::vector<KeyedNode> members_of(const toml::table& table) {
  std::vector<KeyedNode> members;
  for (const auto& [key, node] : table) members.push_back({std::string(key.str()), &node});
  std::ranges::stable_sort(members, std::less(),
                           [](const KeyedNode& each) { return each.node->source().begin; });
  return members;
}

std::vector<KeyedNode> leaves_of(const std::string& key, const toml::node& node) {
  constexpr std::size_t max_key_bytes = 200;  // Bounds the depth of the recursion.
  if (!node.is_table() || is_empty_table(node) || key.size() >= max_key_bytes)
    return {{key, &node}};
  std::vector<KeyedNode> leaves;
  for (const auto& [name, child] : members_of(*node.as_table()))
    std::ranges::move(leaves_of((key.empty() ? "" : key + ".").append(name), *child),
                      std::back_inserter(leaves));
  return leaves;
}

bool is_empty_table(const toml::node& node) { return node.is_table() && node.as_table()->empty(); }

std::int64_t whole_number_of(const toml::node& node) {
  return node.is_number() ? node.value_or(std::int64_t{-1}) : -1;
}

std::optional<sim::Value> value_of(const toml::node& node) {
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  if (const auto* real = node.as_floating_point()) return real->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* text = node.as_string()) return text->get();
  return std::nullopt;
}

Result<sim::Assignment> read_assignment(const KeyedNode& leaf, GivenKeys& given) {
  const auto& [key, node] = leaf;
  const auto value = value_of(*node);
  if (!value && key.ends_with("formula.colours"))
    return at(*node, {"write " + key + " as one text, such as \"#56b4e9,#d55e00\"", key});
  if (!value) return at(*node, {in_quotes(key) + " must be a number, true, false or text", key});
  if (!given.emplace(key, node).second) return at(*node, {key + " is given twice", key});
  return sim::Assignment{key, *value};
}

}  // namespace boids::scenario
