// Servers and Redis that die, freeze and restart under members who keep editing.
#include <csignal>
#include <set>

#include <gmock/gmock.h>

#include "tests/support/clients.hpp"
#include "tests/support/cluster.hpp"

namespace boids::test {
namespace {

/// Keeps a few edits under way. Each spawns one boid at a place of its own in a paused world, so
/// the world says which were applied, and how often.
class Editor {
 public:
  Editor(net::Loop& loop, const std::string& link)
      : guest(loop, link, "editor", true), timer_(loop) {
    edit();
  }

  bool gets_more_acknowledged() {
    const std::size_t before = acknowledged.size();
    return run_until(guest.loop, [&] { return acknowledged.size() >= before + 20; });
  }

  /// Waits for the last answers, and compares.
  void check(const Server& through, const std::string& session) {
    timer_.cancel();
    ASSERT_TRUE(run_until(guest.loop, [this] { return under_way_ == 0; }));
    std::istringstream rows(through.ctl({"--session", session, "export", "/dev/stdout"}).out);
    std::multiset<int> applied;
    std::string row;
    for (std::getline(rows, row); std::getline(rows, row);)
      applied.insert(static_cast<int>(std::stof(row) / pitch));
    for (const int edit : acknowledged) EXPECT_EQ(applied.count(edit), 1) << "edit " << edit;
    for (const int edit : applied) {
      EXPECT_EQ(applied.count(edit), 1) << "edit " << edit;
      EXPECT_TRUE(acknowledged.contains(edit) || doubtful_.contains(edit))
          << "refused edit " << edit;
    }
  }

  static Words creation(const std::string& name) {
    return {"session",  "create", name,      "--scenario", "classic",
            "--paused", "--set",  "count=0", "--set",      "world.width=100000"};
  }

  std::set<int> acknowledged;
  std::string last_refusal;
  Guest guest;

 private:
  static constexpr int pitch = 40;

  void edit() {
    timer_.start(std::chrono::milliseconds(last_refusal.empty() ? 10 : 100), [this] { edit(); });
    while (under_way_ < 2 && guest.client.connected()) {
      const int number = sent_++;
      ++under_way_;
      guest.client.send(request("spawn { count: 1 at { x: " +
                                std::to_string(pitch * number + pitch / 2) + " y: 300 } }"),
                        [this, number](const Result<v1::Reply>& reply) {
                          --under_way_;
                          last_refusal = reply ? "" : reply.error().message;
                          if (reply) acknowledged.insert(number);
                          if (!reply && reply.error().code == Error::Code::not_stored)
                            doubtful_.insert(number);
                        });
    }
  }

  net::Timer timer_;
  int sent_ = 0;
  int under_way_ = 0;
  std::set<int> doubtful_;
};

class Failover : public testing::Test, public Trio {
 protected:
  explicit Failover(const Words& launcher = {}) : Trio({}, launcher) {
    servers[0].json(Editor::creation("class"));
  }

  /// Through every server: these sessions and no others, each awake on one of the three.
  bool lists_only(const std::set<std::string>& names) {
    return std::ranges::all_of(servers, [&](const Server& through) {
      return run_until(loop, [&] {
        const auto cluster =
            nlohmann::json::parse(through.ctl({"--json", "cluster"}).out, nullptr, false);
        if (cluster.size() != servers.size()) return false;
        std::set<std::string> running;
        for (const auto& server : cluster)
          running.insert(server["sessions"].begin(), server["sessions"].end());
        return running == names && through.json({"session", "list"}).size() == names.size();
      });
    });
  }

