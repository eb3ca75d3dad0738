#include "client/viewer/shared_data.hpp"

#include "client/viewer/input/tools.hpp"
#include "client/viewer/preferences/colours.hpp"
#include "common/core/embedded.hpp"
#include "common/core/require.hpp"

namespace boids::viewer {

const nlohmann::ordered_json& shared_data() {
  static const auto data = nlohmann::ordered_json::parse(embedded::shared("shared.json"));
  return data;
}

void from_json(const nlohmann::ordered_json& text, Colour& colour) {
  colour = Colour::of(parse_colour(text.get<std::string>()).value());
}

Colour palette::named(const char* name) { return shared_data().at("palette").at(name); }
std::vector<Colour> palette::list_named(const char* name) { return shared_data().at(name); }

const std::vector<ToolInfo>& tools() {
  static const auto table = [] {
    std::vector<ToolInfo> all;
    for (const auto& [name, row] : shared_data().at("tools").items()) {
      ToolInfo tool{static_cast<Tool>(all.size()), row.at("key").get<std::string>().at(0), name,
                    row.at("hint"), row.value("needs", "")};
      tool.name[0] = static_cast<char>(std::toupper(name[0]));
      if (row.contains("inViewer")) tool.hint += " " + row.value("inViewer", "");
      if (v1::Thing::Kind kind{}; v1::Thing::Kind_Parse(row.value("places", ""), &kind))
        tool.places = kind;
      all.push_back(std::move(tool));
    }
    require(all.back().tool == Tool::inspect, "each tool in shared.json has an enumerator");
    return all;
  }();
  return table;
}

}  // namespace boids::viewer
