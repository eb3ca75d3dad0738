#include <map>
#include <sstream>

#include <gmock/gmock.h>

#include "common/core/outline.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"
#include "tests/unit/tracing/mazes.hpp"

namespace boids::test {
namespace {

TEST(ZoneMeasures, AgreeWithACountMadeFromTheTrajectories) {
  const Sandbox files;
  const Outline pen{{{100, 100}, {500, 150}, {300, 300}, {520, 480}, {90, 450}},
                    {{150, 200}, {220, 200}, {150, 300}}};
  const std::string scenario = files.write(
      "pen.toml",
      "count = 300\nworld = { width = 600, height = 600 }\n[[place]]\nkind = 'zone'\nname = 'pen'\n"
      "points = [[[100, 100], [500, 150], [300, 300], [520, 480], [90, 450]], [[150, 200], [220, "
      "200], [150, 300]]]\n");
  const Finished run =
      simulate({"--scenario", scenario, "--ticks", "400", "--every", "1", "--trajectories",
                files.path("all.csv"), "--measures", files.path("measures.csv")});
  ASSERT_EQ(run.code, 0) << run.err;

  std::istringstream rows(content_of(files.path("all.csv")));
  std::string row;
  std::getline(rows, row);
  ASSERT_THAT(row, testing::StartsWith("tick,seed,x,y,vx,vy,id"));
  std::map<int, bool> was_inside;
  int entered = 0;
  while (std::getline(rows, row)) {
    std::ranges::replace(row, ',', ' ');
    float unused = 0;
    Vec2 at;
    int id = 0;
    std::istringstream(row) >> unused >> unused >> at.x >> at.y >> unused >> unused >> id;
    const bool is_inside = encloses(pen, at);
    entered += static_cast<int>(is_inside && was_inside.contains(id) && !was_inside[id]);
    was_inside[id] = is_inside;
  }
  const auto inside =
      std::ranges::count_if(was_inside, [](const auto& each) { return each.second; });
  EXPECT_GT(entered, 200);
  const std::string measures = content_of(files.path("measures.csv"));
  EXPECT_THAT(measures, testing::HasSubstr(",in_pen,entered_pen\n"));
  EXPECT_THAT(measures, testing::EndsWith("," + std::to_string(inside) + "," +
                                          std::to_string(entered) + "\n"));
}

TEST(ZoneMeasures, ReachSnapshotsAndMetrics) {
  const Server server({"--scenario", "maze"});
  server.json({"step", "900"});
  const int absorbed = server.json({"status"})["entered_exit"];
  ASSERT_GT(absorbed, 0);
  EXPECT_EQ(server.metric(R"(boids_session_measure{session="main",measure="entered_exit"})"),
            absorbed);
  net::Loop loop;
  Guest guest(loop, server.url());
  ASSERT_TRUE(run_until(loop, [&] { return guest.snapshot.readings().zones_size() == 4; }));
  EXPECT_EQ(guest.snapshot.readings().zones(2).entered(), absorbed);
}

TEST(ZoneTracing, KeepsAConnectionsCommandsInOrderAndABadPictureLosesNothing) {
  const Server server;
  net::Loop loop;
  Guest ada(loop, server.url());
  ASSERT_TRUE(ada.comes_in());
  std::vector<std::string> answers;
  const auto send = [&](const v1::Request& asked) {
    ada.client.send(asked, [&](const Result<v1::Reply>& reply) {
      answers.push_back(reply ? "" : reply.error().message);
    });
  };
  v1::Request place =
      request("place { thing { kind: KIND_ZONE zone { name: 'maze' does: DOES_BLOCK } } }");
  place.mutable_place()->mutable_drawing()->set_picture(Maze(30, 1).picture());
  send(place);
  send(request("set { settings { key: 'zone.maze.strength' value { number: 0 } } }"));
  ASSERT_TRUE(run_until(loop, [&] { return answers.size() == 2; }));
  EXPECT_THAT(answers, testing::Each(""));

  const std::string before = ada.client.replica().things.begin()->second.SerializeAsString();
  EXPECT_THAT(ada.ask("move { kind: KIND_ZONE id: " +
                      std::to_string(ada.client.replica().things.begin()->first) +
                      " drawing { picture: 'no picture' } }"),
              testing::HasSubstr("PNG"));
  EXPECT_EQ(ada.client.replica().things.begin()->second.SerializeAsString(), before);
  EXPECT_EQ(ada.ask("undo {}"), "");
  EXPECT_EQ(ada.client.replica().settings.at("zone.maze.strength").number(), 1);
}

}  // namespace
}  // namespace boids::test
