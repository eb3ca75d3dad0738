// A container's limits, as the programs and the build scripts read them from sample files.
#include <filesystem>

#include <gtest/gtest.h>

#include "common/core/os/system.hpp"
#include "tests/support/process.hpp"

namespace boids::test {
namespace {

/// A machine with 64 cores and the memory for 40 jobs.
class Quota : public testing::Test {
 protected:
  Quota() {
    put("proc/meminfo", "MemTotal:       60000000 kB");
    put("nproc", "#!/bin/sh\necho 64");
    std::filesystem::permissions(root.path("nproc"), std::filesystem::perms::owner_all);
  }

  void put(const std::string& name, const std::string& content) const {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    root.write(name, content + "\n");
  }

  void use_v2(const std::string& cgroup) const {
    put("proc/self/cgroup", "0::" + cgroup);
    put("proc/self/mountinfo",
        "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
        "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate");
  }

  std::optional<double> cores() const { return cpu_quota(root.path("")); }

  std::string jobs() const {
    const Finished finished =
        run({"bash", "-c", R"(. "$0"; job_count)", source_path("scripts/lib/build.sh")},
            {{"BOIDS_SYSTEM_ROOT", root.path("")}, {"PATH", root.path(":") + environment("PATH")}});
    EXPECT_EQ(finished.code, 0);
    return finished.out + finished.err;
  }

  Sandbox root;
};

TEST_F(Quota, IsNoneWithoutCgroupsOrLimits) {
  EXPECT_EQ(cores(), std::nullopt);
  EXPECT_EQ(jobs(), "40\n");
  use_v2("/");
  put("sys/fs/cgroup/cpu.max", "max 100000");
  put("sys/fs/cgroup/memory.max", "max");
  EXPECT_EQ(cores(), std::nullopt);
  EXPECT_EQ(jobs(), "40\n");
}

TEST_F(Quota, IsTheTightestOfACgroupAndItsAncestors) {
  use_v2("/pods/a:1/app");
  put("sys/fs/cgroup/pods/b/cpu.max", "100000 100000");
  put("sys/fs/cgroup/pods/a:1/app/cpu.max", "800000 100000");
  EXPECT_EQ(cores(), 8);
  EXPECT_EQ(jobs(), "8\n");
  put("sys/fs/cgroup/pods/cpu.max", "125000 50000");
  EXPECT_EQ(cores(), 2.5);
  EXPECT_EQ(jobs(), "3\n");
  put("sys/fs/cgroup/cpu.max", "10000 100000");
  EXPECT_EQ(cores(), 0.1);
  EXPECT_EQ(jobs(), "1\n");
}

TEST_F(Quota, IsFoundInVersionOneWhereAContainersOwnCgroupIsTheTopOfTheMount) {
  put("proc/self/cgroup",
      "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc/app\n3:cpuset:/other\n0::/");
  put("proc/self/mountinfo",
      "31 30 0:27 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro master:9 - cgroup cgroup "
      "rw,cpu,cpuacct\n"
      "32 30 0:28 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  put("sys/fs/cgroup/cpu,cpuacct/app/cpu.cfs_quota_us", "600000");
  put("sys/fs/cgroup/cpu,cpuacct/app/cpu.cfs_period_us", "100000");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  EXPECT_EQ(cores(), 6);
  EXPECT_EQ(jobs(), "6\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "4294967296");
  EXPECT_EQ(jobs(), "2\n");
}

TEST_F(Quota, OfMemoryLimitsTheJobsButLeavesOne) {
  use_v2("/build/step");
  put("sys/fs/cgroup/build/memory.max", "8589934592");
  EXPECT_EQ(jobs(), "5\n");
  put("sys/fs/cgroup/build/step/memory.high", "536870912");
  EXPECT_EQ(jobs(), "1\n");
}

}  // namespace
}  // namespace boids::test
