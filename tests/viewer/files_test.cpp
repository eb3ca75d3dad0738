#include <csignal>
#include <filesystem>

#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

TEST(ViewerFiles, PlaysFromStdinAndSavesAScreenshotToStdout) {
  const Screen screen;
  const Sandbox temporary;
  Environment environment = screen.environment();
  environment["TMPDIR"] = temporary.path("");
  const Finished finished =
      run({"sh", "-c", R"(cat "$1" | "$0" - --screenshot - --after 0)",
           program_path("boids-viewer"), source_path("tests/data/recording-format-1.boids")},
          environment);
  EXPECT_EQ(finished.code, 0) << finished.err;
  EXPECT_THAT(finished.out, testing::AllOf(testing::StartsWith("\x89PNG"),
                                           testing::EndsWith("IEND\xae\x42\x60\x82")));
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path("")));
  expect_failure(run({program_path("boids-viewer"), "--ca", "-"}), 2, "--ca cannot be -");
}

TEST(ViewerFiles, OutlivesTheReaderOfItsLogAndFinishesItsRecordingAtAHangup) {
  const Server server;
  const Screen screen;
  const Sandbox files;
  Process viewer(
      {"env", "--default-signal", "--chdir", files.path(""), "bash", "-c",
       R"(exec 2> >(true); wait $!; exec "$0" "$1")", program_path("boids-viewer"), server.url()},
      screen.environment());
  ASSERT_TRUE(eventually([&] {
    return !viewer.running() || !screen.find({1150, 100}, {1160, 190}, Viewer::is_heading).empty();
  }));
  ASSERT_TRUE(viewer.running());
  screen.point({400, 300});
  screen.press("r");
  std::filesystem::path recording;
  ASSERT_TRUE(eventually([&] {
    for (const auto& entry : std::filesystem::directory_iterator(files.path(""))) recording = entry;
    return recording.extension() == ".boids";
  }));
  viewer.signal(SIGHUP);
  EXPECT_EQ(viewer.wait().code, 0);
  EXPECT_EQ(server.json({"recording", "info", recording})["cut_short"], false);
}

}  // namespace
}  // namespace boids::test
