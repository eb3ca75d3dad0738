#include "client/ctl/things.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "client/sdk/uploads.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

Json path_json(const Path& path) {
  Json corners = Json::array();
  for (const Vec2 corner : path) corners.push_back({widened(corner.x), widened(corner.y)});
  return corners;
}

void add_zone_fields(const v1::Thing& thing, Json& fields) {
  const v1::Zone& zone = thing.zone();
  const Outline outline = wire::outline_of(zone);
  const Does does = wire::from_wire(zone.does());
  fields["name"] = zone.name();
  fields["does"] = does_names.at(static_cast<std::size_t>(does));
  fields["species"] = zone.species();
  fields["team"] = zone.team();
  if (does == Does::emit) fields["rate"] = widened(thing.rate());
  if (outline.empty()) return;
  fields.erase("radius");
  const Rect box = bounds_of(outline);
  fields["box"] = {widened(box.min.x), widened(box.min.y), widened(box.size().x),
                   widened(box.size().y)};
  fields["corners"] = corners_of(outline);
  for (const Path& path : outline) fields["outline"].push_back(path_json(path));
}

Json thing_json(const v1::Thing& thing) {
  Json fields{{"id", thing.id()}, {"x", widened(thing.at().x())}, {"y", widened(thing.at().y())}};
  if (thing.has_to()) {
    fields["to_x"] = widened(thing.to().x());
    fields["to_y"] = widened(thing.to().y());
  }
  if (thing.has_radius()) fields["radius"] = widened(thing.radius());
  if (thing.has_strength()) fields["strength"] = widened(thing.strength());
  if (thing.at().has_z()) fields["z"] = widened(thing.at().z());
  if (const Path via = wire::from_wire(thing.via()); !via.empty()) {
    fields["corners"] = via.size();
    fields["via"] = path_json(via);
  }
  if (thing.has_zone()) add_zone_fields(thing, fields);
  return fields;
}

std::string cell_text(const Json& value) {
  if (value.is_number_float()) return fmt::format("{:g}", value.get<double>());
  if (const auto* text = value.get_ptr<const std::string*>()) return text->empty() ? "-" : *text;
  if (!value.is_array()) return value.is_null() ? "-" : value.dump();
  std::vector<std::string> parts;
  for (const Json& part : value) parts.push_back(cell_text(part));
  return joined(parts, ",");
}

/// With the columns that any of them has.
std::string table_of(Json things) {
  for (Json& each : things) {
    if (each.value("team", 0) == 0) each.erase("team");
  }
  Rows rows(things.size() + 1);
  for (const char* column : {"id", "x", "y", "to_x", "to_y", "radius", "strength", "z", "name",
                             "does", "species", "team", "rate", "box", "corners"}) {
    if (std::ranges::none_of(things, [&](const Json& each) { return each.contains(column); }))
      continue;
    rows.front().emplace_back(column);
    for (std::size_t i = 0; i < things.size(); ++i)
      rows[i + 1].push_back(cell_text(things[i].value(column, Json())));
  }
  return table(rows);
}

Result<v1::Reply> all_of_kind(Context& context, ThingKind kind) {
  v1::Request request;
  request.mutable_list_things()->set_kind(wire::to_wire(kind));
  return context.call(request);
}

Result<std::uint32_t> chosen_id(Context& context, const ThingArguments& arguments) {
  if (const auto id = parse_unsigned(arguments.which); id && *id <= UINT32_MAX)
    return static_cast<std::uint32_t>(*id);
  const auto reply = TRY(all_of_kind(context, ThingKind::zone));
  std::vector<std::string> names;
  for (const v1::Thing& thing : reply.things().things()) {
    if (thing.zone().name() == arguments.which) return thing.id();
    names.push_back(thing.zone().name());
  }
  const std::string guess = did_you_mean(arguments.which, names);
  return Error::not_found("there is no zone " + in_quotes(arguments.which) +
                          (guess.empty() ? "; 'boidsctl zone list' shows those there are" : guess));
}

Result<v1::Drawing> drawing_of(Context& context, const ThingArguments& arguments) {
  v1::Drawing drawing;
  if (arguments.box) *drawing.mutable_box() = *arguments.box;
  if (arguments.text) {
    drawing.set_text(*arguments.text);
  } else {
    const std::size_t limit = TRY(context.message_limit());
    drawing.set_picture(TRY(sdk::picture_file(*arguments.picture, limit)));
  }
  return drawing;
}

