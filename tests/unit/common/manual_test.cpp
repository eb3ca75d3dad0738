#include "tests/support/manual.hpp"

#include <filesystem>
#include <set>

#include <gmock/gmock.h>

#include "tests/support/sandbox.hpp"

namespace boids::test {
namespace {

TEST(Manual, EveryLinkLeadsToAFileOrAHeading) {
  EXPECT_THAT(broken_links(source_path("")), testing::IsEmpty());

  const Sandbox files;
  std::filesystem::create_directory(files.path("docs"));
  files.write("docs/a.md", "# It's `here`, 2\n[up](../README.md) [self](#its-here-2) [no](#b)\n");
  files.write("README.md", "[a](docs/a.md#its-here-2) [b](docs/b.md)\n```cpp\n[&](int i)\n```\n");
  EXPECT_THAT(broken_links(files.path("")),
              testing::UnorderedElementsAre("a.md: #b", "README.md: docs/b.md"));
}

TEST(Manual, TheReadmeLinksEveryPageAndSomePageShowsEachPicture) {
  std::set<std::string> shown;
  const Page readme(source_path("README.md"));
  for (const std::string& path : manual_pages(source_path(""))) {
    for (const std::string& link : Page(path).links)
      shown.insert(std::filesystem::path(link).filename());
    if (path.ends_with("README.md")) continue;
    EXPECT_THAT(readme.links, testing::Contains(path.substr(path.rfind("docs/"))));
  }
  for (const auto& picture : std::filesystem::directory_iterator(source_path("docs/images")))
    EXPECT_TRUE(shown.contains(picture.path().filename())) << picture;
}

}  // namespace
}  // namespace boids::test
