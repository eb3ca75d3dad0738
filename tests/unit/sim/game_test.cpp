#include <set>

#include "server/sim/edits/things.hpp"
#include "server/sim/edits/timeline.hpp"
#include "server/sim/interpreter/looks.hpp"
#include "server/sim/measures/standings.hpp"
#include "tests/support/sim/games.hpp"

namespace boids::test {
namespace {

using sim::Phase;
using testing::ElementsAre;
using testing::HasSubstr;

/// A round that has just begun, with these boids, which stand still, and the creatures at these
/// places.
sim::World round_with(const std::string& settings, const std::vector<Vec3>& creatures,
                      const std::vector<Boid>& boids, const std::string& toml = "") {
  const std::string all =
      "game.seconds=10 game.creature=hawk world.edges=bounce flee.strength=0 " + settings;
  sim::World world =
      started(bare_world(all, {}, toml), static_cast<std::uint32_t>(creatures.size()));
  play_until(world, Phase::playing);
  const sim::World with_boids = bare_world(all, boids, toml);
  world.flocks = with_boids.flocks;
  world.next_boid_id = with_boids.next_boid_id;
  for (std::size_t i = 0; i < creatures.size(); ++i) world.game.players[i].at = creatures[i];
  return world;
}

void steer(sim::World& world, int ticks, const std::vector<sim::Control>& controls) {
  const sim::Workers workers(1);
  sim::Engine engine(workers);
  for (int i = 0; i < ticks; ++i) engine.step(world, {.controls = controls});
}

template <class Field>
std::vector<Field> of_players(const sim::World& world, Field sim::Player::* field) {
  std::vector<Field> values;
  values.reserve(world.game.players.size());
  for (const sim::Player& player : world.game.players) values.push_back(player.*field);
  return values;
}

std::vector<std::uint32_t> scores_in(const sim::World& world) {
  return of_players(world, &sim::Player::score);
}

TEST(Creature, KeepsToItsSpeedStaysInsideAndObeysOnlyItsOwnMember) {
  sim::World world = round_with("game.speed=5", {{500, 500}, {100, 100}}, {});
  for (int i = 0; i < 300; ++i) {
    const Vec3 before = world.game.players[0].at;
    steer(world, 1, {{1, Point(1, 0.3F)}});
    ASSERT_LE(length(world.game.players[0].at - before), 5.001);
  }
  EXPECT_NEAR(world.game.players[0].at.x, 1000, 0.01);
  EXPECT_GT(world.game.players[0].at.y, 700) << "it slides along the edge";
  EXPECT_EQ(world.game.players[1].at, Vec3(100, 100));
}

TEST(Creature, StopsAtThePointThatItIsSentToAndKeepsAHeading) {
  sim::World world = round_with("", {{500, 500}}, {});
  steer(world, 200, {{.member = 1, .aim = Point(200, 700)}});
  EXPECT_THAT(world.game.players[0].at, is_near({200, 700}, 1));
  EXPECT_NE(unit(world.game.players[0].velocity), Vec3{});
}

TEST(Creature, ClimbsToTheBoidsByItselfAndCannotPassAWall) {
  sim::World world =
      round_with("world.depth=400 game.reach=0", {{100, 500, 20}}, {{{900, 500, 350}}},
                 "place = [{ kind = \"wall\", at = [500, 0], to = [500, 1000] }]");
  steer(world, 300, {{1, Point(1, 0)}});
  EXPECT_NEAR(world.game.players[0].at.z, 350, 20);
  EXPECT_LT(world.game.players[0].at.x, 500);
}

TEST(Hawk, TheNearerGetsABoidThenTheOlderAndEachRestsAfterACatch) {
  sim::World world =
      round_with("game.reach=20 game.rest=5", {{90, 100}, {105, 100}, {290, 100}, {310, 100}},
                 {{{100, 100}}, {{300, 100}}, {{120, 100}}});
  step(world);
  EXPECT_THAT(scores_in(world), ElementsAre(0, 1, 1, 0));
  step(world, 4);
  EXPECT_EQ(world.boid_count(), 1);
  step(world);
  EXPECT_THAT(scores_in(world), ElementsAre(0, 2, 1, 0));
  EXPECT_EQ(world.kills, 3);
}

TEST(Dog, ScaresAsAPredatorDoesAndCatchesNothing) {
  sim::World world = round_with("flee.strength=1", {{500, 500}}, {{{505, 500}}});
  ASSERT_TRUE(sim::set(world, assignments("game.creature=dog")));
  step(world, 5);
  EXPECT_GT(boids_of(world).at(0).at.x, 510);
}

TEST(Leader, WinsByTouchStealsWhenNearerAndLosesThoseLeftBehind) {
  sim::World world = round_with(
      "game.creature=leader game.score=followers game.reach=30 leader.radius=200 leader.pull=0",
      {{100, 100}, {900, 900}}, {{{110, 100}}, {{125, 100}}, {{150, 100}}});
  step(world);
  EXPECT_THAT(scores_in(world), ElementsAre(2, 0));
  world.game.players[1].at = {135, 100};
  step(world);
  EXPECT_THAT(scores_in(world), ElementsAre(1, 2));

  const sim::Workers workers(1);
  sim::Stylist stylist;
  std::multiset<std::uint32_t> colours;
  for (const std::uint8_t shade : stylist.looks_of(world, {}, workers)[0].shades)
    colours.insert(sim::shades_of(world.settings(), 0).at(shade).rgb);
  EXPECT_EQ(colours.count(sim::player_colours.at(world.game.players[1].colour)), 2);

  world.game.players[1].at = {340, 100};
  world.game.players[0].at = {100, 200};
  step(world);
  EXPECT_THAT(scores_in(world), ElementsAre(1, 1));
}

TEST(Score, InZoneCountsEachBoidOnceForTheZonesTeamAndThoseAbsorbedForGood) {
  sim::World world =
      round_with("game.creature=dog game.score=in_zone game.teams=2", {{0, 0}, {0, 0}},
                 {{{100, 100}}, {{500, 500}}, {{505, 500}}, {{800, 800}}}, R"(place = [
    { kind = "zone", name = "a", team = 1, at = [100, 100], radius = 50 },
    { kind = "zone", name = "b", team = 1, at = [110, 100], radius = 50 },
    { kind = "zone", name = "c", team = 2, does = "absorb", at = [500, 500], radius = 50 },
    { kind = "zone", name = "d", at = [800, 800], radius = 50 }])");
  step(world, 3);
  EXPECT_THAT(scores_in(world), ElementsAre(1, 2));
}

TEST(Round, ThatNobodyCouldScoreInIsRefusedWithTheReason) {
  const auto refusal = [](const std::string& settings) {
    sim::World world = bare_world(
        settings, {}, R"(place = [{ kind = "zone", name = "a", team = 1, at = [9, 9] }])");
    return error_of(sim::start_round(world));
  };
  EXPECT_THAT(refusal(""), HasSubstr("no game"));
  EXPECT_THAT(refusal("game.seconds=9"), HasSubstr("needs game.creature=hawk"));
  EXPECT_THAT(refusal("game.seconds=9 game.score=followers"),
              HasSubstr("needs game.creature=leader"));
  EXPECT_THAT(refusal("game.seconds=9 game.score=in_zone game.teams=2"),
              HasSubstr("a zone for team 2"));
  EXPECT_THAT(refusal("game.seconds=9 game.score=kept_out"), HasSubstr("an absorbing zone"));
  EXPECT_THAT(refusal("game.seconds=9 game.score=in_zone"), HasSubstr("nothing to do"));

  sim::World world = bare_world("game.seconds=9 game.repeat=true game.interval=1", {});
  step(world, 59);
  const sim::Workers workers(1);
  EXPECT_THAT(sim::Engine(workers).step(world).warnings.at(0).text,
              HasSubstr("no round can start"));
  EXPECT_EQ(world.game.phase, Phase::lobby);
}

TEST(Round, RepeatsByItselfWithTheNextSeedAndItsCuesFromTheStart) {
  sim::World world = bare_world(
      "game.seconds=2 game.creature=hawk game.repeat=true game.interval=1 game.bots=2 count=9", {},
      "[[cue]]\ntick = 200\nset.noise = 1");
  std::vector<std::uint64_t> ticks;
  for (int round = 0; round < 2; ++round) {
    for (const Phase phase : {Phase::countdown, Phase::playing, Phase::results, Phase::lobby}) {
      play_until(world, phase);
      ticks.push_back(world.tick);
      EXPECT_EQ(world.settings().species[0].noise,
                phase == Phase::results || phase == Phase::lobby ? 1 : 0);
    }
  }
  EXPECT_THAT(ticks, ElementsAre(60, 240, 360, 420, 480, 660, 780, 840));
  EXPECT_EQ(world.scenario.seed, 2);
}

TEST(Round, KeepsItsLengthTeamsAndScoresWhileSlidersMove) {
  sim::World world = round_with("game.teams=2", {{0, 0}, {500, 500}}, {{{500, 500}}});
  step(world, 200);
  for (const char* settings :
       {"game.seconds=1", "game.seconds=0", "game.teams=3", "game.seconds=5"}) {
    ASSERT_TRUE(sim::set(world, assignments(settings)));
    step(world);
  }
  play_until(world, Phase::results);
  EXPECT_EQ(world.game.results->ticks, 600);
  ASSERT_EQ(world.game.results->teams.size(), 2);
  EXPECT_EQ(world.game.results->teams[1].score, 1);
  ASSERT_TRUE(sim::start_round(world));
  EXPECT_EQ(world.game.teams.size(), 3);
  EXPECT_EQ(world.game.seconds, 5);
}

TEST(Round, ThoseWhoAllPlayTogetherWinWithHalfOfWhatTheyCould) {
  const std::vector<sim::Player> players{{.team = 1}};
  EXPECT_FALSE(sim::standings(players, std::array{sim::Tally{50, 101}})[0].wins());
  EXPECT_TRUE(sim::standings(players, std::array{sim::Tally{51, 101}})[0].wins());
}

TEST(Round, EqualScoresShareAPlaceAndNobodyWinsWithNone) {
  sim::World world = round_with("", {{0, 0}, {0, 0}, {0, 0}}, {});
  EXPECT_FALSE(sim::standings(world.game.players, {})[0].wins());
  world.game.players[1].score = world.game.players[2].score = 4;
  std::vector<std::uint32_t> places;
  for (const sim::Standing& each : sim::standings(world.game.players, {}))
    places.push_back(each.place);
  EXPECT_THAT(places, ElementsAre(1, 1, 3));
}

TEST(Players, PeopleSpreadOverTheTeamsAndBotsFillUpAndGiveWay) {
  sim::World world = bare_world("game.seconds=9 game.teams=3 game.bots=6", {});
  for (std::uint32_t people = 0; people <= 9; ++people) {
    sim::seat(world, entrants(people));
    std::array<int, 3> all{};
    std::array<int, 3> persons{};
    for (const sim::Player& player : world.game.players) {
      ++all.at(player.team - 1);
      persons.at(player.team - 1) += player.is_bot() ? 0 : 1;
    }
    EXPECT_EQ(world.game.players.size(), std::max(people, 6U));
    EXPECT_LE(std::ranges::max(all) - std::ranges::min(all), 1) << people;
    EXPECT_LE(std::ranges::max(persons) - std::ranges::min(persons), 1) << people;
    const auto colours = of_players(world, &sim::Player::colour);
    EXPECT_EQ(std::set(colours.begin(), colours.end()).size(), colours.size());
    EXPECT_FALSE(sim::seat(world, entrants(people))) << "nothing is left to do";
  }
}

TEST(Players, OneWhoComesBackGetsItsSeatHoweverLateAndNeverAnothers) {
  sim::World world = round_with("game.seconds=99", {}, {});
  sim::seat(world, std::vector<sim::Entrant>{{1, 77, "Ada"}});
  world.game.players[0].score = 5;
  const sim::Player before = world.game.players[0];
  sim::seat(world, std::vector<sim::Entrant>{{1, 77, "Ada"}, {2, 77, "Ada (2)"}});
  EXPECT_THAT(scores_in(world), ElementsAre(5, 0)) << "a second window gets a creature of its own";

  sim::seat(world, {});
  step(world, 2000);
  EXPECT_TRUE(sim::hunters_in(world).empty());
  sim::seat(world, std::vector<sim::Entrant>{{3, 88, "Ada"}, {4, 77, "Ada"}});
  EXPECT_THAT(of_players(world, &sim::Player::member), ElementsAre(4, 2, 3));
  EXPECT_THAT(scores_in(world), ElementsAre(5, 0, 0));
  EXPECT_EQ(world.game.players[0].at, before.at);
}

TEST(Players, ThereAreAtMostSoManyAndThoseWhoHaveLeftMakeRoom) {
  sim::World world = bare_world("game.seconds=9", {});
  const auto crowd = entrants(sim::max_players + 1);
  sim::seat(world, crowd);
  EXPECT_EQ(world.game.players.back().member, sim::max_players);
  sim::seat(world, std::span(crowd).subspan(1));
  step(world, 200);
  sim::seat(world, std::span(crowd).subspan(1));
  EXPECT_EQ(world.game.players.size(), sim::max_players);
  EXPECT_EQ(world.game.players.back().member, sim::max_players + 1);
}

TEST(Pieces, AreCutToSizeReplaceTheOldestExpireAndAreNoPartOfTheScenario) {
  sim::World world = round_with("game.pieces=2 game.wall=100 game.piece_seconds=1", {{0, 0}}, {});
  const auto place = [&](const sim::Thing& thing) {
    return error_of(sim::place_piece(world, 1, thing));
  };
  EXPECT_THAT(place({ThingKind::circle, {9, 9}}), HasSubstr("a wall, a lightbulb or a predator"));
  EXPECT_EQ(place({ThingKind::wall, {300, 300}, {3e38F, 300}, 500}), "");
  EXPECT_EQ(world.scenario.things.back().to, Point(400, 300));
  EXPECT_EQ(world.scenario.things.back().radius, std::nullopt);
  EXPECT_THAT(place({ThingKind::predator, {9, 9}}), HasSubstr("one piece in 10 ticks"));
  for (const ThingKind kind : {ThingKind::predator, ThingKind::lightbulb}) {
    step(world, 10);
    EXPECT_EQ(place({kind, {9, 9}}), "");
  }
  ASSERT_EQ(world.scenario.things.size(), 2);
  EXPECT_EQ(world.scenario.things[0].kind, ThingKind::predator);
  EXPECT_TRUE(sim::start_world(sim::starting_scenario(world)).scenario.things.empty());
  step(world, 60);
  EXPECT_TRUE(world.scenario.things.empty() && world.predators.empty());
  EXPECT_THAT(error_of(sim::place_piece(world, 2, {ThingKind::predator, {9, 9}})),
              HasSubstr("only a player"));
}

TEST(Pilot, KeepsItsLeaderAgainstAnEarlierMembersLaterClaim) {
  sim::World world = bare_world("leader.count=1", {});
  const std::uint32_t id = world.leaders[0].id;
  const sim::Cursor first{.member = 1, .at = {100, 100}, .leader = id};
  const sim::Cursor second{.member = 2, .at = {300, 300}, .leader = id};
  step(world, 1, {}, {second});
  step(world, 400, {}, {first, second});
  EXPECT_EQ(world.leaders[0].pilot, 2);
  EXPECT_THAT(world.leaders[0].at, is_near({300, 300}, 1));
  step(world, 1, {}, {first});
  EXPECT_EQ(world.leaders[0].pilot, 1);
}

}  // namespace
}  // namespace boids::test
