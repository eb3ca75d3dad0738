// add, list, move and remove, for each kind of thing.
#include <fmt/core.h>

#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

struct Arguments {
  v1::Thing::Kind kind{};
  std::string name;
  std::optional<std::uint64_t> id;  ///< None: all.
  std::optional<Vec2> at;
};

Json to_json(const v1::Thing& thing) {
  return {{"id", thing.id()}, {"x", widened(thing.at().x())}, {"y", widened(thing.at().y())}};
}

Result<> add(Context& context, const Arguments& arguments) {
  v1::Request request;
  v1::Thing& thing = *request.mutable_place()->mutable_thing();
  thing.set_kind(arguments.kind);
  if (arguments.at) *thing.mutable_at() = wire::to_wire(*arguments.at);
  const auto reply = context.call(request);
  if (!reply) return reply.error();
  for (const v1::Thing& placed : reply->things().things()) {
    Json fields = to_json(placed);
    fields["tick"] = reply->tick();
    context.print(fields, fmt::format("placed {} {} at {:g},{:g}", arguments.name, placed.id(),
                                      placed.at().x(), placed.at().y()));
  }
  return Done{};
}

Result<> list(Context& context, const Arguments& arguments) {
  v1::Request request;
  request.mutable_list_things()->set_kind(arguments.kind);
  const auto reply = context.call(request);
  if (!reply) return reply.error();
  Json things = Json::array();
  Rows rows(1);
  for (const v1::Thing& thing : reply->things().things()) {
    things.push_back(to_json(thing));
    rows.front().clear();
    rows.emplace_back();
    for (const auto& [column, value] : things.back().items()) {
      rows.front().push_back(column);
      rows.back().push_back(value.is_number_float() ? fmt::format("{:g}", value.get<double>())
                                                    : value.dump());
    }
  }
  context.print(things, things.empty() ? "no " + arguments.name + "s" : table(rows));
  return Done{};
}

Result<> move(Context& context, const Arguments& arguments) {
  v1::Request request;
  v1::Move& out = *request.mutable_move();
  out.set_kind(arguments.kind);
  out.set_id(static_cast<std::uint32_t>(*arguments.id));
  *out.mutable_to() = wire::to_wire(*arguments.at);
  return context.command(request, fmt::format("moved {} {}", arguments.name, *arguments.id));
}

Result<> remove(Context& context, const Arguments& arguments) {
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

void add_kind(Verbs& verbs, v1::Thing::Kind kind, const std::string& name,
              const std::string& help) {
  Arguments& arguments = verbs.arguments<Arguments>() = {kind, name};
  const cli::Command group = verbs.group(name, help);
  const auto verb = [&](const char* word, const std::string& does, auto action) {
    return verbs.add(group, word, does,
                     [&arguments, action](Context& context) { return action(context, arguments); });
  };
  const std::string prefix = "boidsctl " + name;
  group.examples({prefix + " add --at 300,200", prefix + " list", prefix + " move 3 --to 500,400",
                  prefix + " remove 3", prefix + " remove all"});

  verb("add", "Place a " + name, add)
      .point({"--at", "X,Y", "Where (default: a random place)"}, arguments.at);
  verb("list", "Show each " + name + " with its id", list);

  const cli::Command mover = verb("move", "Put a " + name + " somewhere else", move);
  mover.whole({"id", "ID", "Which"}, arguments.id, 0, UINT32_MAX).required();
  mover.point({"--to", "X,Y", "Where"}, arguments.at).required();

  verb("remove", "Take a " + name + " away", remove)
      .option({"id", "ID|all", "Which"},
              [&arguments](const std::string& text) -> Result<> {
                arguments.id = parse_unsigned(text);
                if (text == "all" || (arguments.id && *arguments.id <= UINT32_MAX)) return Done{};
                return Error{"must be a number or 'all', not " + in_quotes(text)};
              })
      .required();
}

}  // namespace

void add_thing_verbs(Verbs& verbs) {
  add_kind(verbs, v1::Thing::KIND_PREDATOR, "predator", "Add, list, move or remove predators");
}

}  // namespace boids::ctl
