// add, list, move and remove, for each kind of thing, and clear.
#include <fmt/format.h>

#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

struct ThingArguments {
  v1::Thing::Kind kind{};
  std::string name;
  std::optional<std::uint64_t> id;  ///< With none, `remove` takes them all.
  std::optional<Point> at;
  std::optional<Point> to;
  std::optional<double> radius;
  std::optional<double> strength;
};

Json thing_json(const v1::Thing& thing) {
  Json fields{{"id", thing.id()}, {"x", widened(thing.at().x())}, {"y", widened(thing.at().y())}};
  if (thing.has_to()) {
    fields["to_x"] = widened(thing.to().x());
    fields["to_y"] = widened(thing.to().y());
  }
  if (thing.has_radius()) fields["radius"] = widened(thing.radius());
  if (thing.has_strength()) fields["strength"] = widened(thing.strength());
  if (thing.at().has_z()) fields["z"] = widened(thing.at().z());
  return fields;
}

Result<Output> add(Context& context, const ThingArguments& arguments) {
  v1::Request request;
  v1::Thing& thing = *request.mutable_place()->mutable_thing();
  thing.set_kind(arguments.kind);
  if (arguments.at) *thing.mutable_at() = wire::to_wire(*arguments.at);
  if (arguments.to) *thing.mutable_to() = wire::to_wire(*arguments.to);
  if (arguments.radius) thing.set_radius(static_cast<float>(*arguments.radius));
  if (arguments.strength) thing.set_strength(static_cast<float>(*arguments.strength));
  const auto reply = TRY(context.call(request));
  if (reply.things().things().empty()) return Error{"the server's reply names no thing"};
  const v1::Thing& placed = reply.things().things(0);
  if (kind_info(*wire::from_wire(arguments.kind)).solid &&
      (thing.at().has_z() || thing.to().has_z()))
    cli::warn("a " + arguments.name + " stands from floor to ceiling, so its z is dropped");
  Json fields = thing_json(placed);
  fields["tick"] = reply.tick();
  const v1::Point& at = placed.at();
  return Output{fields,
                fmt::format("placed {} {} at {:g},{:g}{}", arguments.name, placed.id(), at.x(),
                            at.y(), at.has_z() ? fmt::format(",{:g}", at.z()) : "")};
}

Result<Output> list(Context& context, const ThingArguments& arguments) {
  v1::Request request;
  request.mutable_list_things()->set_kind(arguments.kind);
  const auto reply = TRY(context.call(request));
  Json things = Json::array();
  Rows rows(1);
  for (const v1::Thing& thing : reply.things().things()) {
    things.push_back(thing_json(thing));
    rows.front().clear();
    rows.emplace_back();
    for (const auto& [column, value] : things.back().items()) {
      rows.front().push_back(column);
      rows.back().push_back(value.is_number_float() ? fmt::format("{:g}", value.get<double>())
                                                    : value.dump());
    }
  }
  return Output{things, things.empty() ? "no " + arguments.name + "s" : table(rows)};
}

Result<Output> move(Context& context, const ThingArguments& arguments) {
  v1::Request request;
  v1::Move& out = *request.mutable_move();
  out.set_kind(arguments.kind);
  out.set_id(static_cast<std::uint32_t>(*arguments.id));
  *out.mutable_to() = wire::to_wire(*arguments.to);
  return context.command(request, fmt::format("moved {} {}", arguments.name, *arguments.id));
}

Result<Output> remove(Context& context, const ThingArguments& arguments) {
  v1::Request request;
  v1::Remove& out = *request.mutable_remove();
  out.set_kind(arguments.kind);
  if (!arguments.id) {
    out.set_all(true);
    return context.command(request, "removed every " + arguments.name);
  }
  out.set_id(static_cast<std::uint32_t>(*arguments.id));
  return context.command(request, fmt::format("removed {} {}", arguments.name, *arguments.id));
}

/// "Its radius (default: 12 times boid.radius)".
std::string help_for(const ThingKindInfo::Property& property) {
  const std::string times =
      property.factor == 0.5F ? "half of " : number_text(property.factor) + " times ";
  return fmt::format("{} (default: {}{})", property.meaning, property.factor == 1 ? "" : times,
                     property.parameter);
}

void add_shape_options(const cli::Command& verb, const ThingKindInfo& kind,
                       ThingArguments& arguments) {
  if (kind.count_parameter.empty()) {
    verb.point({"--at", "X,Y", kind.two_ended ? "One end" : "Its centre"}, arguments.at).required();
  } else {
    verb.point({"--at", "X,Y[,Z]", "Where; with no Z, at mid-depth (default: a random place)"},
               arguments.at);
  }
  if (kind.two_ended) verb.point({"--to", "X,Y", "The other end"}, arguments.to).required();
  if (kind.radius)
    verb.number({"--radius", "R", help_for(*kind.radius)}, arguments.radius, 0.001, 100'000);
  if (kind.strength)
    verb.number({"--strength", "S", help_for(*kind.strength)}, arguments.strength, -100, 100);
}

void add_kind(Verbs& verbs, const ThingKindInfo& kind, const std::string& help) {
  const std::string name(kind.name);
  ThingArguments& arguments = verbs.arguments<ThingArguments>() = {wire::to_wire(kind.kind), name};
  const cli::Command group = verbs.group(name, help);
  const auto verb = [&](const char* word, const std::string& does, auto action) {
    return verbs.add(group, word, does, action, arguments);
  };
  const std::string prefix = "boidsctl " + name;
  group.examples({prefix + " add --at 300,200" + (kind.two_ended ? " --to 300,500" : ""),
                  prefix + " list", prefix + " move 3 --to 500,400", prefix + " remove 3",
                  prefix + " remove all"});

  add_shape_options(verb("add", "Place a " + name, add), kind, arguments);
  verb("list", "Show each " + name + " with its id", list);

  const cli::Command mover = verb("move", "Put a " + name + " somewhere else", move);
  mover
      .whole({"id", "ID", "Its id, from 'boidsctl " + name + " list'"}, arguments.id, 0, UINT32_MAX)
      .required();
  mover
      .point({"--to", kind.solid ? "X,Y" : "X,Y[,Z]",
              kind.two_ended ? "Where its first end goes; the other follows"
              : kind.solid   ? "Where its centre goes"
                             : "Where; with no Z, it keeps its height"},
             arguments.to)
      .required();

  verb("remove", "Take a " + name + " away", remove)
      .option({"id", "ID|all", "Its id, or all to remove every " + name},
              [&arguments](const std::string& text) -> Result<> {
                arguments.id = parse_unsigned(text);
                if (text == "all" || (arguments.id && *arguments.id <= UINT32_MAX)) return Done{};
                return Error{"must be a number or 'all', not " + in_quotes(text)};
              })
      .required()
      .suggests({"all"});
}

}  // namespace

void add_thing_verbs(Verbs& verbs) {
  for (const ThingKindInfo& kind : thing_kinds)
    add_kind(verbs, kind, "Add, list, move or remove " + std::string(kind.description));
  verbs.add("clear", "Remove every placed thing, predators and leaders too",
            bare_command(v1::Request::kClear, "cleared"));
}

}  // namespace boids::ctl
