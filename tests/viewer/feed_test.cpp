#include "client/viewer/feed.hpp"

#include <gmock/gmock.h>

namespace boids::test {
namespace {

TEST(Feed, ADragIsOneLineWithItsSumAndOtherDeedsKeepTheirOwn) {
  viewer::Feed feed;
  Time now{};
  const auto does = [&](const std::string& name, const std::string& summary) {
    v1::Event event;
    event.mutable_by()->set_id(static_cast<std::uint32_t>(name[0]));
    event.mutable_by()->set_name(name);
    event.set_summary(summary);
    feed.add(event, now += std::chrono::milliseconds(50));
  };
  for (int i = 0; i < 9; ++i) {
    does("ada", "spawned 8 boids");
    does("bob", "set noise to 0." + std::to_string(i));
    does("cy", i == 4 ? "erased 1 boid" : "erased 0 boids");
  }
  does("ada", "placed circle 12");
  does("ada", "placed wall 13");
  now += std::chrono::seconds(5);
  does("ada", "spawned 8 boids");

  std::vector<std::string> lines;
  for (const viewer::Feed::Notice& notice : feed.notices()) lines.push_back(notice.text);
  EXPECT_THAT(lines, testing::ElementsAre("ada spawned 8 boids", "ada placed wall 13",
                                          "ada placed circle 12", "bob set noise to 0.8",
                                          "ada spawned 72 boids", "cy erased 1 boid"));
}

}  // namespace
}  // namespace boids::test
