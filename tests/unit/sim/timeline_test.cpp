#include "server/sim/edits/timeline.hpp"

#include "server/scenario/scenario_file.hpp"
#include "server/sim/edits/view_cues.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string setting_of(const sim::World& world, const std::string& key) {
  return sim::value_text(sim::find_settings(world.settings(), key)->at(0).value);
}

/// Now, and after each of some ticks.
std::vector<std::string> course_of(sim::World& world, const std::string& key, int ticks) {
  std::vector<std::string> values{setting_of(world, key)};
  step(world, ticks, [&] { values.push_back(setting_of(world, key)); });
  return values;
}

TEST(Timeline, NumbersAndColoursGlideEvenlyAndTheRestChangesAtOnce) {
  const sim::World start = bare_world("count=10 colour=#000010", {}, R"(
    [[cue]]
    tick = 2
    over = 4
    set = { noise = 2, count = 20, colour = "#ff0000", model = "zonal" })");
  sim::World world;
  EXPECT_THAT(course_of(world = start, "noise", 7),
              ElementsAre("0", "0", "0", "0.5", "1", "1.5", "2", "2"));
  EXPECT_THAT(course_of(world = start, "count", 6),
              ElementsAre("10", "10", "10", "12", "15", "17", "20"));
  EXPECT_EQ(world.boid_count(), 20);
  EXPECT_EQ(course_of(world = start, "colour", 4).back(), "#790000");
  EXPECT_THAT(course_of(world = start, "model", 2), ElementsAre("steering", "steering", "zonal"));
}

TEST(Timeline, AnEasedGlideStartsAndEndsGentlyAndIsSaved) {
  const sim::World start = bare_world("world.width=1024", {}, R"(
    [[cue]]
    tick = 0
    over = 4
    ease = true
    set.view.x = 0)");
  sim::World world = sim::start_world(
      *scenario::parse_scenario(scenario::to_toml(sim::starting_scenario(start)), "saved"));
  EXPECT_THAT(course_of(world, "view.x", 4), ElementsAre("-1", "459", "256", "53", "0"))
      << "it starts from the middle";
}

TEST(Timeline, ACuedViewIsReachedAtItsTickAndTheOthersStillAre) {
  sim::World world = bare_world("count=0", {});
  const auto cue_at = [&](std::uint64_t tick, float x) {
    world.tick = tick;
    ASSERT_TRUE(sim::cue_view(world, {{x, 5}, 0, 0, 9000}));
  };
  for (const auto& [tick, x] : {std::pair(0U, 10.0F), {20, 99}, {8, 30}, {20, 50}, {26, -7}})
    cue_at(tick, x);
  EXPECT_EQ(world.scenario.cues.size(), 4);
  EXPECT_EQ(setting_of(world, "view.camera"), "orbit")
      << "nothing changes until the cues are played";
  world = sim::start_world(sim::starting_scenario(world));
  const std::vector<std::string> course = course_of(world, "view.x", 26);
  EXPECT_THAT((std::array{course[0], course[4], course[8], course[14], course[20], course[26]}),
              ElementsAre("10", "20", "30", "40", "50", "0"));
  EXPECT_EQ(setting_of(world, "view.zoom"), "500");

  world = bare_world("count=0", {});
  cue_at(4, 77);
  cue_at(4, 10);
  cue_at(6, 30);
  world = sim::start_world(sim::starting_scenario(world));
  EXPECT_THAT(course_of(world, "view.x", 6), ElementsAre("10", "10", "10", "10", "10", "20", "30"))
      << "the first view holds until its tick";
}

TEST(Timeline, ACueIsTheSameAsAnEditAtItsTick) {
  const std::string changes =
      "count=70 world.depth=40 predator.count=2 formula.push=flow(position)";
  sim::World edited = builtin_world("classic");
  sim::Scenario scenario = edited.scenario;
  ASSERT_TRUE(sim::add_cue(scenario, {.tick = 5, .set = assignments(changes)}));
  sim::World cued = sim::start_world(scenario);
  step(cued, 12);
  step(edited, 5);
  ASSERT_TRUE(sim::set(edited, assignments(changes)));
  step(edited, 7);
  EXPECT_EQ(sim::state_hash(cued), sim::state_hash(edited));
}

TEST(Timeline, CuesComeInOrderFromTickZeroAndAgainWithALoop) {
  const std::string cues =
      "cue = [{tick = 5, set.noise = 3}, {tick = 0, set.noise = 9e-1},"
      "{tick = 0, set.noise = 1}, {tick = 1, set.noise = 2}]";
  sim::World once = bare_world("", {}, cues);
  EXPECT_THAT(course_of(once, "noise", 6), ElementsAre("1", "2", "2", "2", "2", "3", "3"));
  sim::World looped = bare_world("timeline.loop=3", {}, cues);
  EXPECT_THAT(course_of(looped, "noise", 8),
              ElementsAre("1", "2", "2", "1", "2", "3", "1", "2", "3"));
}

