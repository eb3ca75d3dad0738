#include "common/core/os/files.hpp"

#include <filesystem>
#include <fstream>
#include <functional>
#include <vector>

#include <sys/syscall.h>
#include <unistd.h>

#include "tests/support/sandbox.hpp"
#include "tests/support/worlds.hpp"

namespace {
thread_local std::function<void(int)> before_sync;
}

/// Takes the C library's place in this program, since only a power cut would show a missing sync.
extern "C" int fsync(int fd) {
  if (before_sync) before_sync(fd);
  return static_cast<int>(syscall(SYS_fsync, fd));
}

namespace boids::test {
namespace {

TEST(File, IsSyncedBeforeItsRenameAndItsFolderAfter) {
  const Sandbox files;
  const std::string path = files.write("a", "old");
  std::vector<std::string> syncs;
  before_sync = [&](int descriptor) {
    const std::string synced = "/proc/self/fd/" + std::to_string(descriptor);
    const bool is_folder = std::filesystem::equivalent(synced, files.path(""));
    syncs.push_back((is_folder ? "folder" : content_of(synced)) + " beside " + content_of(path));
  };
  const auto file = OutputFile::open(path);
  (*file)->write("output");
  EXPECT_EQ(error_of((*file)->commit()), "");
  EXPECT_EQ(error_of(write_private_file(path, "private")), "");
  before_sync = nullptr;
  EXPECT_THAT(syncs, testing::ElementsAre("output beside old", "folder beside output",
                                          "private beside output", "folder beside private"));
}

TEST(File, OverTheLimitIsRefusedByItsSize) {
  const auto bytes_read_so_far = [] {
    std::string label;
    std::size_t bytes = 0;
    EXPECT_TRUE(std::ifstream("/proc/self/io") >> label >> bytes);
    return bytes;
  };
  constexpr std::size_t limit = 1'000'000;
  const Sandbox files;
  const std::string path = files.write("a", std::string(limit + 1, 'a'));
  const std::size_t before = bytes_read_so_far();
  EXPECT_THAT(error_of(read_file(path, limit)), testing::HasSubstr("larger than the limit"));
  EXPECT_LT(bytes_read_so_far() - before, limit / 10);
  EXPECT_EQ(read_file(path, limit + 1)->size(), limit + 1);
}

}  // namespace
}  // namespace boids::test
