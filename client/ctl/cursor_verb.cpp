#include <algorithm>

#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

struct CursorArguments {
  v1::Cursor::Mode mode{};
  std::optional<Point> at;
  std::optional<std::uint64_t> leader;
  std::optional<double> seconds;
};

/// The server does not answer a cursor, so this looks for whatever would make it do nothing.
Result<> check(sdk::Client& client, const CursorArguments& arguments) {
  if (!client.replica().may_play())
    return Error{"your cursor would do nothing: the session is locked, or you may only watch"};
  const Space space = client.replica().space();
  if (!space.contains(space.position_of(*arguments.at)))
    return Error{outside_text(space, *arguments.at)};
  if (!arguments.leader) return Done{};
  v1::Request request;
  request.mutable_list_things()->set_kind(v1::Thing::KIND_LEADER);
  const auto reply = TRY(client.call(request));
  if (std::ranges::count(reply.things().things(), *arguments.leader, &v1::Thing::id) != 0)
    return Done{};
  return Error{"there is no leader with id " + std::to_string(*arguments.leader)};
}

Result<Output> hold(Context& context, const CursorArguments& arguments) {
  v1::Cursor cursor;
  *cursor.mutable_at() = wire::to_wire(*arguments.at);
  cursor.set_mode(arguments.mode);
  cursor.set_leader(static_cast<std::uint32_t>(arguments.leader.value_or(0)));
  context.options.plays = true;
  sdk::Client& client = *TRY(context.join({}));
  TRY(check(client, arguments));
  client.set_cursor(cursor);
  context.print({{{"member", client.replica().you.id()}},
                 arguments.seconds ? "holding the cursor" : "holding the cursor until Ctrl-C"});
  const Time end = deadline_after(arguments.seconds);
  while (!client.gave_up() && Clock::now() < end) context.loop.run_one_until(end);
  if (!client.connected()) return Error{client.trouble()};
  return Output{};
}

}  // namespace

void add_cursor_verb(Verbs& verbs) {
  const cli::Command group = verbs.group(
      "cursor",
      "Join, and hold a cursor that scares, lures or pilots, or in a game leads your creature");
  group.examples(
      {"boidsctl cursor scare --at 300,200 --seconds 5", "boidsctl cursor pilot 1 --at 800,450"});
  const auto add = [&](const char* name, const char* help, v1::Cursor::Mode mode) {
    auto& arguments = verbs.arguments<CursorArguments>() = {mode};
    const cli::Command verb = verbs.add(group, name, help, hold, arguments);
    if (mode == v1::Cursor::MODE_OFF)
      verb.whole({"id", "ID", "The leader's id, from 'boidsctl leader list'"}, arguments.leader, 1,
                 UINT32_MAX)
          .required();
    verb.point({"--at", "X,Y[,Z]",
                mode == v1::Cursor::MODE_OFF ? "Where; with no Z, at mid-depth"
                                             : "Where; with no Z, at every height"},
               arguments.at)
        .required();
    add_seconds_flag(verb, arguments.seconds);
  };
  add("scare", "Boids flee the cursor as they would a predator", v1::Cursor::MODE_SCARE);
  add("lure", "Boids are drawn to the cursor", v1::Cursor::MODE_LURE);
  add("pilot", "A leader chases the cursor", v1::Cursor::MODE_OFF);
}

}  // namespace boids::ctl
