// What every store must do, on real SQLite and real Redis; then what only a shared one must.
#include "server/store/store.hpp"

#include <filesystem>
#include <future>

#include <gmock/gmock.h>

#include "server/store/database.hpp"
#include "server/store/redis.hpp"
#include "tests/support/redis.hpp"

namespace boids::test {
namespace {

using Content = store::Archive::Content;
using Ownership = store::Registry::Owner::Kind;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

constexpr Duration long_lease = std::chrono::minutes(10);

std::unique_ptr<store::SharedStore> connect_to(const RedisServer& redis) {
  return std::move(*store::open_redis(*store::parse_redis_url(redis.url())));
}

/// Takes a lease under this URL, and returns the server's id.
std::string enlist(store::SharedStore& shared, const std::string& url) {
  v1::ServerInfo report;
  report.set_url(url);
  EXPECT_TRUE(shared.renew(report, long_lease));
  const auto records = shared.records();
  return std::ranges::find_if(records->reports, [&](const auto& each) { return each.url() == url; })
      ->id();
}

std::string summary_named(const std::string& name) {
  v1::SessionInfo summary;
  summary.set_name(name);
  return summary.SerializeAsString();
}

class StoreContract : public testing::TestWithParam<std::string> {
 protected:
  StoreContract() {
    if (GetParam() == "redis") redis.emplace();
    reopen();
  }

  /// As after a crash of everything.
  void reopen() {
    kept.reset();
    if (!redis) {
      kept = std::move(*store::open_sqlite(data.path("")));
      return;
    }
    redis->kill();
    redis->start();
    auto opened = connect_to(*redis);
    shared = opened.get();
    kept = std::move(opened);
  }

  Result<> save(const std::string& name, const Content& added) {
    const std::uint64_t fence = shared ? shared->assign(name, enlist(*shared, "ws://a"))->fence : 0;
    return kept->save(name, summary_named(name), added, fence);
  }

