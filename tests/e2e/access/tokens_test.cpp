// What one holder of a token may not do to another's token or name, and the owner's token.
#include <filesystem>

#include <gmock/gmock.h>
#include <unistd.h>

#include "server/store/store.hpp"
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
  const auto invite = server.json({"invite", "--all-sessions"});
  Guest ada(loop, invite["link"], "ada", true);
  server.json({"token", "revoke", invite["id"]});
  const auto tokens = server.json({"token", "list"});
  server.json({"--token", key, "kick", "ada"});
  EXPECT_TRUE(ada.is_sent_away());
  const Guest again(loop, invite["link"], "ada", true);
  EXPECT_THAT(again.client.trouble(), HasSubstr("you were kicked out of main"));
  EXPECT_EQ(server.json({"token", "list"}), tokens);
}

TEST(Tokens, AServerTellsItsClusterWhichAreInUse) {
  const RedisServer redis;
  const Server server({"--redis", redis.url(), "--scenario", "classic"});
  const auto key = server.json({"token", "create"});
  const auto other = store::open_redis(*store::parse_redis_url(redis.url())).take();
  const auto is_in_use = [&](bool wanted) {
    const auto ids = other->tokens_in_use_elsewhere();
    return ids && ids->contains(key["id"].get<std::string>()) == wanted;
  };
  {
    net::Loop loop;
    const Guest ada(loop, server.url() + "#" + key["token"].get<std::string>());
    EXPECT_TRUE(eventually([&] { return is_in_use(true); }));
  }
  EXPECT_TRUE(eventually([&] { return is_in_use(false); }));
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
