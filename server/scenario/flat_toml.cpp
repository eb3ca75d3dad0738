#include "server/scenario/flat_toml.hpp"

#include <algorithm>

#include "common/core/text.hpp"
#include "server/scenario/toml_document.hpp"

namespace boids::scenario {
namespace {

void flatten(const std::string& key, const toml::node& node, bool in_list,
             std::vector<FlatEntry>& out) {
  const auto note_empty = [&] {
    out.push_back(
        {.key = key, .line = node.source().begin.line, .in_list = in_list, .is_empty = true});
  };
  if (const auto* const table = node.as_table()) {
    if (table->empty() && !key.empty()) note_empty();
    for (const auto& [name, child] : *table)
      flatten((key.empty() ? "" : key + ".").append(name.str()), child, in_list, out);
  } else if (const auto* const list = node.as_array()) {
    if (list->empty()) note_empty();
    for (const toml::node& element : *list) flatten(key, element, /*in_list=*/true, out);
  } else {
    std::string value = node.value_exact<std::string>().value_or("a date or time");
    if (const auto* const whole = node.as_integer()) value = std::to_string(whole->get());
    if (const auto* const real = node.as_floating_point()) value = number_text(real->get());
    if (const auto* const flag = node.as_boolean()) value = flag->get() ? "true" : "false";
    out.push_back({key, value, node.source().begin.line, in_list});
  }
}

}  // namespace

Result<std::vector<FlatEntry>> read_flat_toml(std::string_view content, const std::string& label) {
  const auto root = TRY(parse_toml(as_utf8(content), printable(label)));
  std::vector<FlatEntry> entries;
  flatten("", root, /*in_list=*/false, entries);
  std::ranges::stable_sort(entries, {}, &FlatEntry::line);
  return entries;
}

}  // namespace boids::scenario
