#include "server/scenario/builtin.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/sandbox.hpp"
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
           {"", "a.toml:1: the file sets nothing"},
           {"count = 1\nmodel = zonal", "put text in straight quotes"},
           {"colour = #ff0000", "put text in straight quotes"},
           {"model = “zonal”", "put text in straight quotes"},
           {"noise = 0,5", "write decimals with a point"},
           {"description = 'caf\xe9'", "save the file as UTF-8"},
           {"[world]\nwidth = 5\ncount = 3", "count belongs above the first [table]"},
           {"predators = 3", "did you mean 'predator.count'?"},
           {"field_of_view = 270", "angles are in radians"},
           {"noise = [1]", "a.toml:1: 'noise' must be a number"},
           {"seed = -1", "a.toml:1: seed must be a whole number"},
           {"format = '1'", "with no quotes"},
           {"gravity = 1\nformat = 2", "a.toml:2: this file has format 2"},
           {"count = 1\n'count' = 2", "a.toml:2: "},
           {"flee.radius = 1\n'flee.radius' = 2", "a.toml:2: flee.radius is given twice"},
           {"count = 5\n[species.a]\ncount = 9", "a.toml:1: count is the total"},
           {"[species.'Big Bird']", "a.toml:1: 'Big Bird' cannot name a species"},
           {"[[species]]\nname = 'a'", "a.toml:1: write each species as a table"},
           {"[species.a]\nworld.width = 9", "a.toml:2: world.width is the same for all species"},
           {"[[place]]\nkind = 'tree'", "a.toml:2: kind must be one of"},
           {"[[place]]\nat = [1, 2]", "a.toml:1: a placed thing needs a kind"},
           {"[[place]]\nkind = 'circle'", "a.toml:1: a circle needs a place"},
           {"[[place]]\nkind = 'wall'\nat = [1, 2]",
            "a.toml:1: a wall, and nothing else, needs its other end"},
           {"[[place]]\nkind = 'circle'\nat = [1, nan]", "a.toml:3: at must be a number"},
           {"[[place]]\nkind = 'circle'\nat = [1, 2]\nradius = 0", "a.toml:4: radius must be"},
           {"[[place]]\nkind = 'leader'\nnoise = 1", "a.toml:3: a placed thing has kind"},
           {"predator.count = 0\n[[place]]\nkind = 'predator'",
            "a.toml:1: predator.count is 0, but the file places 1"},
           {std::string(50'000, '.'), "a.toml:1: a line may have at most"},
       }) {
    EXPECT_THAT(error_of(parse_scenario(text, "a.toml")), HasSubstr(message));
  }
}

TEST(ScenarioFile, WarnsOfEachEmptyTableThatCouldHoldNoParameter) {
  std::vector<std::string> warnings;
  const auto read = parse_scenario(
      "[world]\n[wind]\n[flee.fast]\n[species.a]\n[species.b.flee]\n[species.b.world]", "a.toml",
      &warnings);
  ASSERT_EQ(error_of(read), "");
  EXPECT_THAT(warnings,
              testing::ElementsAre(testing::ContainsRegex("a.toml:2: .*'wind'"),
                                   testing::ContainsRegex("a.toml:3: .*'flee.fast'"),
                                   testing::ContainsRegex("a.toml:6: .*'species.b.world'")));
}

TEST(ScenarioFile, TheSampleOfFormatOneReadsWhole) {
  const auto read =
      parse_scenario(content_of(source_path("tests/data/scenario-format-1.toml")), "a.toml");
  ASSERT_EQ(error_of(read), "");
  EXPECT_EQ(read->seed, 12);
  EXPECT_THAT(
      sim::list_settings(read->settings),
      testing::IsSupersetOf(std::vector<sim::Assignment>{{"species.sparrow.count", 10.0},
                                                         {"species.sparrow.model", "zonal"},
                                                         {"species.sparrow.colour", "#aa8844"},
                                                         {"species.finch.count", 20.0},
                                                         {"species.finch.model", "linear"},
                                                         {"species.finch.cohesion.weight", 0.002},
                                                         {"cohesion.radius", 70.0},
                                                         {"world.edges", "walls"},
                                                         {"hunger.enabled", true},
                                                         {"predator.count", 3.0},
                                                         {"leader.count", 1.0}}));
  const std::vector<sim::Thing> things{{ThingKind::predator, {10, 20}},
                                       {.kind = ThingKind::leader, .scattered = true},
                                       {ThingKind::lightbulb, {30, 40.5}, {}, 90, -0.5},
                                       {ThingKind::circle, {400, 250}, {}, 60},
                                       {ThingKind::wall, {100, 100}, {200, 100}}};
  EXPECT_TRUE(read->things == things);
}

TEST(ScenarioFile, ASavedOneListsEveryValueAndRunsTheSame) {
  for (const scenario::Builtin& builtin : scenario::builtins()) {
    SCOPED_TRACE(builtin.name);
    sim::World world =
        builtin_world(std::string(builtin.name), "count=50 lightbulb.count=3 noise=1e-9", 77);
    world.scenario.description = "\"é\\" + std::string(150, '.');
    const std::string text = scenario::to_toml(world.scenario);
    for (const sim::Parameter& parameter : sim::parameters()) {
      if (parameter.per_zone()) continue;
      EXPECT_THAT(text, HasSubstr("\n" + parameter.key + " = "));
    }
    const auto read = parse_scenario(text, "a.toml");
    ASSERT_EQ(error_of(read), "");
    EXPECT_TRUE(read->settings == world.settings());
    EXPECT_EQ(read->description, world.scenario.description);
    sim::World again = sim::start_world(*read);
    step(world, 10);
    step(again, 10);
    EXPECT_EQ(sim::state_hash(again), sim::state_hash(world));
  }
}

TEST(ScenarioFile, ASavedLoneSpeciesHasBareKeysSoNoAddedKeyIsOverruled) {
  const std::string text = scenario::to_toml(builtin_world("classic").scenario);
  EXPECT_THAT(text, testing::Not(HasSubstr("[species")));
  EXPECT_THAT(error_of(parse_scenario("noise = 1\n" + text, "a.toml")), HasSubstr("noise"));
}

TEST(ScenarioFile, TheDeepestNestingThatIsAllowedIsOnlyAnError) {
  std::string key = "a";
  for (int i = 0; i < 99; ++i) key += ".a";
  std::string text;
  for (int i = 0; i < 120; ++i) text += key + " = [\n{";
  for (int i = 0; i < 120; ++i) text += "}]";
  EXPECT_THAT(error_of(parse_scenario(text, "a.toml")), HasSubstr("a.toml:1: "));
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
