#include <filesystem>

#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

/// A square picture.
struct Frame {
  std::size_t side;
  std::string rgba;

  friend bool operator==(const Frame&, const Frame&) = default;

  std::array<int, 4> at(std::size_t x, std::size_t y) const {
    std::array<int, 4> levels{};
    for (std::size_t i = 0; i < 4; ++i)
      levels[i] = static_cast<unsigned char>(rgba.at(4 * (y * side + x) + i));
    return levels;
  }
  /// The sum of its red, and the middle of that.
  std::pair<float, Vec2> red() const {
    Vec3 sum;
    for (std::size_t y = 0; y < side; ++y) {
      for (std::size_t x = 0; x < side; ++x)
        sum += Vec3{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 1} *
               static_cast<float>(at(x, y)[0]);
    }
    return {sum.z, sum.xy() * (1 / sum.z)};
  }
  Vec2 middle() const { return red().second; }
};

class Video : public testing::Test {
 protected:
  Video() { fly("20,300,2,0", {"--set", "boid.radius=40", "--ticks", "90"}); }

  /// Records one boid in `classic`, whose world is 600 units wide and high.
  void fly(const std::string& boid, const Words& arguments) const {
    const Finished flown =
        simulate(Words{"--scenario", "classic", "--from",
                       files.write("one.csv", "x,y,vx,vy\n" + boid + "\n"), "--set",
                       "colour=#ff00ff", "--set", "max_speed=2", "--record", recording} +
                 arguments);
    EXPECT_EQ(flown.code, 0) << flown.err;
  }
  /// All the frames of a file, or of a folder.
  std::vector<Frame> frames_of(const std::string& name, std::size_t side) const {
    Words command{"ffmpeg"};
    // ffmpeg's own VP9 decoder drops the alpha.
    if (name.ends_with(".webm")) command = command + Words{"-c:v", "libvpx-vp9"};
    const std::string all =
        run(command + Words{"-i", files.path(name + (name.ends_with('/') ? "frame-%06d.png" : "")),
                            "-f", "rawvideo", "-pix_fmt", "rgba", "-"})
            .out;
    std::vector<Frame> frames;
    for (std::size_t at = 0; at < all.size(); at += 4 * side * side)
      frames.push_back({side, all.substr(at, 4 * side * side)});
    return frames;
  }
  std::vector<Frame> film(const std::string& name, std::size_t side, const Words& arguments) const {
    const std::string size = std::to_string(side) + "x" + std::to_string(side);
    const Finished made = render(Words{files.path(name), "--window", size} + arguments);
    EXPECT_EQ(made.code, 0) << made.err;
    return frames_of(name, side);
  }

  Finished render(const Words& arguments, Environment environment = {}) const {
    environment.insert(screen.environment().begin(), screen.environment().end());
    return run(
        Words{program_path("boids-viewer"), recording, "--prefer", "background=black", "--video"} +
            arguments,
        environment);
  }
  static std::string probed(const std::string& path) {
    return run({"ffprobe", "-count_frames", "-show_entries",
                "stream=width,height,nb_read_frames:format=duration", "-of", "csv=p=0", path})
        .out;
  }

  Sandbox files;
  std::string recording = files.path("flight.boids");
  Screen screen;
};

TEST_F(Video, ItHasTheSizeRateAndLengthThatWereAskedFor) {
  const std::string odd = files.path("-a b:$(touch x);%d.mp4");
  EXPECT_EQ(render({odd, "--window", "321x97", "--fps", "50", "--seconds", "1"}).code, 0);
  EXPECT_EQ(probed("file:" + odd), "321,97,50\n1.000000\n");
  EXPECT_EQ(
      render({files.path("a.gif"), "--window", "64x48", "--fps", "10", "--seconds", "0.5"}).code,
      0);
  EXPECT_EQ(probed(files.path("a.gif")), "64,48,5\n0.500000\n");
  const Finished piped = render({"-", "--window", "64x48", "--fps", "2"});
  EXPECT_THAT(probed(files.write("piped.mp4", piped.out)), testing::StartsWith("64,48,3\n"))
      << "the whole recording";

  const Finished frames = render({files.path("frames/"), "--window", "60x60", "--fps", "2"},
                                 {{"PATH", files.path("")}});
  EXPECT_THAT(frames.out, HasSubstr("wrote 3 frames of 60x60"));
  const std::vector<Frame> three = frames_of("frames/", 60);
  EXPECT_NEAR(three.at(2).middle().x - three.at(0).middle().x, 12, 3) << "a second of flight";
  const std::string command = program_path("boids-viewer") + " " + recording + " --video " +
                              files.path("b.gif") + " --window 64x48";
  EXPECT_THAT(run({"script", "-qec", command, "/dev/null"}, screen.environment()).out,
              HasSubstr("%  frame "));
}

