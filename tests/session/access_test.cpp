#include "server/auth/access.hpp"

#include "server/auth/secret.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/faulty_store.hpp"
#include "tests/support/redis.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

class AccessTest : public testing::Test {
 protected:
  /// From the fields of a CreateToken, in protobuf's text form.
  Result<v1::Token> issue(const std::string& fields) {
    std::optional<Result<v1::Token>> issued;
    access.issue(request("create_token { " + fields + " }").create_token(), "class",
                 [&](const Result<v1::Token>& token) { issued = token; });
    EXPECT_TRUE(run_until(loop, [&] { return issued.has_value(); }));
    return *issued;
  }

  Result<v1::Token> come_with(const std::string& secret, const std::string& address = "10.0.0.1") {
    return access.authenticate(secret, {address, true});
  }

  Sandbox files;
  std::string owner_secret = auth::new_secret();
  FaultyStore disk;
  net::Loop loop;
  std::vector<std::string> cut_off;
  auth::Access access{
      loop,
      disk,
      files.write("admin.token", owner_secret),
      {.cut_off = [this](const std::string& id, const Error&) { cut_off.push_back(id); },
       .ids_in_use = [] { return std::set<std::string>(); }}};
};

TEST_F(AccessTest, OnlyATrustedClientGetsInWithoutATokenAndAWrongOneNeverDoes) {
  EXPECT_EQ(come_with("").error().code, Error::Code::unauthenticated);
  EXPECT_EQ(access.authenticate("", {"127.0.0.1", false})->role(), v1::ROLE_ADMIN);
  EXPECT_FALSE(access.authenticate(auth::new_secret(), {"127.0.0.1", false}));
}

TEST_F(AccessTest, AKeyGrantsItsRoleInItsSessionUntilItIsRevokedEvenIfThatCannotBeStored) {
  const v1::Token key = *issue("kind: KIND_KEY role: ROLE_WATCH");
  EXPECT_EQ(come_with(key.secret())->role(), v1::ROLE_WATCH);
  EXPECT_EQ(come_with(key.secret())->session(), "class");

  disk.fails = true;
  std::string outcome;
  access.revoke({key}, auth::token_was_revoked,
                [&](const Result<>& stored) { outcome = error_of(stored); });
  EXPECT_THAT(cut_off, testing::ElementsAre(key.id()));
  ASSERT_TRUE(run_until(loop, [&] { return !outcome.empty(); }));
  EXPECT_THAT(outcome, testing::HasSubstr("a restart would undo that"));
  EXPECT_FALSE(come_with(key.secret()));
}

TEST_F(AccessTest, ATokenThatIsMalformedOrCannotBeStoredIsNotIssued) {
  EXPECT_EQ(issue("kind: KIND_PERSONAL role: ROLE_PLAY").error().field, "kind");
  EXPECT_EQ(issue("kind: KIND_KEY").error().field, "role");
  EXPECT_EQ(issue("kind: KIND_KEY role: ROLE_PLAY short_code: true").error().field, "short_code");
  EXPECT_EQ(issue("kind: KIND_INVITE role: ROLE_PLAY short_code: true valid_seconds: 86401")
                .error()
                .field,
            "valid_seconds");
  disk.fails = true;
  EXPECT_THAT(error_of(issue("kind: KIND_KEY role: ROLE_PLAY")),
              testing::HasSubstr("the disk is full"));
  EXPECT_EQ(access.keyring().size(), 0);
}

TEST_F(AccessTest, GuessingBlocksShortCodesFromThatAddressOnly) {
  const v1::Token code = *issue("kind: KIND_INVITE role: ROLE_PLAY short_code: true");
  EXPECT_EQ(code.expires(), code.created() + 3600);
  for (int i = 0; i < 100; ++i) std::ignore = come_with("0000-0000");

  EXPECT_THAT(error_of(come_with(code.secret())), testing::HasSubstr("too many wrong codes"));
  EXPECT_TRUE(come_with(code.secret(), "10.0.0.2"));
  EXPECT_TRUE(come_with(owner_secret)) << "a long token is never slowed";
}

TEST_F(AccessTest, ReplacingTheOwnersFileReplacesTheToken) {
  EXPECT_EQ(come_with(owner_secret)->role(), v1::ROLE_ADMIN);
  ASSERT_TRUE(auth::OwnerToken::replace(files.path("admin.token")));
  EXPECT_FALSE(come_with(owner_secret));
  EXPECT_THAT(cut_off, testing::Contains("owner"));
  EXPECT_TRUE(come_with(content_of(files.path("admin.token"))));
}

TEST(SharedAccess, AnInviteLosesItsOldestUnusedTokensButNoneThatIsNewOrInUseElsewhere) {
  const RedisServer redis;
  const auto connect = [&] {
    return store::open_redis(*store::parse_redis_url(redis.url())).take();
  };
  const auto ours = connect();
  const auto theirs = connect();
  ASSERT_TRUE(theirs->renew({}, std::chrono::minutes(10)));
  net::Loop loop;
  std::uint64_t now = 1000;
  auth::Access access(loop, *ours, "",
                      {.cut_off = [](const std::string&, const Error&) {},
                       .ids_in_use = [] { return std::set<std::string>(); },
                       .now = [&] { return now; }});
  ASSERT_TRUE(access.start("ws://ours"));
  v1::Token invite;
  invite.set_id("invite");
  std::vector<std::string> ids;
  const auto trade = [&](std::size_t count) {
    const std::size_t wanted = ids.size() + count;
    for (std::size_t i = 0; i < count; ++i)
      access.trade(invite, {"ada"},
                   [&](const Result<v1::Token>& got) { ids.push_back(got->id()); });
    return run_until(loop, [&] { return ids.size() == wanted; });
  };
  const auto count_unused = [&] {
    std::optional<std::size_t> count;
    access.find_unused([](const v1::Token&) { return true; },
                       [&](const std::vector<v1::Token>& unused) { count = unused.size(); });
    EXPECT_TRUE(run_until(loop, [&] { return count.has_value(); }));
    return count;
  };
  ASSERT_TRUE(trade(2));
  ++now;
  ASSERT_TRUE(trade(auth::Access::max_idle_per_invite - 2));
  now += 60;
  EXPECT_EQ(count_unused(), 0) << "the other server has not said which it uses";

  ASSERT_TRUE(theirs->report_tokens_in_use({ids[0]}));
  ASSERT_TRUE(trade(2));
  EXPECT_EQ(count_unused(), auth::Access::max_idle_per_invite - 1) << "nor are the new ones";
  now += 60;
  ASSERT_TRUE(trade(1));
  ASSERT_TRUE(run_until(loop, [&] {
    return theirs->report_tokens_in_use({ids[0]}) && access.keyring().size() < ids.size();
  }));
  EXPECT_EQ(access.keyring().size(), ids.size() - 1);
  EXPECT_FALSE(access.keyring().has(ids[1]));
}

}  // namespace
}  // namespace boids::test
