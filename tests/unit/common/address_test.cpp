#include "common/net/address.hpp"

#include <map>

#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

TEST(Url, OnlyTheHostIsNeeded) {
  EXPECT_EQ(net::parse_url("studio")->text(), "ws://studio:7986/main");
  EXPECT_EQ(net::parse_url("ws://10.0.0.2:80/")->text(), "ws://10.0.0.2:80/main");
  EXPECT_EQ(net::parse_url("[::1]:9/Class-3")->text(), "ws://[::1]:9/class-3");
  for (const char* url : {"ws://a:80/main", "wss://a:443/class", "ws://[::1]:9/class"})
    EXPECT_EQ(net::parse_url(net::parse_url(url)->web_text() + "#token")->text(), url);
  for (const char* bad : {"", "http://a", "a:70000", "a:", "[::1", "a b", "a//c", ":80"}) {
    EXPECT_FALSE(net::parse_url(bad)) << bad;
  }
}

TEST(Url, ReadsWhatPeopleType) {
  for (const auto& [typed, meant] : std::map<std::string, std::string>{
           {" WSS://Flock.example/Class/ ", "wss://Flock.example:443/class"},
           {"10.0.0.1.example.org:9", "ws://10.0.0.1.example.org:9/main"},
           {"3com_box:+0080", "ws://3com_box:80/main"},
           {"[fe80::1%eth0]:9/a", "ws://[fe80::1%eth0]:9/a"},
           {"[localhost]", "ws://localhost:7986/main"},
           {"https://a/class#token", "wss://a:443/class"},
       }) {
    const auto url = net::parse_url(typed);
    EXPECT_EQ(url ? url->text() : url.error().message, meant);
  }
  EXPECT_EQ(net::parse_url("a/b# K7QM X2PD%#\n")->token, "K7QM X2PD%#");
}

TEST(Url, MayHaveAPathBeforeTheSession) {
  const net::Url url = *net::parse_url("wss://a/~Ada/v1.2/Class#token");
  EXPECT_EQ(url.server_text(), "wss://a:443/~Ada/v1.2");
  EXPECT_EQ(url.session, "class");
  EXPECT_EQ(url.web_text(), "https://a/~Ada/v1.2/class");
  EXPECT_EQ(net::parse_url("a/~ada/")->text(), "ws://a:7986/~ada/main");
  for (const char* server : {"wss://a/Flock", "wss://a/Flock/"})
    EXPECT_EQ(net::parse_server_url(server)->server_text(), "wss://a:443/Flock");
}

TEST(Url, ItsLastNameIsASessionUnlessTheServerClaimsItAsItsPath) {
  for (const auto& [typed, meant] : std::map<std::string, std::string>{
           {"wss://a/Flock", "wss://a:443/Flock/usual"},
           {"wss://alias/Flock/", "wss://alias:443/Flock/usual"},
           {"wss://a/Flock/Flock/", "wss://a:443/Flock/flock"},
           {"wss://a/class/", "wss://a:443/class"},
           {"localhost/Flock", "ws://localhost:7986/flock"},
       }) {
    EXPECT_EQ(net::parse_url(typed, "usual")->settled_by("ws://b/one wss://a:443/Flock").text(),
              meant);
  }
  EXPECT_EQ(net::parse_url("wss://a/flock/")->settled_by("").text(), "wss://a:443/flock");
}

TEST(Url, AnErrorNamesThePartAtFaultAndNeverTheToken) {
  for (const auto& [typed, cause] : std::map<std::string, std::string>{
           {"a b", "is not an address"},
           {"ada@a", "is not an address"},
           {"[::1]x", "is not an address"},
           {"a?b", "is not an address"},
           {"a:8x", "the port in"},
           {"ws://a:65536", "the port in"},
           {"ftp://a", "is not supported"},
           {"a/b c", "'b c' is not a session name"},
           {"a/b c/d", "'/b c' cannot be a server's path"},
           {"a/../d", "'/..' cannot be a server's path"},
           {"a/b?c", "'b?c' is not a session name"},
       }) {
    EXPECT_THAT(
        error_of(net::parse_url(typed + "#secret")),
        testing::AllOf(testing::HasSubstr(cause), testing::Not(testing::HasSubstr("secret"))))
        << typed;
  }
}

}  // namespace
}  // namespace boids::test
