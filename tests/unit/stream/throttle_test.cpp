#include "server/stream/throttle.hpp"

#include <random>

#include "server/stream/view.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;

/// 10,000 boids over a link with a rate, a delay and an endless buffer, on a clock of its own.
struct SlowLink {
  struct Outcome {
    Duration worst_age{};  ///< Of the newest snapshot that the viewer has.
    std::size_t fewest_boids = SIZE_MAX;
    std::size_t most_boids = 0;
    int snapshots = 0;
  };

  SlowLink(double rate, Duration one_way) : bytes_per_second(rate), delay(one_way) {
    ping(throttle.first_probe(now));
    carry(12'000);  // The welcome.
  }

  Time carry(double bytes) {
    free_at = std::max(free_at, now) + from_seconds(bytes / bytes_per_second);
    return last_arrival = std::max(
               last_arrival, free_at + delay + jitter * static_cast<int>(random() % 101) / 100);
  }

  void ping(std::optional<std::uint32_t> number) {
    if (number) pongs.emplace_back(carry(4) + delay, *number);
  }

  void take_turn(Outcome& outcome) {
    const stream::Throttle::Turn turn = throttle.begin_turn(now, audience);
    ping(turn.probe);
    if (!turn.send) return;
    const std::size_t next =
        std::min<std::size_t>(10'000, stream::rounded_budget(throttle.budget()));
    const std::size_t steady = 60 + std::min(next, boids) * 7 / 10;
    const std::size_t bytes = steady + 6 * (next - std::min(next, boids));
    snapshots.emplace_back(carry(static_cast<double>(bytes)), now);
    ping(throttle.sent(now, bytes, boids == 0 ? 0 : steady, next, audience));
    boids = next;
    outcome = {outcome.worst_age, std::min(outcome.fewest_boids, boids),
               std::max(outcome.most_boids, boids), outcome.snapshots + 1};
  }

  Outcome run(Duration duration) {
    Outcome outcome;
    for (const Time end = now + duration; now < end; now += 1ms) {
      for (; !pongs.empty() && pongs.front().first <= now; pongs.pop_front())
        throttle.on_pong(pongs.front().second, now);
      for (; !snapshots.empty() && snapshots.front().first <= now; snapshots.pop_front())
        newest = snapshots.front().second;
      if (now.time_since_epoch() % snapshot_interval == 0ms) take_turn(outcome);
      outcome.worst_age = std::max(outcome.worst_age, now - newest);
    }
    return outcome;
  }

  double bytes_per_second;
  Duration delay;
  Duration jitter{};
  std::size_t audience = 1;
  std::mt19937 random{1};
  stream::Throttle throttle;
  Time now = Time{} + 1h;
  Time free_at{};
  Time last_arrival{};
  Time newest{};
  std::size_t boids = 0;
  std::deque<std::pair<Time, std::uint32_t>> pongs;
  std::deque<std::pair<Time, Time>> snapshots;
};

TEST(Throttle, LeavesAFastLinkAloneHoweverLong) {
  for (const Duration delay : {0ms, 50ms, 400ms}) {
    SlowLink link(1e7, delay);
    link.jitter = 40ms;
    link.run(3s);
    const SlowLink::Outcome outcome = link.run(60s);
    EXPECT_EQ(outcome.snapshots, 1200);
    EXPECT_EQ(outcome.fewest_boids, 10'000);
  }
}

TEST(Throttle, TakesNoBoidsForALoneStallButDoesForRepeatedOnes) {
  for (const Duration stall : {400ms, 2000ms}) {
    SlowLink link(1e7, 1ms);
    const auto fewest_after_stall = [&](Duration then) {
      link.free_at = link.now + stall;
      return link.run(stall + then).fewest_boids;
    };
    link.run(1s);
    EXPECT_EQ(fewest_after_stall(6s), 10'000);
    EXPECT_EQ(fewest_after_stall(1s), 10'000);
    EXPECT_LT(fewest_after_stall(1s), 10'000);
  }
}

TEST(Throttle, FillsASlowLinkWithFewerBoidsAndNoGrowingDelay) {
  for (const double rate : {8000, 32'000, 100'000}) {
    for (const Duration jitter : {0ms, 20ms}) {
      SlowLink link(rate, 100ms);
      link.jitter = jitter;
      link.run(from_seconds(6 + 150'000 / rate));
      const SlowLink::Outcome outcome = link.run(120s);
      EXPECT_LT(outcome.worst_age / 1ms, 450) << rate;
      EXPECT_GE(outcome.snapshots, 2390) << rate;
      EXPECT_GT(static_cast<double>(outcome.fewest_boids), 0.2 * rate / 20 / 0.7) << rate;
    }
  }
}

TEST(Throttle, FollowsALinkThatSlowsLengthensOrRecovers) {
  SlowLink link(1e7, 20ms);
  link.run(5s);
  link.bytes_per_second = 32'000;
  link.run(5s);
  EXPECT_LT(link.run(10s).worst_age / 1ms, 300);
  link.delay = 300ms;
  link.run(5s);
  EXPECT_EQ(link.run(10s).snapshots, 200);
  link.bytes_per_second = 1e7;
  link.run(6s);
  EXPECT_EQ(link.run(10s).fewest_boids, 10'000);
}

TEST(Throttle, ProbesALargeAudienceLessOftenUntilALinkSlows) {
  SlowLink link(1e7, 20ms);
  link.audience = 1000;
  link.run(5s);
  const std::uint32_t before = link.throttle.first_probe(link.now);
  link.ping(before);
  link.run(10s);
  const std::uint32_t after = link.throttle.first_probe(link.now);
  link.ping(after);
  EXPECT_EQ(after - before, 41);  // One for every five snapshots of 7 KB, and this one.
  link.bytes_per_second = 32'000;
  link.run(5s);
  EXPECT_LT(link.run(10s).worst_age / 1ms, 300);
}

TEST(Throttle, WaitsLongerForAPongInALargeAudience) {
  stream::Throttle throttle;
  throttle.first_probe(Time());
  EXPECT_TRUE(throttle.begin_turn(Time() + 500ms, 5000).send);
  EXPECT_FALSE(throttle.begin_turn(Time() + 500ms, 1000).send);
}

TEST(Throttle, SendsAViewerThatNeverAnswersOnlyAFewSnapshots) {
  SlowLink link(1e7, 1h);
  EXPECT_LE(link.run(60s).snapshots, 5);
}

}  // namespace
}  // namespace boids::test
