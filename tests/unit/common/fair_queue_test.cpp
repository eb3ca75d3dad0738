#include "common/core/fair_queue.hpp"

#include <gmock/gmock.h>

namespace boids::test {
namespace {

using namespace std::chrono_literals;

/// An item is a letter. A capital takes ten times as long as a small one.
std::string take_turns(FairQueue<char>& queue, std::size_t turns) {
  std::string order;
  while (order.size() < turns && !queue.empty()) {
    order += queue.begin_turn();
    queue.end_turn(order.back() < 'a' ? 10ms : 1ms);
  }
  return order;
}

TEST(FairQueue, KeepsOneMembersOrderAndSharesTimeNotTurns) {
  FairQueue<char> queue;
  for (const char item : std::string("ABC")) queue.push({"class", 1}, item);
  for (const char item : std::string("abcdefghijkl")) queue.push({"class", 2}, item);
  EXPECT_EQ(take_turns(queue, 99), "AabcdefghijBklC");
}

TEST(FairQueue, ManyConnectionsGainAGroupNothing) {
  FairQueue<char> queue;
  for (std::uint64_t connection = 0; connection < 200; ++connection)
    queue.push({"watchers", connection}, 'W');
  EXPECT_EQ(take_turns(queue, 5), "WWWWW");
  queue.push({"admins", 999}, 'a');
  EXPECT_THAT(take_turns(queue, 2), testing::HasSubstr("a"));
}

TEST(FairQueue, AClientThatKeepsComingBackAnewStarvesNobody) {
  FairQueue<char> queue;
  for (int i = 0; i < 50; ++i) queue.push({"class", 0}, 'S');
  std::string order;
  for (std::uint64_t connection = 1; connection <= 60; ++connection) {
    queue.push({"class", connection}, 'N');
    order += take_turns(queue, 1);
  }
  EXPECT_GE(std::ranges::count(order.substr(30), 'S'), 2);
}

}  // namespace
}  // namespace boids::test