  Sandbox data;
  std::optional<RedisServer> redis;
  std::unique_ptr<store::Store> kept;
  store::SharedStore* shared = nullptr;
};

TEST_P(StoreContract, StartsEmpty) {
  EXPECT_THAT(*kept->summaries(), IsEmpty());
  EXPECT_THAT(kept->token_news(0)->changes, IsEmpty());
  EXPECT_FALSE(kept->load("main")->checkpoint);
  EXPECT_TRUE(kept->erase("main"));
}

TEST_P(StoreContract, KeepsAnyBytesInOrderThroughACrash) {
  std::string bytes(3'000'000, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i * i >> 3U);
  std::vector<std::string> entries{std::string("\0\r\n'", 4)};
  for (int i = 0; i < 9000; ++i) entries.push_back(std::to_string(i));
  ASSERT_TRUE(kept->create("a", summary_named("a"), {bytes, "before"}));
  ASSERT_TRUE(save("a", {.entries = entries}));
  ASSERT_TRUE(save("a", {.entries = {"last"}}));
  reopen();
  entries.emplace_back("last");
  const Content content = *kept->load("a");
  EXPECT_TRUE(content.checkpoint == bytes);
  EXPECT_EQ(content.replaced, "before");
  EXPECT_EQ(content.entries, entries);
}

TEST_P(StoreContract, ACheckpointDiscardsEarlierEntriesButNotTheReplacedWorld) {
  ASSERT_TRUE(kept->create("a", summary_named("a"), {"first", "before", {"1"}}));
  ASSERT_TRUE(save("a", {.checkpoint = "second", .entries = {"2"}}));
  const Content content = *kept->load("a");
  EXPECT_EQ(content.checkpoint, "second");
  EXPECT_EQ(content.replaced, "before");
  EXPECT_THAT(content.entries, ElementsAre("2"));
}

TEST_P(StoreContract, ANameIsTakenUntilItsSessionIsErasedWhole) {
  for (const char* name : {"a", "a-b"})
    ASSERT_TRUE(kept->create(name, summary_named(name), {name, "before", {"1"}}));
  EXPECT_EQ(kept->create("a", "", {"other"}).error().message, "there is already a session a");
  EXPECT_EQ(kept->load("a")->checkpoint, "a");
  ASSERT_TRUE(kept->erase("a"));
  EXPECT_THAT(*kept->summaries(), ElementsAre(testing::Pair("a-b", summary_named("a-b"))));
  ASSERT_TRUE(kept->create("a", summary_named("a"), {"anew"}));
  EXPECT_FALSE(kept->load("a")->replaced);
  EXPECT_THAT(kept->load("a")->entries, IsEmpty());
  EXPECT_THAT(kept->load("a-b")->entries, ElementsAre("1"));
}

TEST_P(StoreContract, CanLoseAReplacedWorld) {
  ASSERT_TRUE(kept->create("a", summary_named("a"), {"first", std::string(3'000'000, 'r')}));
  ASSERT_TRUE(save("a", {"second", ""}));
  EXPECT_FALSE(kept->load("a")->replaced);
}

TEST_P(StoreContract, WhatIsSetAsideNoLongerLoads) {
  ASSERT_TRUE(kept->create("a", summary_named("a"), {"world", "before", {"1"}}));
  ASSERT_TRUE(kept->set_aside("a", store::Archive::Part::replaced));
  EXPECT_FALSE(kept->load("a")->replaced);
  EXPECT_EQ(kept->load("a")->checkpoint, "world");
  ASSERT_TRUE(kept->set_aside("a", store::Archive::Part::worlds));
  EXPECT_FALSE(kept->load("a")->checkpoint);
  EXPECT_THAT(kept->load("a")->entries, IsEmpty());
  const std::string aside = redis ? redis->ask({"HVALS", "boids:damaged:a"})
                                  : store::Database(data.path("boids.db"))
                                        .value("SELECT group_concat(content) FROM damaged");
  for (const char* bytes : {"before", "world", "1"}) EXPECT_THAT(aside, testing::HasSubstr(bytes));
}

TEST_P(StoreContract, AddsReplacesAndRemovesTokens) {
  ASSERT_TRUE(kept->change_tokens({{"a", "1"}, {"b", "2"}, {"c", "3"}}));
  ASSERT_TRUE(kept->change_tokens({{"a", std::nullopt}, {"b", "4"}, {"none", std::nullopt}}));
  reopen();
  EXPECT_EQ(kept->token_news(0)->changes, (store::TokenStore::Changes{{"b", "4"}, {"c", "3"}}));
}

INSTANTIATE_TEST_SUITE_P(Each, StoreContract, testing::Values("sqlite", "redis"),
                         [](const auto& each) { return each.param; });

TEST(SqliteStore, AnotherSessionsEditsGetInWhileALargeWorldIsWritten) {
  const Sandbox data;
  const auto kept = std::move(*store::open_sqlite(data.path("")));
  store::Database watcher(data.path("boids.db"));
  ASSERT_TRUE(kept->create("small", "", {"world"}));
  const Content large{std::string(40 * store::part_bytes, 'x')};
  auto written = std::async(std::launch::async, [&] { return kept->create("large", "", large); });
  int amid = 0;
  while (written.wait_for(Duration()) != std::future_status::ready) {
    ASSERT_TRUE(kept->save("small", "", {.entries = {"edit"}}, 0));
    amid += watcher.number("SELECT count(*) FROM part_uses WHERE use LIKE 'draft %'") > 0 ? 1 : 0;
  }
  EXPECT_GE(amid, 2);
  EXPECT_TRUE(kept->load("large")->checkpoint == large.checkpoint);

  ASSERT_TRUE(kept->save("large", "", {"small again"}, 0));
  EXPECT_LT(watcher.number("PRAGMA page_count"), 100);
}

TEST(SqliteStore, ADraftThatACrashLeftJoinsNoLaterWorld) {
  const Sandbox data;
  const auto kept = std::move(*store::open_sqlite(data.path("")));
  ASSERT_TRUE(kept->create("a", "", {"world"}));
  store::Database crashed(data.path("boids.db"));
  for (const std::string& world : {std::string("small"), std::string(3'000'000, 'x')}) {
    crashed.run("INSERT INTO parts (content) VALUES ('left over')");
    crashed.run("INSERT INTO part_uses VALUES (last_insert_rowid(), 'a', 'draft checkpoints')");
    ASSERT_TRUE(kept->save("a", "", {world}, 0));
    EXPECT_TRUE(kept->load("a")->checkpoint == world);
    EXPECT_EQ(crashed.number("SELECT count(*) FROM parts WHERE content = 'left over'"), 0);
  }
}

class OlderDataDirectory : public testing::Test {
 protected:
  OlderDataDirectory() {
    std::filesystem::copy(source_path("tests/data/data-directory-format-1.db"), file);
  }

  std::string schema() const {
    store::Database database(file);
    return database.value("PRAGMA user_version") +
           database.value("SELECT group_concat(name) FROM sqlite_schema");
  }

