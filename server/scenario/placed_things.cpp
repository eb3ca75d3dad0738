#include "server/scenario/placed_things.hpp"

#include <algorithm>
#include <functional>

#include "common/core/text.hpp"
#include "common/tracing/tracing.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/parameters/parameters.hpp"

namespace boids::scenario {
namespace {

std::optional<float> number_of(const toml::node& node) {
  const auto value = node.is_number() ? value_of(node) : std::nullopt;
  return value ? parse_float(sim::value_text(*value)) : std::nullopt;
}

/// Empty unless it is a list of nothing but numbers.
std::vector<float> numbers_of(const toml::node& node) {
  std::vector<float> numbers;
  for (std::size_t i = 0; node.is_array() && i < node.as_array()->size(); ++i) {
    const auto number = number_of((*node.as_array())[i]);
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

Result<Path> path_of(const std::string& key, const toml::node& node) {
  const Error wrong_shape{
      key + " must be a list of corners, such as [[100, 100], [300, 100], [200, 250]]", key};
  if (!node.is_array() || node.as_array()->empty()) return wrong_shape;
  Path path;
  for (const toml::node& corner : *node.as_array()) {
    const std::vector<float> xy = numbers_of(corner);
    if (xy.size() != 2) return wrong_shape;
    path.push_back({xy[0], xy[1]});
  }
  return path;
}

/// One path, or a list of them.
Result<Outline> outline_of(const toml::node& node) {
  if (!toml::node_view(node)[0][0].is_array()) return Outline{TRY(path_of("points", node))};
  Outline outline;
  for (const toml::node& each : *node.as_array()) outline.push_back(TRY(path_of("points", each)));
  return outline;
}

template <class Choices, class Name>
Result<std::size_t> choice_of(const std::string& key, const toml::node& node,
                              const Choices& choices, Name name_of) {
  std::vector<std::string> names;
  for (const auto& choice : choices) {
    if (node.value<std::string_view>() == std::invoke(name_of, choice)) return names.size();
    names.emplace_back(std::invoke(name_of, choice));
  }
  return Error{key + " must be one of " + joined(names) + ", in quotes", key};
}

Result<Tracing> traced_picture(const std::string& path, const Pictures& pictures) {
  auto found = pictures.find(path);
  if (found == pictures.end()) found = pictures.find(path.substr(path.find_last_of("/\\") + 1));
  if (found == pictures.end())
    return Error{
        "the picture " + in_quotes(path) + " did not come with the scenario; open the two together",
        "picture", Error::Code::not_found};
  auto traced = tracing::trace_picture(found->second);
  if (!traced) return traced.error().at(printable(path, 200));
  return traced;
}

Result<> read_text_field(const std::string& key, const std::string& text, const Pictures& pictures,
                         Placed& placed) {
  if (key == "name") placed.thing.name = text;
  if (key == "species") placed.thing.species = text;
  if (key == "text") placed.drawing = {TRY(tracing::trace_text(text))};
  if (key == "picture") placed.drawing = {TRY(traced_picture(text, pictures))};
  return Done{};
}

Result<> read_field(const std::string& key, const toml::node& node, const Pictures& pictures,
                    Placed& placed) {
  sim::Thing& thing = placed.thing;
  if (key == "kind") {
    thing.kind = thing_kinds.at(TRY(choice_of(key, node, thing_kinds, &ThingKindInfo::name))).kind;
  } else if (key == "does") {
    thing.does = static_cast<Does>(TRY(choice_of(key, node, does_names, std::identity())));
  } else if (key == "at" || key == "to") {
    const std::vector<float> xyz = numbers_of(node);
    if (xyz.size() != 2 && xyz.size() != 3)
      return Error{key + " must be two numbers, such as [300, 200], or three in a world with depth",
                   key};
    Point& point = key == "at" ? thing.at : thing.to;
    point = Point(xyz[0], xyz[1]);
    if (xyz.size() == 3) point.z = xyz[2];
  } else if (key == "radius" || key == "strength" || key == "rate") {
    if (!number_of(node)) return Error{key + " must be a number", key};
    (key == "radius" ? thing.radius
     : key == "rate" ? thing.rate
                     : thing.strength) = number_of(node);
  } else if (key == "name" || key == "species" || key == "text" || key == "picture") {
    if (!node.is_string()) return Error{key + " must be text in quotes", key};
    return read_text_field(key, node.as_string()->get(), pictures, placed);
  } else if (key == "team") {
    const auto team = node.is_integer() ? node.value<std::uint32_t>() : std::nullopt;
    if (!team) return Error{"team must be a whole number, such as 1", key};
    thing.team = *team;
  } else if (key == "points") {
    sim::set_outline(thing, TRY(outline_of(node)));
  } else if (key == "via") {
    thing.outline = sim::SharedOutline({TRY(path_of(key, node))});
  } else if (key != "box") {
    return Error{
        "a placed thing has kind, at, to, via, radius and strength, and a zone also name, does, "
        "species, team, rate, points, text, picture and box, but no " +
            in_quotes(key) + "; parameters go above the first [[place]]",
        "place"};
  }
  return Done{};
}

/// Whether the table has the keys that give its kind a shape.
Result<> check_keys(const toml::table& table, const ThingKindInfo& kind) {
  const auto count = [&](std::initializer_list<const char*> keys) {
    return std::ranges::count_if(keys, [&](const char* key) { return table.contains(key); });
  };
  if (table.contains("to") != kind.two_ended)
    return Error{"a wall, and nothing else, needs its other end: to = [X, Y]", "kind"};
  if (table.contains("via") && !kind.two_ended) return Error{"only a wall has via", "via"};
  if (table.contains("box") && count({"text", "picture"}) == 0)
    return Error{"a box is only for a text or a picture", "box"};
  if (kind.kind != ThingKind::zone) {
    if (count({"points", "text", "picture"}) == 0) return Done{};
    return Error{"only a zone has points, a text or a picture", "kind"};
  }
  if (!table.contains("name")) return Error{"a zone needs a name: name = \"pen\"", "name"};
  if (count({"at", "points", "text", "picture"}) == 1) return Done{};
  return Error{"a zone needs just one of at, points, text and picture", "kind"};
}

}  // namespace

Result<> at_its_field(const toml::table& table, const Result<>& result) {
  const toml::node* const field =
      result || result.error().field == "kind" ? nullptr : table.get(result.error().field);
  return at(field != nullptr ? *field : table, result);
}

Result<Placed> read_thing(const toml::table& table, const Pictures& pictures) {
  Placed placed{{.scattered = !table.contains("at")}};
  for (const auto& [key, node] : members_of(table))
    TRY(at(*node, read_field(key, *node, pictures, placed)));
  if (!table.contains("kind")) return at(table, Error{"a placed thing needs a kind", "kind"});
  TRY(at_its_field(table, check_keys(table, kind_info(placed.thing.kind))));
  if (placed.drawing) sim::set_outline(placed.thing, placed.drawing->tracing.outline);
  if (const toml::node* const box = table.get("box")) {
    const std::vector<float> sides = numbers_of(*box);
    if (sides.size() != 4)
      return at(*box, Error{"box must be four numbers: [LEFT, TOP, WIDTH, HEIGHT]", "box"});
    placed.drawing->box = {{sides[0], sides[1]}, {sides[0] + sides[2], sides[1] + sides[3]}};
  }
  TRY(at_its_field(table, sim::check(placed.thing)));
  return placed;
}

}  // namespace boids::scenario
