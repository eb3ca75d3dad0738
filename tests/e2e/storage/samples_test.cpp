// The data directories and Redis files in tests/data, as earlier servers left them.
#include <filesystem>
#include <regex>

#include <gmock/gmock.h>

#include "tests/support/redis.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

/// Beside each is a .json of boidsctl commands, with what they print. A .tar.gz holds a database
/// with its write-ahead log.
const Words stored_samples{
    "data-directory-format-1.db",
    "data-directory-format-2.db",
    "data-directory-format-2-depth.db",
    "data-directory-format-2-timeline.db",
    "data-directory-format-2-killed.tar.gz",
    "cluster-format-2-killed.rdb",
    "data-directory-format-3-killed.tar.gz",
    "cluster-format-3-killed.rdb",
    "data-directory-format-3-resting.db",
    "data-directory-format-3-state.db",
    "data-directory-format-3-zones.db",
    "data-directory-format-3-games.db",
};

std::string stem_of(const std::string& sample) { return sample.substr(0, sample.find('.')); }

class StoredSample : public testing::TestWithParam<std::string> {};

TEST_P(StoredSample, OpensWhole) {
  const Sandbox files;
  const std::string sample = source_path("tests/data/" + GetParam());
  std::optional<RedisServer> redis;
  if (sample.ends_with(".rdb")) {
    std::filesystem::copy(sample, files.path("dump.rdb"));
    redis.emplace(Words{"--dir", files.path("")});
  } else if (sample.ends_with(".db")) {
    std::filesystem::copy(sample, files.path("boids.db"));
  } else {
    ASSERT_EQ(run({"tar", "--no-same-owner", "-C", files.path(""), "-xzf", sample}).code, 0);
  }
  const Server server(Words{"--require-token"} +
                      (redis ? Words{"--redis", redis->url(), "--redis-may-lose-data"}
                             : Words{"--data-dir", files.path("")}));
  const auto expected =
      nlohmann::json::parse(content_of(source_path("tests/data/" + stem_of(GetParam()) + ".json")));
  ASSERT_FALSE(expected.empty());
  for (const auto& entry : expected) {
    // A later release may add fields, but not change these.
    const auto actual = server.json(entry["command"].get<Words>()).flatten();
    for (const auto wanted = entry["output"].flatten(); const auto& each : wanted.items()) {
      SCOPED_TRACE(entry["command"].dump() + each.key());
      // Measures are not stored, but worked out from the boids, which the state hash holds exactly.
      // Of many boids, the release that made the sample gave the nearest distance of only some.
      if (each.key() == "/nearest_distance" && wanted.value("/boids", 0) > 5000) continue;
      if (std::regex_search(each.key(), std::regex("milling|mean_speed|nearest_distance"))) {
        const double then = each.value();
        EXPECT_NEAR(actual.value(each.key(), -1.0), then, 1e-7 * std::max(then, 1.0));
      } else {
        EXPECT_EQ(actual.value(each.key(), nlohmann::json("missing")), each.value());
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, StoredSample, testing::ValuesIn(stored_samples), [](const auto& each) {
  std::string name = stem_of(each.param);
  std::ranges::replace(name, '-', '_');
  return name;
});

}  // namespace
}  // namespace boids::test
