// A host stays in charge: kicks, watchers, names, the join card and the players' limit.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

class Host : public testing::Test {
 protected:
  Host() { server.json({"pause"}); }

  /// As a viewer does, on a computer of that name.
  std::unique_ptr<Guest> join(const std::string& computer, const nlohmann::json& invite,
                              const std::string& name) {
    setenv("XDG_STATE_HOME", computers.path(computer).c_str(), 1);
    auto guest = std::make_unique<Guest>(loop, invite["link"], name, true);
    run_until(loop, [&] { return guest->client.connected() || guest->client.gave_up(); });
    return guest;
  }
  bool comes_to_have_members(std::size_t count) {
    return run_until(loop, [&] { return server.json({"members"}).size() == count; });
  }
  static std::string id_of(const Guest& guest) {
    return std::to_string(guest.client.replica().you.id());
  }

  Sandbox data;
  Sandbox computers;
  Words flags{"--scenario", "classic", "--data-dir", data.path("")};
  Server server{flags};
  net::Loop loop;
  nlohmann::json code = server.json({"invite", "--short"});
};

TEST_F(Host, AKickHoldsForEveryInviteAndThroughACrashUntilItIsLifted) {
  const auto for_watching = server.json({"invite", "--role", "watch"});
  const auto mallory = join("m", for_watching, "mallory");
  server.json({"kick", "mallory"});
  server.stop(SIGKILL);
  server.start_again(flags);
  for (const auto& invite : {for_watching, code, server.json({"invite", "--all-sessions"})})
    EXPECT_THAT(join("m", invite, "someone else")->client.trouble(), HasSubstr("you were kicked"));
  EXPECT_TRUE(join("a", code, "ada")->client.connected());

  EXPECT_EQ(server.json({"members", "--away"})[0]["kicked"], true);
  server.json({"unkick", "mallory"});
  EXPECT_TRUE(join("m", code, "mallory")->client.connected());
}

TEST_F(Host, SomeoneWhoIsAwayCanBeKickedByTheNameLastUsed) {
  join("m", code, "guest 123");
  server.json({"token", "revoke", code["id"]});
  ASSERT_TRUE(join("m", code, "mallory")->client.connected()) << "by its kept token";
  ASSERT_TRUE(comes_to_have_members(0));
  server.json({"kick", "mallory"});
  EXPECT_FALSE(join("m", code, "mallory")->client.connected());
  EXPECT_THAT(join("m", server.json({"invite"}), "mallory")->client.trouble(),
              HasSubstr("you were kicked"));
}

TEST_F(Host, AWatcherStaysOneAfterAKickAndANewInvite) {
  const auto mallory = join("m", code, "mallory");
  server.json({"watcher", "add", "mallory"});
  server.json({"kick", "mallory"});
  server.json({"unkick", "mallory"});
  const auto again = join("m", server.json({"invite"}), "mal");
  EXPECT_THAT(again->ask("spawn { count: 1 }"), HasSubstr("made you a watcher"));
  server.json({"watcher", "remove", "mal"});

  EXPECT_EQ(join("m", server.json({"invite"}), "mal")->ask("spawn { count: 1 }"), "");
}

TEST_F(Host, AMemberBelongsToTheInviteThatItLastJoinedBy) {
  const auto first_window = join("a", code, "ada");
  const auto second = server.json({"invite", "--short"});
  const auto second_window = join("a", second, "ada");
  server.json({"token", "revoke", code["id"], "--with-members"});
  EXPECT_EQ(first_window->ask("spawn { count: 1 }"), "");
  server.json({"token", "revoke", second["id"], "--with-members"});
  EXPECT_TRUE(first_window->is_sent_away() && second_window->is_sent_away());
  EXPECT_TRUE(server.json({"token", "list"}).empty());
}

TEST_F(Host, AnAdminCannotLockItselfOutThroughItsOwnSecondWindow) {
  const auto invite = server.json({"invite", "--role", "admin"});
  const auto teacher = join("t", invite, "teacher");
  const auto projector = join("t", invite, "teacher");
  const auto as_a_pupil = join("t", code, "teacher");
  for (const Guest* const own : {projector.get(), as_a_pupil.get()}) {
    EXPECT_EQ(teacher->ask("demote { demoted: true member: " + id_of(*own) + " }"), "");
    EXPECT_EQ(teacher->ask("kick { member: " + id_of(*own) + " }"), "");
    EXPECT_EQ(teacher->ask("pause {}"), "");
  }
  EXPECT_EQ(join("t", invite, "teacher")->ask("pause {}"), "");
}

TEST_F(Host, TwoOfOneNameKeepTheirNumbersThroughACrash) {
  net::Loop own_loop;  // So that the first stays away until the second is back.
  Guest first(own_loop, server.url(), "Ada", true);
  Guest second(loop, server.url(), "Ada", true);
  ASSERT_EQ(second.ask("spawn { count: 1 }"), "");
  server.stop(SIGKILL);
  server.start_again(flags);
  ASSERT_TRUE(run_until(loop, [&] { return second.welcomes == 2; }));
  ASSERT_TRUE(run_until(own_loop, [&] { return first.welcomes == 2; }));
  EXPECT_EQ(first.client.replica().you.name(), "Ada");
  EXPECT_EQ(second.client.replica().you.name(), "Ada (2)");
}

TEST_F(Host, ASessionHasOneCodeForItsCard) {
  Guest laptop(loop, server.url());
  Guest tablet(loop, server.url());
  const auto card = [](Guest& admin, const std::string& role) {
    const auto reply = admin.client.call(request(
        "create_token { kind: KIND_INVITE short_code: true card: true role: " + role + " }"));
    return reply ? reply->tokens().tokens(0).secret() : reply.error().message;
  };
  const std::string first = card(laptop, "ROLE_PLAY");
  EXPECT_EQ(card(tablet, "ROLE_PLAY"), first);
  EXPECT_TRUE(Guest(loop, server.url() + "#" + first + ".").client.connected()) << "a full stop";
  EXPECT_NE(card(tablet, "ROLE_WATCH"), first);
  EXPECT_FALSE(Guest(loop, server.url() + "#" + first).client.connected());
  EXPECT_THAT(card(tablet, "ROLE_ADMIN"), HasSubstr("makes no admins"));
  EXPECT_EQ(std::ranges::count(server.json({"token", "list"}), "invite",
                               [](const auto& each) { return each["kind"]; }),
            2);
}

TEST_F(Host, GlidingCountsCannotTakeAPlayerPastTheLimit) {
  for (const char* const name : {"b", "c"})
    server.json({"species", "add", name, "--set", "count=0"});
  server.json({"session", "configure", "--player-boids", "1000"});
  const auto pupil = join("p", code, "pupil");
  const auto glide = [&](const std::string& species, int count) {
    return pupil->ask("set { over_ticks: 100 settings { key: 'species." + species +
                      ".count' value { number: " + std::to_string(count) + " } } }");
  };
  EXPECT_EQ(glide("b", 900), "");
  EXPECT_THAT(glide("c", 900), HasSubstr("1000 boids"));
  EXPECT_THAT(pupil->ask("spawn { count: 900 species: 'c' }"), HasSubstr("1000 boids"));
  EXPECT_EQ(glide("b", 950), "");
  EXPECT_EQ(server.json({"step", "100"})["boids"], 1000);
  EXPECT_EQ(glide("b", 0), "");
  EXPECT_THAT(glide("c", 900), HasSubstr("1000 boids")) << "the others have not gone yet";
}

}  // namespace
}  // namespace boids::test
