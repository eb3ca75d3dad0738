#include <random>
#include <sstream>

#include <gmock/gmock.h>

#include "client/recording/player.hpp"
#include "client/recording/recorder.hpp"
#include "common/recording/format.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

constexpr int frame_count = 240;

bool are_equal(const sdk::Flock& a, const sdk::Flock& b) {
  return std::ranges::equal(a, b, [](const sdk::Body& one, const sdk::Body& other) {
    return one.id == other.id && one.at == other.at && one.velocity == other.velocity &&
           one.species == other.species && one.shade == other.shade && one.size == other.size;
  });
}

/// Twelve seconds of a stream that was joined late, in which boids come, go, crawl and wrap, and
/// for a while have shades and sizes, and the server's clock changes once. The setting `second`
/// counts along.
class Recording : public testing::Test {
 protected:
  Recording() {
    sdk::Replica replica{"class"};
    const auto recorder =
        std::move(*recording::Recorder::start(files.path("a.boids"), false, replica));
    replica.layout.set_width(100);
    replica.layout.set_height(100);
    replica.layout.add_species();
    sdk::SceneDecoder decoder;
    wire::Picture picture;
    Time now{};
    for (int frame = -3; frame < frame_count; ++frame) {
      const auto number = static_cast<std::uint32_t>(frame + 3);
      v1::Snapshot snapshot;
      snapshot.set_time_us((frame < 130 ? 900'000'000 : 0) + std::uint64_t{50'000} * number);
      picture = encode_compact(number == 0 ? nullptr : &picture, 2 + number % 3,
                               {boids_at(number), {100, 100, true}, -2, number % 100 == 3},
                               *snapshot.mutable_compact());
      snapshot.mutable_readings()->add_means()->set_value(frame);
      sdk::Scene scene;
      EXPECT_TRUE(decoder.decode(snapshot, scene));
      if (frame < 0) continue;
      v1::Event event;
      v1::Setting& setting = *event.mutable_update()->add_settings();
      setting.set_key("second");
      setting.mutable_value()->set_number(std::floor(frame / 20.0));
      replica.apply(event.update());
      if (frame % 20 == 0) recorder->add(event);
      recorder->add(snapshot, replica, decoder, now = Time{} + frame * 50ms);
      seen.push_back(scene.boids);
      frame_ends.push_back(recorder->bytes());
    }
    EXPECT_TRUE(recorder->finish(now));
    bytes = content_of(files.path("a.boids"));
  }

  static BoidTable boids_at(std::uint32_t frame) {
    BoidTable boids;
    for (std::uint32_t id = 0; id < 12; ++id) {
      if ((id + frame / 7) % 5 == 0) continue;
      const float speed = static_cast<float>(id * id) / 100;
      boids.id.push_back(3 * id);
      boids.x.push_back(std::fmod(speed * 3 * static_cast<float>(frame), 100.0F));
      boids.y.push_back(static_cast<float>(id));
      boids.vx.push_back(speed);
      boids.vy.push_back(0.01F);
      if (frame > 40)
        boids.shades.push_back(static_cast<std::uint8_t>(id * frame / 50 % max_shades));
      if (frame < 220) boids.sizes.push_back(static_cast<std::uint8_t>(id == 3 ? 9 * frame : id));
    }
    return boids;
  }

  static Result<recording::EntryReader> reader_of(const std::string& content) {
    return recording::EntryReader::open(std::make_unique<std::istringstream>(content), "it");
  }

  /// How many frames there are. Each must be exactly as it was seen.
  std::size_t sound_frames(recording::SceneReader& frames) const {
    std::size_t count = 0;
    for (recording::RecordedScene frame; frames.next(frame); ++count)
      EXPECT_TRUE(
          are_equal(frame.scene.boids, seen.at(static_cast<std::size_t>(frame.scene.time / 50ms))));
    return count;
  }

  Sandbox files;
  std::vector<sdk::Flock> seen;
  std::vector<std::size_t> frame_ends;  ///< In the file.
  std::string bytes;
};

TEST_F(Recording, AnyJumpShowsExactlyWhatWasSeenThen) {
  auto player = std::move(*recording::Player::open(reader_of(bytes), "it"));
  EXPECT_EQ(player.reader().length(), (frame_count - 1) * 50ms);
  EXPECT_FALSE(player.reader().is_cut());
  std::mt19937 random(1);
  for (int jump = 0; jump < 60; ++jump) {
    const auto frame = static_cast<int>(random() % frame_count);
    EXPECT_TRUE(
        are_equal(player.scene_at(frame * 50ms).boids, seen[static_cast<std::size_t>(frame)]))
        << frame;
    EXPECT_EQ(player.replica().settings.at("second").number(), frame / 20);
    EXPECT_EQ(player.scene_at(frame * 50ms).readings.means(0).value(), frame);
  }
  EXPECT_EQ(seen[100].all().back().shade, 20);
  EXPECT_EQ(seen[100].all().back().scale(), 10.0F / usual_size);
  EXPECT_EQ(seen.back().all().back().scale(), 1);
}

TEST_F(Recording, PlayingBlendsFramesAndPassesEachEventOnce) {
  auto player = recording::Player::open(reader_of(bytes), "it");
  EXPECT_THAT(player->scene_at(25ms).boids.all().back().at,
              is_near((seen[0].all().back().at + seen[1].all().back().at) * 0.5F));
  int events = 0;
  for (Duration time = 25ms; time < 13s; time += 16ms)
    player->scene_at(time, [&](const v1::Event&) { ++events; });
  EXPECT_EQ(events, 11);
}

TEST_F(Recording, CutAnywhereItPlaysUpToTheCut) {
  // Every byte of the start, every few round the second section's start, and a sample of the rest.
  std::vector<std::size_t> sizes{bytes.size() - 1};
  for (std::size_t size = 0; size < bytes.size(); size += size < 400 ? 1 : 997)
    sizes.push_back(size);
  for (std::size_t size = frame_ends[99]; size <= frame_ends[100]; size += 11)
    sizes.push_back(size);
  for (const std::size_t size : sizes) {
    SCOPED_TRACE(size);
    const auto count =
        static_cast<std::size_t>(std::ranges::upper_bound(frame_ends, size) - frame_ends.begin());
    auto reader = reader_of(bytes.substr(0, size));
    if (!reader) {
      EXPECT_EQ(count, 0);
      continue;
    }
    EXPECT_TRUE(reader->is_cut());
    recording::SceneReader frames(std::move(*reader));
    EXPECT_EQ(sound_frames(frames), count);
    EXPECT_EQ(frames.reader().skips(), 0);
    if (count == 0) continue;
    EXPECT_TRUE(are_equal(
        recording::Player::open(reader_of(bytes.substr(0, size)), "it")->scene_at(1h).boids,
        seen[count - 1]));
  }
}

TEST_F(Recording, DamageCostsOneSectionAtMostAndIsNeverShown) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; ++trial) {
    std::string damaged = bytes;
    damaged[recording::preamble_bytes + random() % (bytes.size() - recording::preamble_bytes)] ^=
        0x55;
    recording::SceneReader frames(std::move(*reader_of(damaged)));
    const std::size_t count = sound_frames(frames);
    EXPECT_GE(count, frame_count - 100);
    EXPECT_TRUE(count == frame_count || frames.reader().skips() > 0 || frames.reader().is_cut());
  }
}

