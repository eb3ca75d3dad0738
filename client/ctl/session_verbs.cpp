// session, cluster, lock, unlock and restore.
#include <fmt/format.h>

#include "client/ctl/verbs.hpp"
#include "common/core/text.hpp"
#include "common/wire/locks.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

Json session_json(const v1::SessionInfo& session) {
  Json json{{"name", session.name()},         {"url", session.url()},
            {"scenario", session.scenario()}, {"tick", session.tick()},
            {"boids", session.boids()},       {"members", session.members_size()},
            {"paused", session.paused()},     {"asleep", session.asleep()},
            {"server", session.server()}};
  json.update(to_json(session.policy()));
  return json;
}

Result<Output> list_sessions(Context& context) {
  const auto reply = TRY(context.call_in_lobby(wire::bare_request(v1::Request::kListSessions)));
  Json list = Json::array();
  Rows rows{{"name", "scenario", "boids", "members", "state"}};
  for (const v1::SessionInfo& session : reply.sessions().sessions()) {
    list.push_back(session_json(session));
    const std::string policy = policy_text(session.policy());
    const char* const pace = session.paused() ? "paused" : "running";
    rows.push_back({session.name(), session.scenario(), std::to_string(session.boids()),
                    std::to_string(session.members_size()),
                    (session.asleep() ? "asleep" : pace) + (policy.empty() ? "" : ", " + policy)});
  }
  return Output{list, table(rows)};
}

Result<Output> show_cluster(Context& context) {
  const auto reply = TRY(context.call_in_lobby(wire::bare_request(v1::Request::kGetCluster)));
  Json list = Json::array();
  Rows rows{{"server", "version", "cores", "load", "connections", "boids", "sessions"}};
  for (const v1::ServerInfo& server : reply.cluster().servers()) {
    std::vector<std::string> names;
    std::uint64_t boids = 0;
    for (const v1::SessionInfo& session : server.sessions()) {
      names.push_back(session.name());
      boids += session.boids();
    }
    list.push_back({{"url", server.url()},
                    {"version", server.version()},
                    {"cores", server.cores()},
                    {"load", server.load()},
                    {"connections", server.connections()},
                    {"boids", boids},
                    {"sessions", names}});
    rows.push_back({server.url(), server.version(), std::to_string(server.cores()),
                    fmt::format("{:.1f}%", 100 * server.load()),
                    std::to_string(server.connections()), std::to_string(boids), joined(names)});
  }
  return Output{list, table(rows)};
}

Result<Output> make_session(Context& context, const v1::Request& request) {
  const auto reply = TRY(context.call_in_lobby(request));
  if (reply.sessions().sessions().empty()) return Error{"the server's reply names no session"};
  const v1::SessionInfo& session = reply.sessions().sessions(0);
  return Output{session_json(session), printable(session.url())};
}

struct SessionArguments {
  std::string name;
  std::string from;
  ResetArguments start;
  std::optional<std::size_t> run_on;
  std::optional<double> minutes;
  std::optional<std::uint64_t> player_boids;
};

Result<Output> create_session(Context& context, const SessionArguments& arguments) {
  v1::Request request;
  request.mutable_create_session()->set_name(printable(arguments.name));
  context.options.lobby = true;
  TRY(arguments.start.write(context, *request.mutable_create_session()->mutable_start()));
  return make_session(context, request);
}

Result<Output> copy_session(Context& context, const SessionArguments& arguments) {
  v1::Request request;
  request.mutable_copy_session()->set_from(printable(arguments.from));
  request.mutable_copy_session()->set_name(printable(arguments.name));
  return make_session(context, request);
}

Result<Output> delete_session(Context& context, const SessionArguments& arguments) {
  v1::Request request;
  request.mutable_delete_session()->set_name(printable(arguments.name));
  TRY(context.call_in_lobby(request));
  return Output{{{"name", arguments.name}}, "deleted " + printable(arguments.name)};
}

