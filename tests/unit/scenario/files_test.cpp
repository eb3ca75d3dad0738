#include "server/scenario/builtin.hpp"
#include "server/scenario/reader.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using scenario::parse_scenario;
using testing::HasSubstr;

TEST(ScenarioFile, ReadsEverySpellingOfTheSameValues) {
  const sim::Settings expected =
      *sim::assigned(sim::default_settings(), assignments("count=7 cohesion.weight=2"));
  for (const char* text :
       {"count = 7\ncohesion.weight = 2.0\n",
        "\xef\xbb\xbf# note\r\ncount = 7.0\r\n[cohesion]\r\nweight = 2\r\n",
        "format = 1\ncohesion = { weight = 2 }\ncount = 7", "count = '7'\n'cohesion.weight' = 2"}) {
    const auto read = parse_scenario(text, "dir/mine.toml");
    ASSERT_EQ(error_of(read), "");
    EXPECT_TRUE(read->settings == expected) << text;
    EXPECT_EQ(read->name, "mine");
  }
}

TEST(ScenarioFile, NamesTheFileLineAndCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"count = 1\nnoise = \n", "a.toml:2: "},
           {"\n\nnoise = nan", "a.toml:3: noise must be a number from 0 to"},
           {"[cohesion]\nwieght = 1",
            "a.toml:2: unknown parameter 'cohesion.wieght'; did you mean 'cohesion.weight'?"},
           {"noise = [1]", "a.toml:1: 'noise' must be a number"},
           {"seed = -1", "a.toml:1: seed must be a whole number"},
           {"gravity = 1\nformat = 2", "a.toml:2: this file has format 2"},
           {std::string(50'000, '.'), "a.toml:1: a line may have at most"},
       }) {
    EXPECT_THAT(error_of(parse_scenario(text, "a.toml")), HasSubstr(message));
  }
}

TEST(Builtin, EachLoadsAndHasADescription) {
  for (const scenario::Builtin& builtin : scenario::builtins()) {
    const auto loaded = scenario::load_builtin(builtin.name);
    ASSERT_EQ(error_of(loaded), "");
    EXPECT_NE(loaded->description, "");
  }
  EXPECT_THAT(error_of(scenario::load_builtin("clasic")), HasSubstr("did you mean 'classic'?"));
}

}  // namespace
}  // namespace boids::test
