// What a real viewer plays, recorded by OpenAL Soft's file driver.
#include <cmath>
#include <cstring>
#include <numbers>

#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

constexpr int recorded_rate = 22'050;

/// These tests wait while a world runs, and a large window would take a whole core to draw.
Words small_window() { return {"--window", "300x300", "--hide-ui", "--prefer", "trails=0"}; }

class Sound : public testing::Test {
 protected:
  Sound() {
    server.json({"reset", "--set", "separation.weight=0", "--set", "cohesion.weight=0", "--set",
                 "alignment.weight=0", "--set", "max_speed=20"});
    put_boids(server, "100,100,1,0\n100,400,1,0\n");
    const std::string settings =
        files.write("alsoft.conf",
                    "[general]\nchannels=mono\nsample-type=int16\nfrequency=22050\n[wave]\nfile=" +
                        files.path("out.wav") + "\n");
    viewer.emplace(Words{server.url()} + small_window(),
                   Environment{{"ALSOFT_DRIVERS", "wave"}, {"ALSOFT_CONF", settings}});
  }

  /// From -1 to 1.
  std::vector<double> last_seconds(double seconds = 0.5) const {
    const std::string file = content_of(files.path("out.wav"));
    std::vector<std::int16_t> samples(static_cast<std::size_t>(seconds * recorded_rate));
    const std::size_t bytes = 2 * samples.size();
    if (file.size() > bytes + 100)
      std::memcpy(samples.data(), &file[file.size() / 2 * 2 - bytes], bytes);
    std::vector<double> levels(samples.size());
    std::ranges::transform(samples, levels.begin(), [](double sample) { return sample / 32768; });
    return levels;
  }

  static double loudness(const std::vector<double>& levels) {
    double sum = 0;
    for (const double level : levels) sum += level * level;
    return std::sqrt(sum / static_cast<double>(levels.size()));
  }

  struct Tone {
    double hertz = 0;
    double share = 0;  ///< Of the loudness.
  };
  static Tone strongest(const std::vector<double>& levels, int lowest = 100, int highest = 400) {
    const double whole = static_cast<double>(levels.size()) * (loudness(levels) + 1e-9);
    Tone best;
    for (int hertz = lowest; hertz < highest; ++hertz) {
      // Goertzel's algorithm, for one term of a Fourier transform.
      const double factor = 2 * std::cos(2 * std::numbers::pi * hertz / recorded_rate);
      double last = 0;
      double before = 0;
      for (const double level : levels) {
        const double next = level + factor * last - before;
        before = last;
        last = next;
      }
      const double share =
          std::sqrt(2 * (last * last + before * before - factor * last * before)) / whole;
      if (share > best.share) best = {static_cast<double>(hertz), share};
    }
    return best;
  }

  bool comes_to_sing(double hertz, double least_share, double most_share) const {
    return eventually([&] {
      const Tone tone = strongest(last_seconds());
      return std::abs(tone.hertz - hertz) < 2 && tone.share > least_share &&
             tone.share < most_share;
    });
  }
  /// But for the dither.
  bool falls_silent() const {
    return eventually([&] { return loudness(last_seconds()) < 1e-4; });
  }

  Server server;
  Sandbox files;
  std::optional<Viewer> viewer;
};

TEST_F(Sound, IsQuietAndFollowsTheFlocksSpeedAndOrder) {
  ASSERT_TRUE(comes_to_sing(135, 0.75, 1));
  EXPECT_THAT(loudness(last_seconds()), testing::AllOf(testing::Gt(0.005), testing::Lt(0.04)));
  put_boids(server, "100,100,12,0\n100,400,12,0\n");
  EXPECT_TRUE(comes_to_sing(240, 0.75, 1)) << "a faster flock is higher";
  put_boids(server, "100,300,12,0\n500,300,-12,0\n");
  EXPECT_TRUE(comes_to_sing(240, 0.2, 0.5)) << "a disordered one is mostly wind";
  viewer->screen.press("m");
  EXPECT_TRUE(falls_silent());
}

TEST_F(Sound, ASpawnAndAKillEachHaveTheirCueAndAPausedWorldIsSilent) {
  ASSERT_TRUE(comes_to_sing(135, 0.75, 1));
  server.json({"pause"});
  const auto hears_between = [&](int lowest, int highest) {
    return eventually([&] {
      const std::vector<double> levels = last_seconds(2);
      const auto peak = std::ranges::max_element(levels.begin(), levels.end() - 500);
      return *peak > 0.04 && strongest({peak, peak + 400}, lowest, highest).share > 0.7;
    });
  };
  ASSERT_TRUE(falls_silent());
  server.json({"spawn", "1"});
  EXPECT_TRUE(hears_between(850, 1100));

  put_boids(server, "300,300,0,0\n");
  server.json({"set", "predator.kill_range=50"});
  server.json({"predator", "add", "--at", "310,300"});
  ASSERT_TRUE(viewer->comes_to_show(is_predator, viewer->pixel_of({310, 300})));
  ASSERT_EQ(server.json({"step"})["kills"], 1);
  EXPECT_TRUE(hears_between(400, 540));
}

TEST(NoSound, WithNoAudioDeviceTheViewerSaysNothing) {
  const Server server;
  const Sandbox files;
  Viewer viewer(Words{server.url(), "--prefer", "mute=false", "--screenshot", files.path("a.png"),
                      "--after", "1.5"} +
                    small_window(),
                {{"ALSOFT_DRIVERS", "alsa"}, {"ALSA_CONFIG_PATH", files.write("alsa.conf", "")}});
  const Finished finished = viewer.process.wait();
  EXPECT_EQ(finished.code, 0);
  EXPECT_EQ(finished.err, "connected to " + server.url() + "/main\n");
}

}  // namespace
}  // namespace boids::test
