// Compact snapshots, slow links and `boidsctl load`, on the real server.
#include <cmath>
#include <numbers>
#include <sstream>

#include <gmock/gmock.h>

#include "client/sdk/transfer.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

/// Decodes a compact stream, as the viewer does.
struct Watcher {
  Watcher(net::Loop& loop, const std::string& url)
      : client(loop, {.url = *net::parse_url(url), .join = true, .encoding = v1::ENCODING_COMPACT},
               {.on_scene = [this](const Result<sdk::Scene*>& decoded) {
                 if (decoded) scene = **decoded;
                 ++(decoded ? scenes : faults);
               }}) {
    client.set_view({});
  }

  sdk::Scene scene;
  int scenes = 0;
  int faults = 0;
  sdk::Client client;
};

void expect_manual_decoder_to_read(const std::string& depth) {
  const Server server({"--scenario", "two-species", "--set", "world.depth=" + depth, "--set",
                       "count=400", "--set", "world.edges=wrap", "--set", "lifetime.ticks=30",
                       "--set", "lifetime.spread=90", "--set", "lifetime.replace=true", "--set",
                       "max_speed=0.9"});
  const Finished finished = run_python("tests/e2e/python/compact_decoder.py", {server.url()});
  ASSERT_EQ(finished.code, 0) << finished.err;
  net::Loop loop;
  Guest exporter(loop, server.url());
  const BoidTable truth = sdk::export_boids(exporter.client)->boids;
  ASSERT_EQ(truth.size(), 400);
  std::istringstream lines(finished.out);
  for (std::size_t i = 0; i < truth.size(); ++i) {
    std::uint32_t id = 0;
    Vec3 at;
    float sixty_fourths = 0;
    float climb = 0;
    ASSERT_TRUE(lines >> id >> at.x >> at.y >> at.z >> sixty_fourths >> climb);
    lines.ignore(100, '\n');
    ASSERT_EQ(id, truth.id[i]);
    EXPECT_LE(std::max(std::abs(at.x - truth.x[i]), std::abs(at.y - truth.y[i])), 0.25F);
    EXPECT_NEAR(at.z, truth.position(i).z, 0.25);
    EXPECT_NEAR(climb, unit(truth.velocity(i)).z, 0.004);
    const float angle = sixty_fourths * std::numbers::pi_v<float> / 32;
    EXPECT_GT(dot(unit(truth.velocity(i).xy()), {std::cos(angle), std::sin(angle)}), 0.998F);
  }
}

TEST(Streaming, ADecoderWrittenFromTheManualReadsARealStream) {
  expect_manual_decoder_to_read("0");
}

TEST(Streaming, ADecoderWrittenFromTheManualReadsDepth) { expect_manual_decoder_to_read("90"); }

TEST(Streaming, ADecoderWrittenFromTheManualReadsShadesAndSizes) {
  // Most shades change with each snapshot and few sizes do, so both ways of listing them are used.
  const Server server({"--set", "count=400", "--set", "lifetime.ticks=30", "--set",
                       "lifetime.spread=90", "--set", "lifetime.replace=true", "--set",
                       "formula.start=shade = 0; bulk = 1;", "--set",
                       "formula.update=shade = floor(25 * random()); "
                       "bulk = if(random() < 0.01, floor(128 * random()) / 16, bulk);",
                       "--set", "formula.colour=shade / 24", "--set", "formula.size=bulk"});
  const Finished finished = run_python("tests/e2e/python/compact_decoder.py", {server.url()});
  ASSERT_EQ(finished.code, 0) << finished.err;
  net::Loop loop;
  Guest exporter(loop, server.url());
  BoidTable truth = sdk::export_boids(exporter.client)->boids;
  ASSERT_EQ(truth.size(), 400);
  std::istringstream lines(finished.out);
  for (std::size_t i = 0; i < truth.size(); ++i) {
    std::array<float, 8> fields{};
    for (float& field : fields) ASSERT_TRUE(lines >> field);
    EXPECT_EQ(fields[6], truth.variable("shade")[i]);
    EXPECT_EQ(fields[7], usual_size * truth.variable("bulk")[i]);
  }
}

