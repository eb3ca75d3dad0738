#include "client/sdk/route.hpp"

#include <set>

#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

v1::Redirect redirect_to(const std::string& url, const std::vector<std::string>& servers = {}) {
  v1::Redirect redirect;
  redirect.set_url(url);
  for (const std::string& server : servers) redirect.add_servers(server);
  return redirect;
}

/// Where a route goes as one server after another fails.
std::set<std::string> tried_by(sdk::Route& route) {
  std::set<std::string> tried;
  for (int i = 0; i < 1000; ++i) {
    route.try_another();
    tried.insert(route.target().text());
  }
  return tried;
}

TEST(Route, StaysWithALoneServerAndHoldsNoToken) {
  sdk::Route route(*net::parse_url("ws://a:1/class#secret"));
  route.arrive({});
  EXPECT_FALSE(route.is_in_cluster());
  EXPECT_EQ(route.target().token, "");
  EXPECT_THAT(tried_by(route), testing::ElementsAre("ws://a:1/class"));
}

TEST(Route, FollowsARedirectToItsOwnSessionAndThenTriesEveryKnownServer) {
  sdk::Route route(*net::parse_url("ws://a:1/class"));
  EXPECT_TRUE(*route.follow(redirect_to("ws://b:1/other", {"ws://b:1", "ws://c:1", "no url"})));
  EXPECT_TRUE(route.is_in_cluster());
  EXPECT_EQ(route.target().text(), "ws://b:1/class");
  route.try_another();
  EXPECT_NE(route.target().text(), "ws://b:1/class");
  EXPECT_THAT(tried_by(route),
              testing::ElementsAre("ws://a:1/class", "ws://b:1/class", "ws://c:1/class"));
}

TEST(Route, TellsServersOfOneHostApartByTheirPaths) {
  sdk::Route route(*net::parse_url("ws://a:1/one/class"));
  EXPECT_TRUE(*route.follow(redirect_to("ws://a:1/two/class", {"ws://a:1/one", "ws://a:1/two"})));
  EXPECT_EQ(route.target().request_path(), "/two/class");
  EXPECT_THAT(tried_by(route), testing::ElementsAre("ws://a:1/one/class", "ws://a:1/two/class"));
  EXPECT_TRUE(*route.follow(redirect_to("ws://a:1/three/"))) << "as sent to the lobby";
  EXPECT_EQ(route.target().server_text(), "ws://a:1/three");
}

TEST(Route, NeverGoesFromTlsToPlainText) {
  sdk::Route route(*net::parse_url("wss://a:1"));
  EXPECT_EQ(route.follow(redirect_to("ws://b:1")).error().code, Error::Code::forbidden);
  EXPECT_THAT(error_of(route.follow(redirect_to("no url"))), testing::HasSubstr("is no URL"));
  EXPECT_EQ(route.target().text(), "wss://a:1/main");

  route.arrive(redirect_to("", {"ws://b:1", "wss://c:1"}).servers());
  EXPECT_THAT(tried_by(route), testing::ElementsAre("wss://a:1/main", "wss://c:1/main"));
}

TEST(Route, WaitsAfterFourRedirectsInARowAndCountsAnewOnArrival) {
  sdk::Route route(*net::parse_url("a"));
  for (int round = 0; round < 2; ++round) {
    for (int i = 1; i <= 5; ++i) EXPECT_EQ(*route.follow(redirect_to("b")), i <= 4);
    route.arrive({});
  }
}

TEST(Route, RemembersOnlySoManyServers) {
  sdk::Route route(*net::parse_url("a"));
  v1::Redirect many;
  for (int port = 1; port <= 300; ++port) many.add_servers("ws://b:" + std::to_string(port));
  route.arrive(many.servers());
  EXPECT_EQ(tried_by(route).size(), sdk::Route::max_servers);
}

}  // namespace
}  // namespace boids::test