  net::Loop loop;
};

TEST_F(Failover, AfterAKillAmidEditsViewersReturnAndNoEditIsLostOrDoubled) {
  Editor editor(loop, owner_of("class").url() + "/class");
  const std::uint32_t member = editor.guest.client.replica().you.id();
  for (int kills = 1; kills <= 2; ++kills) {
    ASSERT_TRUE(editor.gets_more_acknowledged());
    crash(owner_of("class"));
    ASSERT_TRUE(run_until(loop, [&] { return editor.guest.welcomes == 1 + kills; }));
  }
  ASSERT_TRUE(editor.gets_more_acknowledged());
  EXPECT_EQ(editor.guest.client.replica().you.id(), member);
  editor.check(any_but(nullptr), "class");
  EXPECT_EQ(any_but(nullptr).json({"cluster"}).size(), 1);
}

TEST_F(Failover, ASessionThatRunsOnIsTakenOverWithNobodyThereAndACommandWaitsForIt) {
  servers[0].json({"session", "configure", "--run-on", "true"});
  Server& owner = owner_of("main");
  crash(owner);
  const Server& other = any_but(&owner);
  EXPECT_TRUE(eventually([&] {
    const auto entry = listed(other, "main");
    return entry["asleep"] == false && entry["server"] != owner.url();
  }));
  crash(owner_of("main"));
  any_but(nullptr).json({"spawn", "7"});
  EXPECT_EQ(any_but(nullptr).json({"status"})["boids"], 57);
}

TEST_F(Failover, AnOwnerThatWakesAfterItsLeaseWritesAndAcknowledgesNothingNew) {
  Server& zombie = owner_of("class");
  Editor editor(loop, zombie.url() + "/class");
  ASSERT_TRUE(editor.gets_more_acknowledged());
  // Its loop stands still along with the server, so it is still there when that wakes.
  net::Loop own_loop;
  Guest loyal(own_loop, zombie.url() + "/class", "loyal");
  zombie.process().signal(SIGSTOP);
  std::optional<Result<v1::Reply>> answer;
  loyal.client.send(request("set { settings { key: 'noise' value { number: 0.5 } } }"),
                    [&](const Result<v1::Reply>& reply) { answer = reply; });
  own_loop.run_until(Clock::now() + std::chrono::milliseconds(100));
  ASSERT_TRUE(run_until(loop, [&] { return editor.guest.welcomes == 2; }));
  ASSERT_TRUE(editor.gets_more_acknowledged());
  const Server& other = any_but(&zombie);
  editor.check(other, "class");
  ASSERT_EQ(editor.guest.ask("pause {}"),
            "");  // Takes a checkpoint, after which a paused world writes nothing.
  const auto stored = [&] {
    return redis.ask({"HGETALL", "boids:session:class"}) +
           redis.ask({"LRANGE", "boids:journal:class", "0", "-1"});
  };
  const std::string before = stored();

  zombie.process().signal(SIGCONT);
  ASSERT_TRUE(zombie.logs("class: is no longer this server's"));
  loop.run_until(Clock::now() + std::chrono::seconds(1));  // For two of its tries to write.
  EXPECT_TRUE(stored() == before);
  // It refuses the edit, or sends the member on, and the new owner answers.
  ASSERT_TRUE(run_until(own_loop, [&] { return answer && loyal.welcomes == 2; }));
  EXPECT_EQ(other.json({"--session", "class", "get", "noise"})["noise"] == 0.5, bool(*answer));
  editor.check(zombie, "class");
}

TEST_F(Failover, ARollingRestartRewindsNothingAndLosesNothing) {
  Editor editor(loop, servers[0].url() + "/class");
  Guest watcher(loop, servers[1].url(), "watcher", true);
  std::uint64_t tick = 0;
  net::Timer timer(loop);
  const std::function<void()> watch = [&] {
    EXPECT_GE(watcher.snapshot.tick(), std::exchange(tick, watcher.snapshot.tick()));
    timer.start(std::chrono::milliseconds(5), watch);
  };
  watch();
  for (Server& server : servers) {
    ASSERT_TRUE(editor.gets_more_acknowledged());
    ASSERT_TRUE(watcher.sees_ticks(6));
    server.stop(SIGTERM);
    ASSERT_TRUE(editor.gets_more_acknowledged());
    ASSERT_TRUE(watcher.sees_ticks(6));
    server.start_again(flags);
  }
  EXPECT_GT(editor.guest.welcomes, 1);
  EXPECT_GT(watcher.welcomes, 1);
  editor.check(servers[2], "class");
  EXPECT_TRUE(lists_only({"class", "main"}));
}

class RedisOutage : public Failover {
 protected:
  static constexpr std::chrono::milliseconds lease{2000};
  RedisOutage() : Failover(with_lease_of(lease)) {}
};

TEST_F(RedisOutage, EditsAreRefusedAndWorldsFreezeUntilItIsBack) {
  servers[0].json({"session", "create", "gone", "--scenario", "classic"});
  servers[1].json({"session", "delete", "gone"});
  Editor editor(loop, servers[0].url() + "/class");
  Guest watcher(loop, servers[1].url(), "watcher", true);
  const Server& owner = owner_of("main");
  ASSERT_TRUE(editor.gets_more_acknowledged());

  redis.kill();
  ASSERT_TRUE(run_until(loop, [&] { return watcher.client.replica().pace.frozen(); }));
  const std::size_t acknowledged = editor.acknowledged.size();
  const auto frozen = owner.json({"status"});
  EXPECT_EQ(frozen["frozen"], true);
  expect_failure(owner.ctl({"spawn", "1"}), 1,
                 "nothing was changed, because the server cannot renew its lease in Redis");
  expect_failure(owner.ctl({"session", "list"}), 1, "cannot reach Redis at " + redis.address());
  EXPECT_THAT(owner.http("/healthz"), testing::StartsWith("503"));
  loop.run_until(Clock::now() + lease / 2);  // By then every lease has expired.
  EXPECT_EQ(owner.json({"status"})["tick"], frozen["tick"]);
  EXPECT_EQ(editor.acknowledged.size(), acknowledged);

  redis.start();
  ASSERT_TRUE(editor.gets_more_acknowledged());
  ASSERT_TRUE(watcher.sees_ticks(6));
  EXPECT_FALSE(watcher.client.replica().pace.frozen());
  editor.check(servers[2], "class");
  EXPECT_TRUE(lists_only({"class", "main"}));
  EXPECT_TRUE(eventually([&] { return owner.http("/healthz") == "200 ok\n"; }));
}

}  // namespace
}  // namespace boids::test
