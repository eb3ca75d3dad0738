// The flock outside our own clients: JSON and a browser.
#include <csignal>

#include <gmock/gmock.h>

#include "tests/support/cluster.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

TEST(Json, CarriesTheSameMessagesAndNoTokenReachesTheLog) {
  const Server server({"--scenario", "classic", "--require-token"});
  const std::string token = server.json({"token", "create", "--role", "admin"})["token"];
  const Finished finished = run_python("tests/e2e/python/json_client.py", {server.url(), token});
  EXPECT_THAT(finished.out, HasSubstr("400")) << finished.err;
  ASSERT_TRUE(server.logs("malformed message"));
  EXPECT_THAT(server.log(), testing::Not(HasSubstr(token.substr(0, 8))));
}

TEST(WebPage, FollowsItsSessionThroughACluster) {
  Trio trio;
  Server& owner = trio.owner_of("main");
  const Server& other = trio.any_but(&owner);
  const Finished finished =
      run_node("networks", Words{"follows_its_session", "http://" + other.address() + " " +
                                                            std::to_string(owner.process().id())} +
                               other.ctl_command({}));
  EXPECT_EQ(finished.code, 0) << finished.err;
  owner.stop(SIGKILL);
}

}  // namespace
}  // namespace boids::test
