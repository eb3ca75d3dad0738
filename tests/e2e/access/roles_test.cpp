// Who gets in, and what each may do, on the real server.
#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>

#include "common/net/address.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Roles : public testing::Test {
 protected:
  std::string invite(const Words& options = {}) const {
    return server.json(Words{"invite"} + options)["link"];
  }
  Finished stranger(const Words& arguments) const { return run(server.ctl_command(arguments)); }

  Sandbox data;
  Words flags{"--scenario",  "classic", "--require-token", "--data-dir", data.path(""),
              "--log-level", "debug"};
  Server server{flags};
  net::Loop loop;
};

enum Rank : std::uint8_t { watcher, player, session_admin, server_admin };

enum class Right : std::uint8_t { rules, edit, play };

struct Deed {
  Rank needs;
  std::string request;
  Right right = Right::edit;  ///< That a player needs.

  /// The world has no game, and no member 9999.
  bool may_find_nothing() const { return needs == session_admin || right == Right::play; }
  bool is_barred_by(const std::string& lock) const {
    return needs == player && (lock == "all" || (lock == "edits" && right != Right::play) ||
                               (lock == "rules" && right == Right::rules));
  }
  bool is_granted(const sdk::Replica& told) const {
    if (right == Right::play) return told.may_play();
    return right == Right::rules ? told.may_change_rules() : told.may_edit();
  }
};

/// In an order in which each succeeds, if it can.
const std::vector<Deed> deeds{
    {watcher, "get_status {}"},
    {watcher, "get_settings {}"},
    {watcher, "list_things {}"},
    {watcher, "export_boids {}"},
    {watcher, "inspect {}"},
    {watcher, "get_time {}"},
    {watcher, "list_scenarios {}"},
    {watcher, "get_formula_help {}"},
    {watcher, "get_state {}"},
    {watcher, "get_scenario {}"},
    {watcher, "list_sessions {}"},
    {watcher, "get_game {}", Right::play},
    {player, "place_piece { kind: KIND_LIGHTBULB at { x: 1 } }", Right::play},
    {player, "set { settings { key: 'noise' value { number: 1 } } }", Right::rules},
    {player, "add_species { name: 'b' }", Right::rules},
    {player, "cue_view { at { x: 1 y: 1 } zoom: 2 }", Right::rules},
    {player, "remove_species { name: 'b' }", Right::rules},
    {player, "spawn { count: 1 }"},
    {player, "erase { at { x: 1 } radius: 1 }"},
    {player, "place { thing { kind: KIND_LEADER } }"},
    {player, "move { kind: KIND_PREDATOR id: 1 to { x: 1 } }"},
    {player, "remove { kind: KIND_LEADER all: true }"},
    {player, "clear {}"},
    {player, "undo {}"},
    {player, "redo {}"},
    {player, "undo {}"},
    {session_admin, "observe { task { species: 'boid' agents: 1 } }"},
    {session_admin, "step { ticks: 1 }"},
    {session_admin, "resume {}"},
    {session_admin, "pause {}"},
    {session_admin, "reset { paused: true }"},
    {session_admin, "import_boids { last: true }"},
    {session_admin, "edit_boids {}"},
    {session_admin, "restore {}"},
    {session_admin, "add_bookmark { name: 'a' }"},
    {session_admin, "restore_bookmark { name: 'a' }"},
    {session_admin, "remove_bookmark { name: 'a' }"},
    {session_admin, "demote { member: 9999 }"},
    {session_admin, "rename { member: 9999 name: 'a' }"},
    {session_admin, "start_round {}"},
    {session_admin, "stop_round {}"},
    {session_admin, "remove_player { player: 1 }"},
    {session_admin, "present { outlook {} summons: true }"},
    {session_admin, "configure { run_on: false }"},
    {session_admin, "kick { member: 9999 }"},
    {session_admin, "create_token { kind: KIND_KEY role: ROLE_WATCH }"},
    {session_admin, "list_tokens {}"},
    {session_admin, "revoke_token { id: 'none' }"},
    {server_admin, "create_token { kind: KIND_KEY role: ROLE_WATCH whole_server: true }"},
    {server_admin, "get_cluster {}"},  // Any role will do, but only for the whole server.
    {server_admin, "create_session { name: 'a' start { builtin: 'classic' } }"},
    {server_admin, "copy_session { from: 'a' name: 'b' }"},
    {server_admin, "delete_session { name: 'a' }"},
    {server_admin, "delete_session { name: 'b' }"},
};

