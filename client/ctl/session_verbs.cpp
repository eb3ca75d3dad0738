// session, cluster, lock, unlock and restore.
#include <fmt/format.h>

#include "client/ctl/reset_arguments.hpp"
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

Result<> list_sessions(Context& context) {
  v1::Request request;
  request.mutable_list_sessions();
  const auto reply = TRY(context.call_in_lobby(request));
  Json entries = Json::array();
  Rows rows{{"name", "scenario", "boids", "members", "state"}};
  for (const v1::SessionInfo& session : reply.sessions().sessions()) {
    entries.push_back(session_json(session));
    const std::string policy = policy_text(session.policy());
    const char* const pace = session.paused() ? "paused" : "running";
    rows.push_back({session.name(), session.scenario(), std::to_string(session.boids()),
                    std::to_string(session.members_size()),
                    (session.asleep() ? "asleep" : pace) + (policy.empty() ? "" : ", " + policy)});
  }
  context.print(entries, table(rows));
  return Done{};
}

Result<> show_cluster(Context& context) {
  v1::Request request;
  request.mutable_get_cluster();
  const auto reply = TRY(context.call_in_lobby(request));
  Json entries = Json::array();
  Rows rows{{"server", "version", "cores", "load", "connections", "boids", "sessions"}};
  for (const v1::ServerInfo& server : reply.cluster().servers()) {
    std::vector<std::string> names;
    std::uint64_t boids = 0;
    for (const v1::SessionInfo& session : server.sessions()) {
      names.push_back(session.name());
      boids += session.boids();
    }
    entries.push_back({{"url", server.url()},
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
  context.print(entries, table(rows));
  return Done{};
}

Result<> make_session(Context& context, const v1::Request& request) {
  const auto reply = TRY(context.call_in_lobby(request));
  for (const v1::SessionInfo& session : reply.sessions().sessions())
    context.print(session_json(session), printable(session.url()));
  return Done{};
}

struct SessionArguments {
  std::string name;
  std::string from;
  ResetArguments start;
  std::optional<std::size_t> run_on;
  std::optional<double> minutes;
  std::optional<std::uint64_t> player_boids;
};

Result<> create_session(Context& context, const SessionArguments& arguments) {
  v1::Request request;
  request.mutable_create_session()->set_name(printable(arguments.name));
  TRY(arguments.start.write(*request.mutable_create_session()->mutable_start()));
  return make_session(context, request);
}

Result<> copy_session(Context& context, const SessionArguments& arguments) {
  v1::Request request;
  request.mutable_copy_session()->set_from(printable(arguments.from));
  request.mutable_copy_session()->set_name(printable(arguments.name));
  return make_session(context, request);
}

Result<> delete_session(Context& context, const SessionArguments& arguments) {
  v1::Request request;
  request.mutable_delete_session()->set_name(printable(arguments.name));
  TRY(context.call_in_lobby(request));
  context.print({{"name", arguments.name}}, "deleted " + printable(arguments.name));
  return Done{};
}

Result<> configure_session(Context& context, const SessionArguments& arguments) {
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

Result<> set_lock(Context& context, v1::Policy::Lock lock, const std::string& done) {
  v1::Request request;
  request.mutable_configure()->set_lock(lock);
  return context.command(request, done);
}

Result<> restore(Context& context) {
  v1::Request request;
  request.mutable_restore();
  return context.command(request, "restored the earlier world");
}

void add_session_group(Verbs& verbs) {
  auto& arguments = verbs.arguments<SessionArguments>();
  const cli::Command group =
      verbs.group("session", "List, create, copy, delete or configure the server's sessions");
  group.examples({"boidsctl session create class --scenario hunt",
                  "boidsctl --session class status", "boidsctl session copy class afternoon",
                  "boidsctl --session wall session configure --run-on true --return-after 10"});
  const auto add = [&](const char* name, const char* help, auto action) {
    return verbs.add(group, name, help,
                     [&arguments, action](Context& context) { return action(context, arguments); });
  };
  verbs.add(group, "list", "Show the sessions, without waking any", list_sessions);

  const cli::Command create =
      add("create", "Start a new session, and print its URL", create_session);
  create.text({"session-name", "NAME", "Its name: up to 32 of a-z, 0-9, - and _"}, arguments.name)
      .required();
  arguments.start.declare(
      create, "--scenario",
      "A built-in scenario, or a TOML file on this machine (default: murmuration)");

  const cli::Command copy = add(
      "copy", "Start a new session in exactly another's state, and print its URL", copy_session);
  copy.text({"from", "NAME", "The session to copy"}, arguments.from).required();
  copy.text({"session-name", "NAME", "The new session"}, arguments.name).required();

  add("delete", "Delete a session and its tokens for good", delete_session)
      .text({"session-name", "NAME", "The session to delete"}, arguments.name)
      .required();

  const cli::Command configure =
      add("configure", "Choose how the session runs unattended, and limit the players' boids",
          configure_session);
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
  verbs
      .add("restore",
           "Bring back the world that the last reset, import or bookmark replaced. Run it again to "
           "undo that",
           restore)
      .examples({"boidsctl restore"});
  add_session_group(verbs);
  verbs
      .add("cluster", "Show the servers, with their load and the sessions that they run",
           show_cluster)
      .examples({"boidsctl cluster"});

  auto& what = verbs.arguments<std::optional<std::size_t>>();
  verbs
      .add("lock", "Stop players from changing the rules, the world, or anything",
           [&what](Context& context) {
             const wire::LockInfo& lock = wire::locks[*what + 1];
             return set_lock(context, lock.lock, lock.deed);
           })
      .examples({"boidsctl lock rules", "boidsctl lock edits", "boidsctl lock all"})
      .choice({"level", "rules|edits|all",
               "With rules, players can still spawn, erase and place. With edits, they only scare, "
               "lure and pilot"},
              {"rules", "edits", "all"}, what)
      .required();
  verbs
      .add("unlock", "Remove the lock, so that players can change everything again",
           [](Context& context) {
             return set_lock(context, v1::Policy::LOCK_UNSPECIFIED, "unlocked");
           })
      .examples({"boidsctl unlock"});
}

}  // namespace boids::ctl