TEST_F(Recording, NoMotionIsMadeUpAcrossDamage) {
  bytes.replace(bytes.size() / 8, 50, 50, '\0');
  auto player = recording::Player::open(reader_of(bytes), "it");
  const auto held = player->scene_at(3s).boids;
  EXPECT_TRUE(player->is_in_gap());
  EXPECT_TRUE(are_equal(player->scene_at(4s).boids, held));
  EXPECT_TRUE(are_equal(player->scene_at(5s).boids, seen[100]));
  EXPECT_FALSE(player->is_in_gap());
}

TEST_F(Recording, SaysWhyAFileIsNone) {
  EXPECT_EQ(error_of(reader_of("x,y,vx,vy\n")), "it is not a Boids recording");
  bytes[recording::magic.size()] = 2;
  EXPECT_THAT(error_of(reader_of(bytes)), HasSubstr("a newer release, in format 2"));
  EXPECT_THAT(error_of(recording::EntryReader::open(files.path("none"))),
              HasSubstr("No such file"));
  EXPECT_THAT(error_of(recording::Recorder::start(files.path("a.boids"), false, {})),
              HasSubstr("exists"));
  EXPECT_THAT(error_of(recording::Recorder::start("/dev/full", false, {})), HasSubstr("No space"));
}

}  // namespace
}  // namespace boids::test