TEST_F(Roles, EveryRequestAgainstEveryRoleUnderEveryLock) {
  std::set<int> kinds;
  for (const Deed& deed : deeds) kinds.insert(request(deed.request).kind_case());
  ASSERT_EQ(kinds.size(), v1::Request::descriptor()->oneof_decl(0)->field_count())
      << "a request is missing from the table";

  server.json({"reset", "--paused", "--set", "predator.count=1"});
  const std::vector<Words> invites{{"--role", "watch"},
                                   {"--role", "play"},
                                   {"--role", "admin"},
                                   {"--role", "admin", "--all-sessions"}};
  for (const Words& lock :
       std::vector<Words>{{"unlock"}, {"lock", "rules"}, {"lock", "edits"}, {"lock", "all"}}) {
    server.json(lock);
    for (const Rank rank : {watcher, player, session_admin, server_admin}) {
      Guest guest(loop, invite(invites[rank]));
      for (const Deed& deed : deeds) {
        SCOPED_TRACE(testing::PrintToString(std::tuple(lock, invites[rank], deed.request)));
        const bool locked = rank == player && deed.is_barred_by(lock.back());
        const std::size_t events =
            guest.client.call(request("get_status {}")) ? guest.events.size() : 0;
        const auto reply = guest.client.call(request(deed.request));
        const bool is_let =
            reply || (reply.failed_with(Error::Code::not_found) && deed.may_find_nothing());
        if (deed.needs == player) {
          EXPECT_EQ(deed.is_granted(guest.client.replica()), is_let);
        }
        if (rank >= deed.needs && !locked) {
          EXPECT_TRUE(is_let) << reply.error().message;
          continue;
        }
        ASSERT_FALSE(reply);
        EXPECT_EQ(reply.error().code, Error::Code::forbidden);
        EXPECT_THAT(reply.error().message, HasSubstr(locked ? "locked" : "is only for"));
        for (std::size_t i = events; i < guest.events.size(); ++i)
          EXPECT_THAT(guest.events[i].summary(), testing::AnyOf("left", "joined"));
      }
    }
  }
}

TEST_F(Roles, MembersSeeEachOthersCursorsButAWatchersOnlyPoints) {
  server.json({"pause"});
  Guest watching(loop, invite({"--role", "watch"}), "wanda");
  Guest playing(loop, invite(), "paul");
  v1::Cursor scaring;
  scaring.mutable_at()->set_x(5);
  scaring.set_mode(v1::Cursor::MODE_SCARE);
  for (Guest* guest : {&watching, &playing}) guest->client.set_cursor(scaring);
  ASSERT_TRUE(run_until(loop, [&] { return watching.snapshot.cursors_size() == 2; }));
  const auto& members = watching.client.replica().members;
  for (const v1::Cursor& cursor : watching.snapshot.cursors())
    EXPECT_EQ(cursor.mode(), members.at(cursor.member()).name() == "paul" ? v1::Cursor::MODE_SCARE
                                                                          : v1::Cursor::MODE_OFF);
  EXPECT_NE(members.begin()->second.colour(), members.rbegin()->second.colour());
}

TEST_F(Roles, ARevokedOrExpiredTokenIsCutOffAtOnceAndStaysSo) {
  const auto key = server.json({"token", "create"});
  Guest guest(loop, key["link"], "ada", true);
  ASSERT_EQ(guest.ask("spawn { count: 1 }"), "");
  server.json({"token", "revoke", key["id"]});
  EXPECT_THAT(guest.ask("spawn { count: 1 }"), HasSubstr("your token was revoked"));
  EXPECT_TRUE(guest.client.gave_up());
  EXPECT_EQ(server.json({"status"})["boids"], 51);

  Guest brief(loop, server.json({"token", "create", "--expires", "0.05"})["link"]);
  EXPECT_TRUE(brief.is_sent_away());
  EXPECT_THAT(brief.client.trouble(), HasSubstr("expired"));

  server.stop(SIGKILL);
  server.start_again(flags);
  expect_failure(stranger({"--token", key["token"], "status"}), 1,
                 "wrong, or has expired or been revoked");
}