  Sandbox data;
  std::string file = data.path("boids.db");
};

TEST_F(OlderDataDirectory, IsUpgradedWholeOrNotAtAll) {
  store::Database(file).run("CREATE VIEW formats AS SELECT 1");  // Fails the upgrade near its end.
  const std::string before = schema();
  EXPECT_FALSE(store::open_sqlite(data.path("")));
  EXPECT_EQ(schema(), before);

  store::Database(file).run("DROP VIEW formats");
  ASSERT_TRUE(store::open_sqlite(data.path("")));
  EXPECT_EQ(store::Database(file).number("PRAGMA user_version"), store::newest_format);
}

TEST_F(OlderDataDirectory, StaysAsItIsWhenOpenedToRead) {
  const std::string before = schema();
  const auto source = store::open_sqlite_to_read(data.path("")).take();
  EXPECT_TRUE(source->load("main")->checkpoint);
  EXPECT_FALSE(source->change_tokens({{"a", "1"}}));
  EXPECT_EQ(schema(), before);
}

TEST(SharedStore, Layout1IsUpgradedOnceItsServersHaveStoppedAndThenShutsThemOut) {
  const Sandbox files;
  std::filesystem::copy(source_path("tests/data/cluster-format-2-killed.rdb"),
                        files.path("dump.rdb"));
  const RedisServer redis({"--dir", files.path("")});
  const auto everything = [&] {
    return redis.ask({"EVAL", R"lua(
      local all = redis.call('KEYS', '*')
      table.sort(all)
      for i, key in ipairs(all) do all[i] = key .. redis.sha1hex(redis.call('DUMP', key)) end
      return all)lua",
                      "0"});
  };
  redis.ask({"HSET", "boids:servers", "old", "ws://old"});
  redis.ask({"SET", "boids:lease:old", "its report"});
  const std::string before = everything();
  ASSERT_THAT(before, testing::HasSubstr("boids:lease:guard"));
  EXPECT_THAT(store::open_redis(*store::parse_redis_url(redis.url())).error().message,
              testing::HasSubstr("(ws://old); stop them all"));
  EXPECT_EQ(everything(), before);