TEST(Timeline, AnEditEndsTheGlideOfItsOwnKeyAlone) {
  sim::World world =
      bare_world("count=20 species.b.noise=4", {}, "[species.a]\n[species.b]\n[species.c]");
  ASSERT_TRUE(sim::set_over(world, assignments("noise=2 max_speed=20 species.a.count=107"), 10));
  step(world, 5);
  EXPECT_EQ(setting_of(world, "species.b.noise"), "3") << "each species goes from its own value";
  ASSERT_TRUE(sim::set(world, assignments("species.a.noise=1")));
  ASSERT_TRUE(sim::spawn(world, 3, std::nullopt, "a"));
  ASSERT_TRUE(sim::remove_species(world, "c"));
  step(world, 9);
  EXPECT_EQ(setting_of(world, "species.a.noise"), "1");
  EXPECT_EQ(setting_of(world, "species.a.count"), "60");
  EXPECT_EQ(setting_of(world, "species.b.noise"), "2");
  EXPECT_EQ(setting_of(world, "max_speed"), "20");
  EXPECT_THAT(world.glides, testing::IsEmpty());
}

TEST(Timeline, ARemovedSpeciesLeavesTheCues) {
  sim::World world = bare_world("", {}, R"(
    cue = [{tick = 1, set = {species.b.noise = 1, noise = 2}}, {tick = 2, set.species.b.count = 5}]
    [species.a]
    [species.b])");
  ASSERT_TRUE(sim::remove_species(world, "b"));
  EXPECT_EQ(world.scenario.cues, (std::vector<sim::Cue>{{.tick = 1, .set = {{"noise", 2.0}}}}));
}

TEST(Timeline, ItKeepsItsPlaceWhenTheWorldRestartsByItself) {
  sim::World world = bare_world(
      "count=5 predator.count=1 hunger.enabled=true hunger.rate=50 restart.enabled=true "
      "restart.delay=0",
      {}, "cue = [{tick = 0, set.noise = 1}, {tick = 1, over = 4, set.noise = 5}]");
  EXPECT_THAT(course_of(world, "noise", 6), ElementsAre("1", "1", "2", "3", "4", "5", "5"));
  EXPECT_GT(world.scenario.seed, 1);
}

TEST(TimelineFile, CuesAndFormulasAreSavedAsTheyWereRead) {
  const auto read =
      scenario::parse_scenario("formula.push = '''\n# \"\"\"Café\\ " + std::string(60, '.') +
                                   "\r\n  a = 1;\n\nvec(a, 0) # \"'''\n" + R"(
    [species.a-1]
    [[cue]]
    tick = 600
    over = 300
    set = { species.a-1.count = 3, alignment.radius = "80", colour = "#FFB000" }
    [[cue]]
    tick = 6e1
    [cue.set.formula]
    speed = """
      # slower
      0.5""")",
                               "a.toml");
  ASSERT_EQ(error_of(read), "");
  EXPECT_EQ(
      read->cues,
      (std::vector<sim::Cue>{
          {60, 0, {{"formula.speed", "# slower\n      0.5"}}},
          {600,
           300,
           {{"alignment.radius", 80.0}, {"colour", "#ffb000"}, {"species.a-1.count", 3.0}}}}));
  sim::Scenario dotted = *read;
  dotted.settings.species[0].formula_speed.text = "1 # " + std::string(1500, '.');
  const auto again = scenario::parse_scenario(scenario::to_toml(dotted), "a.toml");
  ASSERT_EQ(error_of(again), "");
  EXPECT_EQ(again->cues, dotted.cues);
  EXPECT_EQ(again->settings, dotted.settings);
}

TEST(TimelineFile, AMistakeNamesItsLine) {
  std::string many;
  for (std::size_t i = 0; i <= sim::max_cued_values; ++i) many += "{tick = 1, set.noise = 1},\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"[cue]\ntick = 1", "a.toml:1: start each cue with [[cue]]"},
           {"\n[[cue]]\nset.noise = 1", "a.toml:2: a cue needs its time"},
           {"[[cue]]\ntick = 1", "a.toml:1: a cue must set something"},
           {"[[cue]]\ntick = -1", "a.toml:2: tick must be a whole number"},
           {"[[cue]]\ntick = 1\nover = 0.5", "a.toml:3: over must be a whole number"},
           {"[[cue]]\ntick = 1\nnoise = 1",
            "a.toml:3: a cue has tick, over, ease and set, but no 'noise'"},
           {"[[cue]]\ntick = 1\nset.noise = 1\nset.nose = 1", "a.toml:4: unknown parameter 'nose'"},
           {"[[cue]]\ntick = 1\nset.species.x.noise = 1", "a.toml:3: unknown species 'x'"},
           {"[[cue]]\ntick = 1\nset.noise = 99", "a.toml:3: noise must be a number from 0"},
           {"[[cue]]\ntick = 1\nset.formula.push = 'x'",
            "a.toml:3: formula.push, column 1: unknown"},
           {"cue = [\n" + many + "]", "a.toml:2002: cues may set at most 2000 values"}})
    EXPECT_THAT(error_of(scenario::parse_scenario(text, "a.toml")), HasSubstr(message));
}

}  // namespace
}  // namespace boids::test