TEST_F(Video, WhatGoesWrongIsNamedAndLeavesTheOldFile) {
  const std::string old = files.write("old.mp4", "precious");
  expect_failure(render({old}, {{"PATH", files.path("")}}), 1, "need ffmpeg");
  // As an ffmpeg that was built without H.264 behaves.
  files.write("ffmpeg", "#!/bin/sh\ncase $* in *264*) exit 1;; esac\n");
  std::filesystem::permissions(files.path("ffmpeg"), std::filesystem::perms::owner_all);
  expect_failure(render({old}, {{"PATH", files.path("")}}), 1,
                 "cannot encode H.264 at 1280x720. Install one that has libx264");
  expect_failure(render({old, "--start", "2"}), 1,
                 "past the end: the recording lasts 1.50 seconds");
  expect_failure(render({old, "--prefer", "background=transparent"}), 2,
                 "H.264 cannot have a transparent background");
  expect_failure(render({"a.gif", "--prefer", "background=transparent"}), 2, ".mov or .webm");
  expect_failure(render({old, "--prefer", "shape=" + files.path("none.png")}), 1, "No such file");
  expect_failure(render({old, "--prefer", "shape=" + old}), 1, "is damaged");
  EXPECT_EQ(content_of(old), "precious");
  files.write("frame-000001.png", "precious");
  expect_failure(render({files.path("")}), 1, "already holds frames");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(files.path("")), {}), 5);
  expect_failure(render({"a.avi"}), 2, "must end in .mp4, .mov, .webm or .gif");
  expect_failure(run({program_path("boids-viewer"), "--video", old}), 2, "needs a recording");
  expect_failure(run({program_path("boids-viewer"), recording, "--video", old}), 1, "xvfb-run");
}

TEST_F(Video, ItGoesByTicksHoweverSlowlyTheWorldRan) {
  const Server server;
  server.json({"speed", "0.25"});
  const auto recorded = server.json({"record", recording, "--seconds", "1.2", "--overwrite"});
  const auto info = server.json({"recording", "info", recording});
  const int ticks = info["last_tick"].get<int>() - info["first_tick"].get<int>();
  const Finished made = render({files.path("slow/"), "--window", "16x16", "--fps", "60"});
  EXPECT_THAT(made.out, HasSubstr("wrote " + std::to_string(ticks) + " frames")) << recorded;
  EXPECT_THAT(made.err, HasSubstr("60 ticks to a second"));
}

TEST_F(Video, ACameraMoveIsSmoothAtAnyRateAndTheSameEachTimeAndFromAnyStart) {
  fly("400,300,0,0", {"--set", "boid.radius=12", "--set", "shape=circle", "--set", "min_speed=0",
                      "--set", "view.camera=scripted", "--at", "0-30:view.zoom=2", "--at",
                      "0-30:view.turn=1", "--ease", "--ticks", "30"});
  const Words plain{"--fps", "144", "--prefer", "trails=0"};
  const std::vector<Frame> frames = film("a/", 150, plain);
  ASSERT_EQ(frames.size(), 72);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const float time = static_cast<float>(i) / 72;
    const float part = time * time * time * (10 - 15 * time + 6 * time * time);
    const Vec2 wanted = Vec2{75, 75} + Vec2{std::cos(part), -std::sin(part)} * (25 * (1 + part));
    EXPECT_LT(length(frames[i].middle() - wanted), 0.1) << i;
  }
  EXPECT_TRUE(film("b/", 150, plain + Words{"--start", "0.25"}) ==
              std::vector(frames.begin() + 36, frames.end()));
}