v1::Zone::Does does_of(const ThingArguments& arguments) {
  return arguments.does ? wire::to_wire(static_cast<Does>(*arguments.does))
                        : v1::Zone::DOES_UNSPECIFIED;
}

v1::Thing thing_of(const ThingArguments& arguments) {
  v1::Thing thing;
  thing.set_kind(wire::to_wire(arguments.kind));
  if (arguments.at) *thing.mutable_at() = wire::to_wire(*arguments.at);
  if (arguments.to) *thing.mutable_to() = wire::to_wire(*arguments.to);
  if (arguments.radius) thing.set_radius(static_cast<float>(*arguments.radius));
  if (arguments.strength) thing.set_strength(static_cast<float>(*arguments.strength));
  if (arguments.rate) thing.set_rate(static_cast<float>(*arguments.rate));
  const bool is_zone = arguments.kind == ThingKind::zone;
  if (!arguments.corners.empty()) {
    *(is_zone ? thing.mutable_zone()->add_outline() : thing.mutable_via()) =
        wire::to_wire(arguments.corners);
  }
  if (is_zone) {
    thing.mutable_zone()->set_name(printable(arguments.which));
    thing.mutable_zone()->set_does(does_of(arguments));
    thing.mutable_zone()->set_species(printable(arguments.species.value_or("")));
    thing.mutable_zone()->set_team(static_cast<std::uint32_t>(arguments.team.value_or(0)));
  }
  return thing;
}

}  // namespace

Result<Output> add_thing(Context& context, const ThingArguments& arguments) {
  v1::Request request;
  const v1::Thing& thing = *request.mutable_place()->mutable_thing() = thing_of(arguments);
  if (arguments.has_drawing())
    *request.mutable_place()->mutable_drawing() = TRY(drawing_of(context, arguments));
  const auto reply = TRY(context.call(request));
  if (reply.things().things().empty()) return Error{"the server's reply names no thing"};
  const v1::Thing& placed = reply.things().things(0);
  if (kind_info(arguments.kind).is_upright() && (thing.at().has_z() || thing.to().has_z()))
    cli::warn("a " + arguments.kind_name() + " stands from floor to ceiling, so its z is dropped");
  Json fields = thing_json(placed);
  fields["tick"] = reply.tick();
  const v1::Point& at = placed.at();
  return Output{
      fields, fmt::format("placed {} {} at {:g},{:g}{}", arguments.kind_name(), placed.id(), at.x(),
                          at.y(), at.has_z() ? fmt::format(",{:g}", at.z()) : "")};
}

Result<Output> list_things(Context& context, const ThingArguments& arguments) {
  const auto reply = TRY(all_of_kind(context, arguments.kind));
  Json things = Json::array();
  for (const v1::Thing& thing : reply.things().things()) things.push_back(thing_json(thing));
  return Output{things, things.empty() ? "no " + arguments.kind_name() + "s" : table_of(things)};
}

Result<Output> move_thing(Context& context, const ThingArguments& arguments) {
  v1::Request request;
  v1::Move& out = *request.mutable_move();
  out.set_kind(wire::to_wire(arguments.kind));
  out.set_id(TRY(chosen_id(context, arguments)));
  if (arguments.to) *out.mutable_to() = wire::to_wire(*arguments.to);
  if (arguments.end) *out.mutable_end() = wire::to_wire(*arguments.end);
  if (arguments.radius) out.set_radius(static_cast<float>(*arguments.radius));
  if (arguments.strength) out.set_strength(static_cast<float>(*arguments.strength));
  if (arguments.species) out.set_species(printable(*arguments.species));
  if (arguments.team) out.set_team(static_cast<std::uint32_t>(*arguments.team));
  out.set_does(does_of(arguments));
  if (arguments.has_drawing()) {
    *out.mutable_drawing() = TRY(drawing_of(context, arguments));
  } else if (arguments.box) {
    *out.mutable_box() = *arguments.box;
  }
  return context.command(request, fmt::format("{} {} {}", arguments.to ? "moved" : "changed",
                                              arguments.kind_name(), arguments.which));
}

Result<Output> remove_thing(Context& context, const ThingArguments& arguments) {
  v1::Request request;
  v1::Remove& out = *request.mutable_remove();
  out.set_kind(wire::to_wire(arguments.kind));
  if (arguments.which == "all") {
    out.set_all(true);
    return context.command(request, "removed every " + arguments.kind_name());
  }
  out.set_id(TRY(chosen_id(context, arguments)));
  return context.command(request, "removed " + arguments.kind_name() + " " + arguments.which);
}

}  // namespace boids::ctl
