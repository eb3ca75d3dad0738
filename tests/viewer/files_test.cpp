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
  const Sandbox files;
  Viewer viewer(Words{server.url()}, {},
                {"env", "--default-signal", "--chdir", files.path(""), "bash", "-c",
                 R"(exec 2> >(true); wait $!; exec "$0" "$1")"});
  ASSERT_TRUE(eventually([&] { return !viewer.process.running() || viewer.has(any("world")); }));
  ASSERT_TRUE(viewer.process.running());
  viewer.screen.press("r");
  std::filesystem::path recording;
  ASSERT_TRUE(eventually([&] {
    for (const auto& entry : std::filesystem::directory_iterator(files.path(""))) recording = entry;
    return recording.extension() == ".boids";
  }));
  viewer.process.signal(SIGHUP);
  EXPECT_EQ(viewer.process.wait().code, 0);
  EXPECT_EQ(server.json({"recording", "info", recording})["cut_short"], false);
}

}  // namespace
}  // namespace boids::test