TEST_F(Roles, KickingOneMemberOrClosingTheInviteLeavesTheOthersIn) {
  const auto code = server.json({"invite", "--short"});
  ASSERT_THAT(code["token"], testing::MatchesRegex("[A-Z2-9]{4}-[A-Z2-9]{4}"));
  EXPECT_EQ(code["expires"], code["created"].get<int>() + 3600);
  std::string typed = code["token"];
  for (char& letter : typed.erase(4, 1)) letter = static_cast<char>(std::tolower(letter));
  Guest ada(loop, server.address() + "#" + typed, "ada", true);
  Guest mallory(loop, code["link"], "mallory", true);
  ASSERT_TRUE(Guest(loop, code["link"], "mallory", true).comes_in())
      << "a second window, since closed";
  ASSERT_TRUE(run_until(loop, [&] { return server.json({"members"}).size() == 2; }));
  const std::uint32_t id = ada.client.replica().you.id();

  EXPECT_THAT(server.ctl({"kick", "mallory"}).err, HasSubstr("the invite is still open"));
  EXPECT_TRUE(mallory.is_sent_away());
  EXPECT_THAT(mallory.client.trouble(), HasSubstr("kicked you out"));
  server.json({"token", "revoke", code["token"]});
  EXPECT_THAT(Guest(loop, code["link"]).client.trouble(), HasSubstr("revoked"));
  EXPECT_EQ(ada.ask("spawn { count: 1 }"), "");
  EXPECT_THAT(ada.events, testing::Contains(testing::Property(&v1::Event::summary, "was kicked")));
  EXPECT_EQ(server.json({"token", "list"}).size(), 1);

  server.stop(SIGKILL);
  server.start_again(flags);
  ASSERT_TRUE(run_until(loop, [&] { return ada.welcomes == 2; }));
  EXPECT_EQ(ada.client.replica().you.id(), id);
  Guest next_day(loop, server.url(), "ada", true);
  EXPECT_FALSE(next_day.client.connected()) << "the kept token is mallory's, who joined last";

  server.json({"token", "revoke", code["id"], "--with-members"});
  EXPECT_TRUE(ada.is_sent_away());
}

TEST_F(Roles, AViewerThatIsStartedAgainGetsInAfterItsInviteHasClosed) {
  const auto code = server.json({"invite", "--short"});
  ASSERT_TRUE(Guest(loop, code["link"], "ada", true).comes_in());
  server.json({"token", "revoke", code["id"]});
  EXPECT_TRUE(Guest(loop, code["link"], "ada", true).comes_in());
  EXPECT_TRUE(Guest(loop, server.url(), "ada", true).comes_in());
  EXPECT_TRUE(Guest(loop, server.url() + "#AAAA-AAAA", "ada", true).is_sent_away());
}

TEST_F(Roles, WrongGuessesAreSlowedButALongTokenStillWorks) {
  const std::string link = invite();
  int guesses = 0;
  while (guesses < 200 &&
         Guest(loop, server.url() + "#AAAA-AAAA").client.trouble().find("too many wrong codes") ==
             std::string::npos)
    ++guesses;
  EXPECT_THAT(guesses, testing::AllOf(testing::Ge(20), testing::Lt(200)));
  EXPECT_TRUE(Guest(loop, link).client.connected());
  expect_failure(server.ctl({"invite", "--short", "--expires", "9999"}), 1, "24 hours at most");
}

TEST_F(Roles, ASessionsTokenReachesNoOtherAndEndsWithItsSession) {
  server.json({"session", "create", "class", "--scenario", "classic"});
  const auto key = server.json({"--session", "class", "token", "create", "--role", "admin"});
  const auto other = server.json({"token", "create"});
  const Words as{"--token", key["token"]};
  expect_failure(stranger(as + Words{"status"}), 1, "the token is for the session class");
  expect_failure(stranger(as + Words{"token", "revoke", other["id"]}), 1, "no token with that id");
  EXPECT_THAT(stranger(as + Words{"session", "list"}).out,
              testing::AllOf(HasSubstr("class"), Not(HasSubstr("main"))));
  EXPECT_THAT(server.http("/metrics", {"Authorization: Bearer " + key["token"].get<std::string>()}),
              StartsWith("403"));

  Guest guest(loop, key["link"], "ada", true);
  server.json({"session", "delete", "class"});
  EXPECT_TRUE(guest.is_sent_away());
  EXPECT_THAT(guest.client.trouble(), HasSubstr("deleted the session"));
  server.json({"session", "create", "class", "--scenario", "classic"});
  expect_failure(stranger(as + Words{"--session", "class", "status"}), 1, "revoked");
}

