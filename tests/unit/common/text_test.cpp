#include "common/core/text.hpp"

#include <bit>
#include <random>

#include "common/net/address.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

TEST(Printable, KeepsTextAndReplacesWhatCouldHarm) {
  EXPECT_EQ(printable("Zoë 鳥 🐦"), "Zoë 鳥 🐦");
  EXPECT_EQ(printable("a\x1b[2J\n"), "a\uFFFD[2J\uFFFD");
  for (const char* bad :
       {"\xc2\x9b", "\xc0\xaf", "\xed\xa0\x80", "\xff", "\xc3", "\xf4\x90\x80\x80"}) {
    EXPECT_EQ(printable(bad), "\uFFFD");
  }
  EXPECT_EQ(printable(std::string{'\xe2', '\x80', '\xae'}), "\uFFFD") << "right-to-left override";
}

TEST(Printable, CutsBetweenCharacters) { EXPECT_EQ(printable("a鳥鳥", 6), "a鳥"); }

TEST(Numbers, EveryFloatReadsBackTheSame) {
  std::mt19937 random(1);
  for (int i = 0; i < 20'000; ++i) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    if (!std::isfinite(value)) continue;
    ASSERT_EQ(parse_float(number_text(value)), value) << number_text(value);
  }
  EXPECT_EQ(number_text(100000.0), "100000");
  EXPECT_EQ(widened(0.99F), 0.99);
}

TEST(DidYouMean, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string> keys{"max_speed", "noise"};
  EXPECT_EQ(did_you_mean("Nosie", keys), "; did you mean 'noise'?");
  EXPECT_EQ(did_you_mean("speed", keys), "; did you mean 'max_speed'?");
  EXPECT_EQ(did_you_mean("gravity", keys), "");
}

TEST(Url, OnlyTheHostIsNeeded) {
  EXPECT_EQ(net::parse_url("studio")->text(), "ws://studio:7986/main");
  EXPECT_EQ(net::parse_url("ws://10.0.0.2:80/")->text(), "ws://10.0.0.2:80/main");
  EXPECT_EQ(net::parse_url("[::1]:9/Class-3")->text(), "ws://[::1]:9/class-3");
  for (const char* url : {"ws://a:80/main", "wss://a:443/class", "ws://[::1]:9/class"})
    EXPECT_EQ(net::parse_url(net::parse_url(url)->web_text() + "#token")->text(), url);
  for (const char* bad : {"", "http://a", "a:70000", "a:", "[::1", "a b", "a/b/c", ":80"}) {
    EXPECT_FALSE(net::parse_url(bad)) << bad;
  }
}

}  // namespace
}  // namespace boids::test
