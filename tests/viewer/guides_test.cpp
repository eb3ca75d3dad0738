// Runs the commands of the README and the guides, in order, as a reader would.
#include <regex>
#include <sstream>

#include <gmock/gmock.h>

#include "tests/support/manual.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/support/screen.hpp"

namespace boids::test {
namespace {

/// Each `sh` block must succeed, and each line of a `text` block must have been printed.
void expect_to_work(const std::string& path) {
  const Page page(source_path(path));
  const Screen screen;
  const Sandbox checkout;
  const std::string port = std::to_string(free_port());
  std::string commands;
  std::string expected;
  for (const Page::Block& block : page.blocks) {
    if (block.language == "sh") commands += block.text;
    if (block.language == "text") expected += block.text;
  }
  ASSERT_NE(commands, "");
  commands = std::regex_replace(commands, std::regex("localhost(?!:)"), "localhost:7986");
  commands = std::regex_replace(commands, std::regex("7986"), port);

  const Finished finished =
      run({"bash", source_path("tests/viewer/reader.bash"), checkout.path(""), source_path(""),
           program_path(""), port, checkout.write("commands", commands)},
          screen.environment());
  EXPECT_EQ(finished.code, 0) << finished.out << finished.err;
  std::istringstream lines(expected);
  for (std::string line; std::getline(lines, line);)
    EXPECT_THAT(finished.out, testing::HasSubstr(line + "\n"));
}

TEST(Guides, TheReadmesCommandsWork) { expect_to_work("README.md"); }
TEST(Guides, HostAClass) { expect_to_work("docs/guides/class.md"); }
TEST(Guides, HostAGame) { expect_to_work("docs/guides/games.md"); }
TEST(Guides, PutOnAShow) { expect_to_work("docs/guides/show.md"); }
TEST(Guides, RunAnExperiment) { expect_to_work("docs/guides/experiment.md"); }

}  // namespace
}  // namespace boids::test
