// What one holder of a token may not do to another's token or name, and the owner's token.
#include <filesystem>
#include <list>

#include <gmock/gmock.h>
#include <unistd.h>

#include "tests/support/clients.hpp"
#include "tests/support/redis.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(Tokens, RootReplacesTheAdminTokenOfAServerThatRunsAsAnotherUser) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can run a server as another user";
  constexpr uid_t nobody = 65534;
  const Sandbox data;
  ASSERT_EQ(chown(data.path("").c_str(), nobody, nobody), 0);
  // The other user may not be able to reach the build folder.
  const std::string program = data.path("boids-server");
  fs::copy(program_path("boids-server"), program);
  const Server server({"--data-dir", data.path(""), "--require-token", "--scenario", "classic"},
                      {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups",
                       "--pdeathsig=keep", "sh", "-c", "shift; exec " + program + " \"$@\"", "sh"});
  const auto works = [&](const std::string& token) {
    return server.ctl({"--token", token.substr(0, token.find('\n')), "status"}).code == 0;
  };
  const std::string old_token = content_of(data.path("admin.token"));
  ASSERT_TRUE(works(old_token));
  EXPECT_EQ(run({program, "new-admin-token", "--data-dir", data.path("")}).code, 0);
  const std::string new_token = content_of(data.path("admin.token"));
  EXPECT_FALSE(works(old_token));
  EXPECT_TRUE(works(new_token));

  ASSERT_EQ(chown(data.path("admin.token").c_str(), 0, 0), 0);
  EXPECT_FALSE(works(new_token)) << "a file that the server may not read leaves no token";
  EXPECT_TRUE(server.logs("no admin token works"));
}

TEST(Tokens, TheAdminOfOneSessionCannotRevokeATokenForAllByAKick) {
  const Server server;
  server.json({"session", "create", "other", "--scenario", "classic"});
  const std::string key = server.json({"token", "create", "--role", "admin"})["token"];
  net::Loop loop;
  Guest ada(loop, server.json({"invite", "--all-sessions"})["link"], "ada");
  const auto tokens = server.json({"token", "list"});
  const Finished kick = server.ctl({"--token", key, "kick", "ada"});
  EXPECT_THAT(kick.out + kick.err, HasSubstr("only an admin of the whole server can revoke it"));
  EXPECT_TRUE(ada.is_sent_away());
  EXPECT_EQ(server.json({"token", "list"}), tokens);
}

TEST(Tokens, AJoinRevokesNoTokenThatIsInUseOnAnotherServerButUnusedOnesStillGo) {
  const RedisServer redis;
  const Words flags{"--redis", redis.url(), "--scenario",
                    "classic", "--limit",   "connections_per_address=999"};
  const Server first(flags);
  // Spread over many sessions, since each member hears of every other's arrival.
  for (int i = 0; i < 20; ++i)
    first.json({"session", "create", "s" + std::to_string(i), "--scenario", "classic", "--paused"});
  const std::string link = first.json({"invite", "--all-sessions"})["link"];
  const std::string invite = link.substr(link.find('#'));
  net::Loop loop;
  std::list<sdk::Client> members;
  for (int i = 0; i < 520; ++i) {
    const auto url = net::parse_url(first.url() + "/s" + std::to_string(i % 20) + invite);
    ASSERT_TRUE(members
                    .emplace_back(loop, sdk::Client::Options{.url = *url, .join = true},
                                  sdk::Client::Callbacks{})
                    .wait_until_connected());
  }
  const Server second(flags);
  second.json({"session", "create", "late", "--scenario", "classic", "--paused"});
  ASSERT_EQ(second.json({"session", "list"})[0]["server"], second.url());
  const auto visit_second = [&] {
    EXPECT_TRUE(Guest(loop, second.url() + "/late" + invite).comes_in());
    loop.run_until(Clock::now() + std::chrono::seconds(1));
  };
  // Until the members' tokens are too old to be spared as new.
  constexpr int visits = 8;
  for (int i = 0; i < visits; ++i) visit_second();
  EXPECT_EQ(second.json({"token", "list"}).size(), 1 + 520 + visits);

  members.clear();
  EXPECT_TRUE(eventually([&] {
    visit_second();
    return second.json({"token", "list"}).size() < 515;
  }));
}

TEST(Names, OneThatLooksLikeAPresentMembersGetsANumber) {
  const Server server;
  net::Loop loop;
  Guest teacher(loop, server.url(), "Ms Ada");
  const auto name_given = [&](const std::string& wanted) {
    Guest guest(loop, server.url(), wanted);
    const std::string name = guest.client.replica().you.name();
    EXPECT_EQ(server.ctl({"kick", std::to_string(guest.client.replica().you.id())}).code, 0);
    return name;
  };
  // With a Cyrillic letter, and with a space of no width.
  for (const std::string twin : {"Ms Ada", "ms  ADA", "Ms \u0410da", "Ms A\u200bda", "The server"})
    EXPECT_THAT(name_given(twin), testing::EndsWith(" (2)")) << twin;
  EXPECT_EQ(name_given("Ms Ida"), "Ms Ida");

  const std::string key = server.json({"token", "create", "--role", "play"})["token"];
  for (const auto& [token, shown] :
       {std::pair(key, "Ms Ada (2)"), std::pair(std::string(), "Ms Ada")}) {
    teacher.events.clear();
    server.json((token.empty() ? Words{} : Words{"--token", token}) +
                Words{"--name", "Ms Ada", "spawn", "1"});
    ASSERT_TRUE(run_until(loop, [&] {
      return !teacher.events.empty() && teacher.events.back().request() == "spawn";
    }));
    EXPECT_EQ(teacher.events.back().by().name(), shown) << "a one-shot command";
  }
}

}  // namespace
}  // namespace boids::test