TEST(Streaming, ASlowLinkGetsFewerBoidsAndAllAgainWhenItRecovers) {
  const Server server({"--scenario", "bench", "--set", "count=2000", "--set", "world.width=1414",
                       "--set", "world.height=1414"});
  Link link(server.port());
  net::Loop loop;
  const Watcher fast(loop, server.url());
  const Watcher slow(loop, link.url());
  ASSERT_TRUE(run_until(loop, [&] { return slow.scene.boids.size() == 2000; }));
  link.bytes_per_second = 6000;
  EXPECT_TRUE(run_until(loop, [&] {
    return slow.scene.boids.size() < 1000 && slow.scene.tick + 30 > fast.scene.tick;
  }));
  EXPECT_EQ(slow.scene.boids_in_view, 2000);
  EXPECT_TRUE(run_until(loop, [&] { return fast.scene.boids.size() == 2000; }));
  link.bytes_per_second = 0;
  EXPECT_TRUE(run_until(loop, [&] { return slow.scene.boids.size() == 2000; }));
  EXPECT_EQ(slow.faults + fast.faults, 0);
}

TEST(Streaming, ADamagedSnapshotGivesAnErrorAndThenAFreshKeyframe) {
  const Server server({"--scenario", "classic", "--set", "count=900"});
  Link link(server.port());
  net::Loop loop;
  const Watcher watcher(loop, link.url());
  ASSERT_TRUE(run_until(loop, [&] { return watcher.scenes > 5; }));
  link.damage = true;
  ASSERT_TRUE(run_until(loop, [&] { return watcher.faults == 1; }));
  const int before = watcher.scenes;
  EXPECT_TRUE(run_until(loop, [&] { return watcher.scenes > before + 5; }));
  EXPECT_EQ(watcher.faults, 1);
}

TEST(Streaming, PanningOverAPausedWorldBringsWhatIsThere) {
  const Server server;
  server.json({"reset", "--paused", "--set", "count=0"});
  server.json({"spawn", "7", "--at", "500,500"});
  net::Loop loop;
  Watcher watcher(loop, server.url());
  for (const float side : {100.0F, 600.0F, 100.0F}) {
    v1::View view;
    view.mutable_max()->set_x(side);
    view.mutable_max()->set_y(side);
    watcher.client.set_view(view);
    EXPECT_TRUE(run_until(loop, [&] {
      return watcher.scene.total_boids == 7 && watcher.scene.boids.size() == (side > 500 ? 7 : 0);
    }));
  }
}

TEST(Streaming, LoadReportsWhatItsViewersGot) {
  const Server server({"--scenario", "classic", "--set", "count=300"});
  const auto report = server.json({"load", "--viewers", "5", "--seconds", "1", "--decoders", "2"});
  EXPECT_GT(report["boids_per_snapshot"], 250);
  EXPECT_THAT(report["bits_per_boid"].get<double>(),
              testing::AllOf(testing::Gt(4), testing::Lt(24)));
  for (const char* field : {"snapshots_per_second", "command_p99_ms", "ticks_per_second"})
    EXPECT_GT(report[field], 0) << field;
  expect_failure(server.ctl({"load", "--viewers", "1", "--seconds", "1", "--window", "999"}), 1,
                 "at most 300");
  server.json({"pause"});
  expect_failure(server.ctl({"load", "--viewers", "1", "--seconds", "1"}), 1,
                 "the world is paused");
  const Server small({"--scenario", "classic", "--limit", "connections=3"});
  for (const char* decoders : {"1", "9"}) {
    expect_failure(small.ctl({"load", "--viewers", "9", "--seconds", "1", "--decoders", decoders}),
                   1, "the server is full");
  }
}

}  // namespace
}  // namespace boids::test