TEST_F(Video, TheShutterSpreadsABoidsLightAlongItsWay) {
  fly("200,300,20,0", {"--set", "boid.radius=20", "--set", "max_speed=20", "--ticks", "4"});
  const Words first{"--fps", "15", "--prefer", "trails=0"};
  const auto [light, place] = film("sharp/", 150, first).at(0).red();
  const auto [spread, later] = film("blurred/", 150, first + Words{"--shutter", "0.5"}).at(0).red();
  EXPECT_NEAR(spread / light, 1, 0.03);
  EXPECT_NEAR(later.x - place.x, 5, 0.3) << "half of two ticks, at five pixels each";
}

TEST_F(Video, TheShutterClosesAtACut) {
  fly("300,300,0,0", {"--set", "boid.radius=20", "--set", "min_speed=0", "--set",
                      "view.camera=scripted", "--at", "1:view.x=100", "--ticks", "4"});
  const std::vector<Frame> frames =
      film("a/", 60, {"--fps", "30", "--shutter", "1", "--prefer", "trails=0"});
  EXPECT_NEAR(frames.at(1).middle().x - frames.at(0).middle().x, 20, 0.1);
}

TEST_F(Video, ATransparentBackgroundReachesPngProResAndWebM) {
  fly("300,300,0,0", {"--set", "boid.radius=100", "--set", "shape=circle", "--set", "min_speed=0",
                      "--ticks", "1"});
  const Words clear{"--prefer", "background=transparent"};
  for (const std::string name : {"a/", "a.mov", "a.webm"}) {
    const Frame frame = film(name, 64, clear).at(0);
    EXPECT_LT(frame.at(2, 2)[3], 3) << name;
    EXPECT_GT(frame.at(32, 32)[3], 250) << name;
    EXPECT_GT(frame.at(32, 32)[0], 200) << name;
  }
  const Frame frame = frames_of("a/", 64).at(0);
  int edges = 0;
  for (std::size_t i = 0; i < 64; ++i) {
    const auto [red, green, blue, opacity] = frame.at(i, 26);
    edges += opacity > 0 && opacity < 255 ? 1 : 0;
    EXPECT_TRUE(opacity == 0 || (red > 250 && green == 0)) << "an edge has no dark fringe";
  }
  EXPECT_GT(edges, 0);
  const auto codec_of = [&](const std::string& name) {
    return run({"ffprobe", "-show_entries", "stream=codec_name,profile:stream_tags=alpha_mode",
                "-of", "csv=p=0", files.path(name)})
        .out;
  };
  EXPECT_THAT(codec_of("a.mov"), HasSubstr("prores,4444"));
  EXPECT_THAT(codec_of("a.webm"), HasSubstr("vp9,Profile 0,1"));
  film("a.mp4", 64, {});
  EXPECT_THAT(codec_of("a.mp4"), HasSubstr("h264"));
}

TEST_F(Video, APictureIsTheShapeAndKeepsItsColoursUnlessItHasNone) {
  fly("300,300,0,1", {"--set", "boid.radius=100", "--ticks", "1"});
  const auto shown = [&](const std::string& name, const std::string& left,
                         const std::string& right) {
    run({"ffmpeg", "-i", files.write("two.ppm", "P6 2 1 255\n" + left + right),
         files.path(name + ".png")});
    return film(name + "/", 60, {"--prefer", "shape=" + files.path(name + ".png")}).at(0);
  };
  using Levels = std::array<int, 4>;
  const Frame coloured = shown("coloured", {"\xc8\0\0", 3}, {"\0\xc8\0", 3});
  EXPECT_EQ(coloured.at(30, 22), (Levels{200, 0, 0, 255}));
  EXPECT_EQ(coloured.at(30, 38), (Levels{0, 200, 0, 255})) << "its right side leads";
  EXPECT_EQ(coloured.at(40, 30), (Levels{0, 0, 0, 255})) << "it keeps its proportions";
  EXPECT_EQ(shown("black", std::string(3, 0), std::string(3, 0)).at(30, 22),
            (Levels{255, 0, 255, 255}));
  const Frame drawing = shown("drawing", "\xff\xff\xff", std::string(3, 0));
  EXPECT_EQ(drawing.at(30, 22), (Levels{0, 0, 0, 255})) << "the paper is left out";
  EXPECT_EQ(drawing.at(30, 38), (Levels{255, 0, 255, 255}));
}

}  // namespace
}  // namespace boids::test