TEST_F(Roles, NoSecretIsLoggedOrStored) {
  const std::string secret = server.json({"invite"})["token"];
  Guest guest(loop, server.url() + "#" + secret);
  stranger({"--token", secret + "x", "status"});
  const Finished mistaken = server.ctl({"token", "revoke", secret + "x"});
  server.json({"token", "revoke", secret});
  const std::string admin = content_of(data.path("admin.token")).substr(0, 28);
  server.process().signal(SIGTERM);
  const std::string all =
      server.process().wait().err + mistaken.err + content_of(data.path("boids.db"));
  EXPECT_THAT(all, HasSubstr("refused 127.0.0.1"));
  for (const std::string& each : {secret, admin}) EXPECT_EQ(all.find(each), std::string::npos);
}

TEST_F(Roles, ALocalCommandReplacesTheAdminTokenWhileTheServerRuns) {
  namespace fs = std::filesystem;
  EXPECT_EQ(fs::status(data.path("admin.token")).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  const std::string old = content_of(data.path("admin.token"));
  Guest thief(loop, server.url() + "#" + old);
  ASSERT_TRUE(thief.client.replica().is_admin());
  fs::remove(data.path("admin.token"));
  expect_failure(server.ctl({"status"}), 1, "needs a token");

  EXPECT_EQ(
      run({program_path("boids-server"), "new-admin-token", "--data-dir", data.path("")}).code, 0);
  EXPECT_TRUE(eventually([&] { return server.json({"status"})["members"] == 0; }));
  EXPECT_TRUE(thief.is_sent_away());
  expect_failure(stranger({"--token", old, "status"}), 1, "the token is wrong");
}

TEST(Trust, AnAdminGetsIntoAFullServer) {
  const Server server({"--scenario", "classic", "--require-token", "--limit", "connections=1"});
  const std::string link = server.json({"invite"})["link"];
  net::Loop loop;
  Guest ada(loop, link, "ada", true);
  ASSERT_TRUE(ada.comes_in());
  EXPECT_THAT(Guest(loop, link).client.trouble(), HasSubstr("the server is full"));
  expect_failure(server.ctl({"kick", "Ada"}), 1, "did you mean 'ada'?");
  server.json({"kick", "ada"});
}

TEST(Trust, OffLoopbackEvenALocalClientNeedsATokenAndLinksNameTheLanAddress) {
  const Server server({"--listen", "0.0.0.0:0", "--scenario", "classic"});
  expect_failure(run(server.ctl_command({"status"})), 1, "needs a token");
  EXPECT_THAT(server.json({"invite"})["link"],
              StartsWith("ws://" + net::lan_address().value_or("127.0.0.1") + ":" +
                         std::to_string(server.port()) + "/main#"));
  EXPECT_EQ(server.http("/healthz"), "200 ok\n");
  EXPECT_THAT(server.http("/metrics"), StartsWith("403"));
  const std::string key =
      server.json({"token", "create", "--role", "watch", "--all-sessions"})["token"];
  EXPECT_THAT(server.http("/metrics", {"Authorization: Bearer " + key}),
              HasSubstr("boids_session_boids{session=\"main\"} 50"));
}

TEST(Trust, WithoutTokensAProxysHeadersAForeignHostOrAnOriginEndIt) {
  const Server server({"--scenario", "classic", "--allow-origin", "https://Sketch.example/"});
  EXPECT_THAT(
      Server({"--require-token", "--advertise", "wss://flock.example"}).json({"invite"})["link"],
      StartsWith("wss://flock.example:443/main#"));
  const Words upgrade{"Upgrade: websocket", "Connection: Upgrade"};
  EXPECT_THAT(server.http("/metrics"), StartsWith("200"));
  for (const char* header : {"X-Forwarded-For: 10.0.0.1", "Forwarded: for=10.0.0.1",
                             "X-Real-IP: 10.0.0.1", "Via: 1.1 proxy"})
    EXPECT_THAT(server.http("/metrics", {header}), StartsWith("403 /metrics needs a token"))
        << header;
  for (const char* host :
       {"Host: evil.example", "Host: 127.0.0.1.evil.example", "Host: localhost.evil.example:80"})
    EXPECT_THAT(server.http("/main", upgrade + Words{host}), StartsWith("403 the Host")) << host;
  for (const char* origin :
       {"Origin: https://evil.example", "Origin: null", "Origin: http://127.0.0.1:1"})
    EXPECT_THAT(server.http("/main", upgrade + Words{origin}), StartsWith("403 the Origin"))
        << origin;
  EXPECT_THAT(server.http("/metrics", {"Origin: https://sketch.example", "Host: localhost:9"}),
              StartsWith("200"));
}

}  // namespace
}  // namespace boids::test