Result<Output> configure_session(Context& context, const SessionArguments& arguments) {
  if (!arguments.run_on && !arguments.minutes && !arguments.player_boids)
    return Error{"give --run-on, --return-after or --player-boids"};
  v1::Request request;
  if (arguments.run_on) request.mutable_configure()->set_run_on(*arguments.run_on == 1);
  if (arguments.minutes) request.mutable_configure()->set_return_after_minutes(*arguments.minutes);
  if (arguments.player_boids)
    request.mutable_configure()->set_player_boids(
        static_cast<std::uint32_t>(*arguments.player_boids));
  return context.command(request, "configured");
}

Result<Output> set_lock(Context& context, const wire::LockInfo& lock) {
  v1::Request request;
  request.mutable_configure()->set_lock(lock.lock);
  return context.command(request, lock.deed);
}

void add_session_group(Verbs& verbs) {
  auto& arguments = verbs.arguments<SessionArguments>();
  const cli::Command group =
      verbs.group("session", "List, create, copy, delete or configure the server's sessions");
  group.examples({"boidsctl session create class --scenario hunt",
                  "boidsctl --session class status", "boidsctl session copy class afternoon",
                  "boidsctl --session wall session configure --run-on true --return-after 10"});
  verbs.add(group, "list", "Show the sessions, without waking any", list_sessions);

  const cli::Command create = verbs.add(group, "create", "Start a new session, and print its URL",
                                        create_session, arguments);
  create.argument({"session-name", "NAME", "Its name: up to 32 of a-z, 0-9, - and _"},
                  arguments.name);
  arguments.start.declare(
      create, "--scenario",
      "A built-in scenario, or a TOML file on this machine (default: murmuration)");

  const cli::Command copy =
      verbs.add(group, "copy", "Start a new session in exactly another's state, and print its URL",
                copy_session, arguments);
  copy.argument({"from", "NAME", "The session to copy"}, arguments.from);
  copy.argument({"session-name", "NAME", "The new session"}, arguments.name);

  verbs.add(group, "delete", "Delete a session and its tokens for good", delete_session, arguments)
      .argument({"session-name", "NAME", "The session to delete"}, arguments.name);

  const cli::Command configure = verbs.add(
      group, "configure", "Choose how the session runs unattended, and limit the players' boids",
      configure_session, arguments);
  configure.choice(
      {"--run-on", "true|false", "Keep stepping with nobody connected, instead of sleeping"},
      {"false", "true"}, arguments.run_on);
  configure.number(
      {"--return-after", "MINUTES",
       "Go back to the last reset when nobody has done anything for this long; 0 is never"},
      arguments.minutes, 0, wire::max_return_minutes);
  configure.whole(
      {"--player-boids", "N", "Players cannot take the world past this many boids; 0 is no limit"},
      arguments.player_boids, 0, max_boids);
}

}  // namespace

void add_session_verbs(Verbs& verbs) {
  verbs.add(
      "restore",
      "Bring back the world that the last reset, import or bookmark replaced. Run it again to "
      "undo that",
      bare_command(v1::Request::kRestore, "restored the earlier world"));
  add_session_group(verbs);
  verbs.add("cluster", "Show the servers, with their load and the sessions that they run",
            show_cluster);

  auto& level = verbs.arguments<std::optional<std::size_t>>();
  verbs
      .add("lock", "Stop players from changing the rules, the world, or anything",
           [&level](Context& context) { return set_lock(context, wire::locks.at(*level + 1)); })
      .examples({"boidsctl lock rules", "boidsctl lock edits", "boidsctl lock all"})
      .choice({"level", "rules|edits|all",
               "With rules, players can still spawn, erase and place. With edits, they only scare, "
               "lure and pilot"},
              {"rules", "edits", "all"}, level)
      .required();
  verbs.add("unlock", "Remove the lock, so that players can change everything again",
            [](Context& context) { return set_lock(context, wire::locks[0]); });
}

}  // namespace boids::ctl