  redis.ask({"DEL", "boids:lease:old"});
  redis.ask({"CONFIG", "SET", "maxmemory", "1"});  // Being full does not stop it halfway.
  const auto shared = connect_to(redis);
  EXPECT_THAT(shared->renew({}, long_lease)->orphans, UnorderedElementsAre("main", "class"));
  for (const char* name : {"main", "class", "sleeper"})
    EXPECT_EQ(shared->owner_of(name)->kind, Ownership::nobody) << name;
  // The first write of a renewal in layout 1.
  EXPECT_THAT(redis.ask({"HDEL", "boids:servers", "old"}), testing::HasSubstr("WRONGTYPE"));
}

TEST(SharedStore, AServerGetsNoLeaseOnceANewerOneHasUpgradedTheData) {
  const RedisServer redis;
  const auto shared = connect_to(redis);
  redis.ask({"SET", "boids:format", "999"});
  EXPECT_THAT(shared->renew({}, long_lease).error().message, testing::HasSubstr("layout 999"));
  EXPECT_THAT(shared->records()->reports, IsEmpty());
}

TEST(SharedStore, ALargeCheckpointIsInPartsOfWhichNoneIsLeftBehind) {
  const RedisServer redis;
  const auto shared = connect_to(redis);
  ASSERT_TRUE(shared->create("a", summary_named("a"), {"small"}));
  const std::uint64_t fence = shared->assign("a", enlist(*shared, "ws://a"))->fence;
  const auto fields = [&] { return std::stoi(redis.ask({"HLEN", "boids:session:a"})); };
  const std::string large = std::string(5'000'000, 'w') + "end";
  for (const std::string& world : {"1" + large, std::string("small"), "2" + large, "3" + large}) {
    redis.ask({"HSET", "boids:session:a", "part 0.0 1", "left by a crash"});
    ASSERT_TRUE(shared->save("a", summary_named("a"), {world}, fence));
    EXPECT_TRUE(shared->load("a")->checkpoint == world);
    EXPECT_EQ(fields(), world == "small" ? 2 : 3 + 9);
  }
  ASSERT_TRUE(shared->resign());
  EXPECT_TRUE(connect_to(redis)->load("a")->checkpoint == "3" + large);
  ASSERT_TRUE(shared->set_aside("a", store::Archive::Part::worlds));
  EXPECT_TRUE(redis.ask({"HVALS", "boids:damaged:a"}) == "3" + large + "\n");
  EXPECT_EQ(fields(), 1);
}

TEST(SharedStore, OnlyTheOwnerWritesAndOnlyUnderALiveLeaseAndTheLatestFence) {
  const RedisServer redis;
  const auto old = connect_to(redis);
  const auto heir = connect_to(redis);
  const auto write = [](store::SharedStore& by, const std::string& entry, std::uint64_t fence) {
    return bool(by.save("a", summary_named("a"), {.entries = {entry}}, fence));
  };
  ASSERT_TRUE(old->create("a", summary_named("a"), {"world"}));
  const std::string old_id = enlist(*old, "ws://old");
  const std::string heir_id = enlist(*heir, "ws://heir");
  const std::uint64_t first = old->assign("a", old_id)->fence;
  EXPECT_EQ(heir->assign("a", heir_id)->url, "ws://old") << "a live owner keeps it";
  EXPECT_FALSE(write(*heir, "not the owner", first));
  EXPECT_TRUE(write(*old, "1", first));

  redis.ask({"PEXPIRE", "boids:lease:" + old_id, "0"});
  EXPECT_EQ(heir->owner_of("a")->kind, Ownership::lapsed);
  EXPECT_FALSE(write(*old, "lapsed", first));
  enlist(*old, "ws://old");
  EXPECT_TRUE(write(*old, "2", first)) << "nobody took it meanwhile";

  ASSERT_TRUE(old->resign());
  const std::uint64_t second = heir->assign("a", enlist(*heir, "ws://heir"))->fence;
  EXPECT_GT(second, first);
  EXPECT_THAT(old->renew({}, long_lease)->held, IsEmpty());
  EXPECT_FALSE(write(*old, "taken over", first));
  EXPECT_TRUE(old->release("a", second));
  EXPECT_TRUE(write(*heir, "3", second));

  ASSERT_TRUE(heir->release("a", second));
  const std::uint64_t third = old->assign("a", enlist(*old, "ws://old"))->fence;
  EXPECT_FALSE(write(*old, "its own older fence", first));
  redis.ask({"HSET", "boids:session:a", "turn", "1000"});
  EXPECT_FALSE(write(*old, "overtaken by a later write", third));
  EXPECT_THAT(heir->load("a")->entries, ElementsAre("1", "2", "3"));
}

TEST(SharedStore, NewsOfTokensIsWholeOnlyForWhoeverMissedTooMuch) {
  const RedisServer redis;
  const auto shared = connect_to(redis);
  ASSERT_TRUE(shared->change_tokens({{"a", "1"}, {"b", "2"}}));
  const auto first = *shared->token_news(0);
  EXPECT_TRUE(first.is_whole);
  EXPECT_THAT(shared->token_news(first.version)->changes, IsEmpty());
  const store::TokenStore::Changes changes{{"a", std::nullopt}, {"c", "3"}};
  ASSERT_TRUE(shared->change_tokens(changes));
  EXPECT_EQ(shared->token_news(first.version)->changes, changes);
  store::TokenStore::Changes many;
  for (int i = 0; i < 1000; ++i) many[std::to_string(i)] = "x";
  ASSERT_TRUE(shared->change_tokens(many));
  ASSERT_TRUE(shared->change_tokens({{"b", "4"}}));
  EXPECT_TRUE(shared->token_news(first.version)->is_whole);
  EXPECT_EQ(shared->token_news(first.version)->changes.size(), 1002);
}

TEST(SharedStore, AServerThatHasNotHeardOfARevocationCannotBringTheTokenBack) {
  const RedisServer redis;
  const auto shared = connect_to(redis);
  ASSERT_TRUE(shared->change_tokens({{"a", "Ada"}, {"owner-1", "old"}}));
  ASSERT_TRUE(shared->change_tokens({{"a", std::nullopt}, {"owner-1", std::nullopt}}));
  ASSERT_TRUE(connect_to(redis)->change_tokens({{"a", "renamed"}, {"owner-1", "new"}}));
  EXPECT_EQ(shared->token_news(0)->changes, (store::TokenStore::Changes{{"owner-1", "new"}}));
}

TEST(SharedStore, AFullMemoryIsKnownInTheWordsOfRedis6Too) {
  const RedisServer redis;
  store::Redis connection(*store::parse_redis_url(redis.url()), std::nullopt);
  const char* const script =
      "return redis.error_reply(\"ERR Error running script (call to f_1): @user_script:1: -OOM "
      "command not allowed when used memory > 'maxmemory'.\")";
  EXPECT_TRUE(
      connection.run({"EVAL", script, "0"}, long_lease).failed_with(Error::Code::out_of_room));
}

TEST(RedisUrl, HoldsALoginAndADatabaseAndNoErrorRepeatsThem) {
  const store::RedisUrl url = *store::parse_redis_url("redis://ada:p%40ss/w@rd%@[::1]:7/3");
  EXPECT_EQ(url.user + " " + url.password + " " + url.address.text(), "ada p@ss/w@rd% [::1]:7");
  EXPECT_EQ(url.database, 3);
  EXPECT_EQ(store::parse_redis_url("redis://secret@host")->password, "secret");
  EXPECT_EQ(store::parse_redis_url("host")->address.text(), "host:6379");
  EXPECT_FALSE(url.tls);
  EXPECT_TRUE(store::parse_redis_url("rediss://host")->tls);
  for (const char* bad : {"", "redis://:secret", "redis://:secret@", "redisss://:secret@a",
                          "secret://a", "a/secret", "a:secret"})
    EXPECT_THAT(store::parse_redis_url(bad).error().message,
                testing::Not(testing::HasSubstr("secret")));
}

}  // namespace
}  // namespace boids::test
