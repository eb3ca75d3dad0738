#include <filesystem>
#include <tuple>

#include <nlohmann/json.hpp>

#include "client/viewer/preferences/preferences.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/net/address.hpp"

namespace boids::viewer {
namespace {

using Json = nlohmann::json;

constexpr int preference_format = 1;
constexpr std::size_t max_preference_bytes = 65536;

Result<Json> read_json(const std::string& path) {
  if (std::error_code unreadable; path.empty() || !std::filesystem::exists(path, unreadable))
    return Json{{"format", preference_format}};
  const auto content = TRY(read_file(path, max_preference_bytes));
  Json json = Json::parse(content, nullptr, false);
  if (!json.is_object() || !json["format"].is_number_integer())
    return Error{printable(path) + " is damaged; mend or delete it"};
  if (json["format"] > preference_format)
    return Error{printable(path) + " is from a newer release"};
  return json;
}

Json json_of(const Preferences& preferences) {
  Json json{{"width", preferences.width},
            {"height", preferences.height},
            {"name", preferences.name},
            {"recent", preferences.recent},
            {"unseen", preferences.unseen}};
  for (const Preference& row : preference_table()) {
    const std::string text = row.text(preferences);
    json[row.key] = row.is_bare() ? Json::parse(text) : Json(text);
  }
  return json;
}

std::string text_of(const Json& value) {
  if (value.is_structured()) return "";
  return value.is_string() ? value.get<std::string>() : value.dump();
}

}  // namespace

std::string preference_path() {
  return state_directory().empty() ? "" : state_directory() + "/viewer.json";
}

Result<Preferences> load_preferences(const std::string& path, Preferences preferences) {
  auto json = TRY(read_json(path));
  for (const Preference& row : preference_table())
    std::ignore = preferences.set(row.key, text_of(json[row.key]));
  preferences.width = static_cast<unsigned>(parse_unsigned(text_of(json["width"])).value_or(0));
  preferences.height = static_cast<unsigned>(parse_unsigned(text_of(json["height"])).value_or(0));
  if (json["name"].is_string()) preferences.name = text_of(json["name"]);
  for (const Json& each : json["recent"]) {
    const auto url = net::parse_url(text_of(each));
    if (url && preferences.recent.size() < Preferences::max_recent)
      preferences.recent.push_back(url->text());
  }
  for (const Json& each : json["unseen"]) preferences.unseen.insert(text_of(each));
  return preferences;
}

Result<> save_preferences(const std::string& path, const Preferences& before,
                          const Preferences& after) {
  if (path.empty() || before == after) return Done{};
  auto json = TRY(read_json(path));
  const Json old = json_of(before);
  const Json now = json_of(after);
  for (const auto& [key, value] : now.items()) {
    if (value != old[key]) json[key] = value;
  }
  TRY(make_private_directory(std::filesystem::path(path).parent_path()));
  return write_private_file(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace boids::viewer
