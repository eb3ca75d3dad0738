#include <algorithm>
#include <set>

#include <toml++/toml.h>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/core/thing_kinds.hpp"
#include "common/tracing/pixels.hpp"
#include "common/tracing/toml_depth.hpp"
#include "common/tracing/tracing.hpp"

namespace boids::tracing {
namespace {

std::set<std::string> picture_names(const std::string& text) {
  std::set<std::string> names;
  if (line_with_too_many_dots(text)) return names;
  try {
    const toml::table root = toml::parse(text);
    if (const toml::array* places = root["place"].as_array()) {
      for (const toml::node& place : *places) {
        if (const auto name = toml::node_view(place)["picture"].value<std::string>())
          names.insert(*name);
      }
    }
  } catch (const toml::parse_error&) {
    return {};
  }
  return names;
}

}  // namespace

Result<std::map<std::string, std::string>> pictures_of(std::string_view toml_content,
                                                       const std::filesystem::path& file,
                                                       std::size_t max_bytes_in_all) {
  constexpr std::size_t max_pictures = kind_info(ThingKind::zone).limit;
  const std::set<std::string> names = picture_names(as_utf8(toml_content));
  const std::string label = printable(input_name(file));
  if (names.size() > max_pictures)
    return picture_error("a scenario may have " + counted(max_pictures, "picture")).at(label);

  const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
  std::vector<std::pair<std::string, std::string>> files;
  files.reserve(names.size());
  for (const std::string& name : names)
    files.emplace_back(name, TRY(read_file(folder / name, max_picture_bytes).at(label)));

  // The small ones go first, and leave the rest of their shares to the large.
  std::ranges::stable_sort(files, {}, [](const auto& each) { return each.second.size(); });
  std::map<std::string, std::string> pictures;
  for (auto& [name, bytes] : files) {
    const std::size_t share = max_bytes_in_all / (files.size() - pictures.size());
    std::string shrunk =
        TRY(shrunk_picture(std::move(bytes), share).at(label + ": " + printable(name)));
    max_bytes_in_all -= shrunk.size();
    pictures.emplace(name, std::move(shrunk));
  }
  return pictures;
}

}  // namespace boids::tracing
