// How the network thread's calls to a store take turns.
#include <atomic>
#include <thread>

#include <gmock/gmock.h>

#include "common/net/loop/single_flight.hpp"
#include "server/directory/membership.hpp"
#include "server/store/store.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/redis.hpp"

namespace boids::test {
namespace {

TEST(SingleFlight, ThoseWhoAskDuringACallShareTheNextAndOtherKeysDoNotWait) {
  using Flights = net::SingleFlight<int>;
  Flights flights;
  std::vector<Flights::Then> calls;
  const Flights::Call call = [&](const Flights::Then& answer) { calls.push_back(answer); };
  const auto finish = [&](std::size_t index, int answer) {
    Flights::Then(calls.at(index))(answer);
  };
  std::vector<int> answers;
  for (int i = 0; i < 3; ++i)
    flights.run("a", call, [&](int answer) { answers.push_back(answer); });
  flights.run_if_idle("a", call);
  flights.run_if_idle("b", call);
  ASSERT_EQ(calls.size(), 2);

  finish(0, 10);
  finish(2, 20);
  EXPECT_THAT(answers, testing::ElementsAre(10, 20, 20));
  ASSERT_EQ(calls.size(), 3);
  flights.run_if_idle("a", call);
  EXPECT_EQ(calls.size(), 4);
}

TEST(Membership, ARenewalDoesNotWaitBehindACrowdsCalls) {
  const RedisServer redis;
  const auto shared = store::open_redis(*store::parse_redis_url(redis.url())).take();
  net::Loop loop;
  std::atomic<int> renewals = 0;
  directory::Membership membership(
      loop, *shared, std::chrono::milliseconds(80),
      {.report = [] { return v1::ServerInfo(); }, .on_renewal = [&](const auto&) { ++renewals; }});
  ASSERT_TRUE(membership.join());
  std::vector<int> renewals_seen;
  for (int i = 0; i < 200; ++i) {
    membership.ask(
        [&]() -> Result<int> {
          if (renewals < 3) std::this_thread::sleep_for(std::chrono::milliseconds(10));
          return renewals.load();
        },
        [&](const Result<int>& seen) { renewals_seen.push_back(seen ? *seen : 0); });
  }
  ASSERT_TRUE(run_until(loop, [&] { return renewals_seen.size() == 200; }));
  EXPECT_GE(renewals_seen.back(), 3);
}

}  // namespace
}  // namespace boids::test
