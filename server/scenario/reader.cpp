#include "server/scenario/reader.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <vector>

#include <toml++/toml.h>

#include "common/core/encoding.hpp"
#include "common/core/text.hpp"
#include "server/sim/assignments.hpp"

namespace boids::scenario {
namespace {

/// The parser recurses once for each part of a dotted key, and has no limit of its own.
constexpr std::size_t max_dots_in_a_line = 100;

struct Entry {
  std::string key;
  const toml::node* node;
};

/// A table's entries in the order that they were written.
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

class Reader {
 public:
  explicit Reader(const std::string& label) : label_(printable(label, 200)) {
    scenario_.name = printable(std::filesystem::path(label).stem().string(), 64);
    scenario_.settings = sim::default_settings();
  }

  Result<sim::Scenario> read(const std::string& text) {
    if (auto shallow = check_depth(text); !shallow) return shallow.error();
    toml::table root;
    try {
      root = toml::parse(text);
    } catch (const toml::parse_error& failure) {
      return at_line(Error{printable(failure.description())}, failure.source().begin.line);
    }
    // The version comes first: a newer file would otherwise fail on whatever is new in it.
    if (auto known = check_format(root); !known) return known.error();
    for (const Entry& entry : entries_of(root)) {
      if (auto done = read_entry(entry.key, *entry.node); !done) return done.error();
    }
    return scenario_;
  }

 private:
  Error at_line(const Error& error, std::size_t line) const {
    return error.at(label_ + ":" + std::to_string(line));
  }
  Error at(const toml::node& node, const Error& error) const {
    return at_line(error, node.source().begin.line);
  }

  Result<> check_depth(std::string_view text) const {
    std::size_t line = 1;
    std::size_t dots = 0;
    for (const char letter : text) {
      if (letter == '\n') {
        ++line;
        dots = 0;
      } else if (letter == '.' && ++dots > max_dots_in_a_line) {
        return at_line(Error{"a line may have at most " + counted(max_dots_in_a_line, "dot")},
                       line);
      }
    }
    return Done{};
  }

  Result<> check_format(const toml::table& root) const {
    const toml::node* const node = root.get("format");
    if (node == nullptr) return Done{};
    const std::int64_t format = node->value_or(std::int64_t{0});
    if (format < 1) return at(*node, Error{"format must be a whole number, such as 1", "format"});
    if (format <= format_version) return Done{};
    return at(*node, Error{"this file has format " + std::to_string(format) +
                               ", but this release reads up to " + std::to_string(format_version) +
                               "; use a newer release",
                           "format"});
  }

  Result<> read_entry(const std::string& key, const toml::node& node) {
    if (key == "format") return Done{};
    if (key == "description") {
      if (!node.is_string()) return at(node, Error{"description must be text in quotes", key});
      scenario_.description = printable(node.as_string()->get(), 200);
      return Done{};
    }
    if (key == "seed") {
      const std::int64_t seed = node.is_number() ? node.value_or(std::int64_t{-1}) : -1;
      if (seed < 0) return at(node, Error{"seed must be a whole number, 0 or more", key});
      scenario_.seed = static_cast<std::uint64_t>(seed);
      return Done{};
    }
    return read_parameters(key, node);
  }

  Result<> read_parameters(const std::string& key, const toml::node& node) {
    if (const toml::table* const table = node.as_table(); table != nullptr && key.size() < 200) {
      for (const Entry& entry : entries_of(*table)) {
        if (auto done = read_parameters(key + "." + entry.key, *entry.node); !done) return done;
      }
      return Done{};
    }
    const auto value = value_of(node);
    if (!value)
      return at(node, Error{in_quotes(key) + " must be a number, true, false or text", key});
    const sim::Assignment assignment{key, *value};
    auto settings = sim::assigned(scenario_.settings, {&assignment, 1});
    if (!settings) return at(node, settings.error());
    scenario_.settings = std::move(*settings);
    return Done{};
  }

  std::string label_;
  sim::Scenario scenario_;
};

}  // namespace

Result<sim::Scenario> parse_scenario(std::string_view content, const std::string& label) {
  return Reader(label).read(as_utf8(content));
}

}  // namespace boids::scenario
