// Playing, hosting and showing games.
#include "client/viewer/draw/sheet.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "client/viewer/sound/cues.hpp"
#include "common/core/writing/bidi.hpp"
#include "tests/support/clients.hpp"
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

class Games : public testing::Test {
 protected:
  /// With few boids and no bots, so that only the test's own players act.
  void choose(const std::string& game, const Words& more = {}) {
    server.json(Words{"reset", game, "--set", "game.bots=0", "--set", "count=20"} + more);
    ASSERT_TRUE(run_until(loop, [&] { return replica().layout.scenario() == game; }));
  }
  const sdk::Replica& replica() const { return guest.client.replica(); }
  bool comes_to(v1::Game::Phase phase) {
    return run_until(loop, [&] { return replica().game.phase() == phase; });
  }
  std::string invite() const { return server.json({"invite"})["link"]; }

  const Words small{"--window", "640x480+0+0"};
  Server server;
  net::Loop loop;
  Guest guest{loop, server.url()};
};

TEST_F(Games, ACreatureGoesToThePointerOrByTheKeysUntilItsPlayerOnlyWatches) {
  choose("hawks", {"--set", "world.depth=200"});
  const Viewer ada(invite(), "ada", small);
  ASSERT_TRUE(ada.comes_to_have(any("name", "You")));
  EXPECT_FALSE(ada.has(tool("Spawn")));
  const auto comes_to_head = [&](Vec2 way) {
    return run_until(loop, [&] {
      const v1::Boids& all = guest.snapshot.plain_creatures();
      return all.vx_size() == 1 && dot({all.vx(0), all.vy(0)}, way) > 2;
    });
  };
  ada.screen.point(ada.world().at(0.5, 0.5));
  for (const auto& [key, way] : {std::pair{"Left", Vec2{-1, 0}}, {"d", {1, 0}}, {"s", {0, 1}}}) {
    ada.screen.xdotool({"keydown", key});
    EXPECT_TRUE(comes_to_head(way)) << key;
    ada.screen.xdotool({"keyup", key});
  }
  const Pixel aim = ada.world().at(0.04, 0.04);
  ada.screen.point(aim);
  EXPECT_TRUE(eventually([&] { return ada.find(any("creature")).area.contains(aim); }));

  ada.click("Just watch");
  EXPECT_TRUE(ada.comes_to_lose(any("name", "You")));
  EXPECT_FALSE(ada.has(any("join code"))) << "only a host or a kiosk shows one";
  ada.click("Play");
  EXPECT_TRUE(ada.comes_to_have(any("name", "You")));
}

TEST_F(Games, JustWatchingIsRememberedAndKeepsTheJoinCodeUpDuringARound) {
  choose("hawks");
  const Sandbox home;
  const auto start = [&] {
    return std::make_unique<Viewer>(Words{server.url()} + small,
                                    Environment{{"XDG_STATE_HOME", home.path("state")}});
  };
  auto screen = start();
  screen->click("Just watch");
  ASSERT_TRUE(screen->comes_to_have("Play"));
  screen->screen.press("ctrl+q");
  screen->process.wait();

  screen = start();
  const std::string code = screen->find(any("join code")).names[0];
  EXPECT_TRUE(screen->has("Play"));
  screen->click("Start");
  ASSERT_TRUE(screen->comes_to_have(any("time")));
  EXPECT_TRUE(screen->has(any("join code", code)));
  EXPECT_FALSE(screen->has(any("name", "You")));
}

TEST_F(Games, TheLobbyHasLongNamesWholeAndOneWhoIsAwayCanBeRenamed) {
  choose("hawks");
  const Viewer host(server.url(), "ada", small);
  {
    Guest leaver(loop, invite(), "Maximiliane Oberhuber");
    ASSERT_TRUE(leaver.comes_in());
    leaver.client.set_plays(true);
    ASSERT_TRUE(run_until(loop, [&] { return host.has(any("player", "Maximiliane Oberhuber")); }));
    ASSERT_EQ(guest.ask("start_round {}"), "");
  }
  host.click("Players");
  host.click(Wanted("Rename").beside("Maximiliane*(away)"));
  host.point_at(any("box").in("players"));
  host.screen.type("Maxi\n");
  EXPECT_TRUE(host.comes_to_have("Maxi (away)"));
}

TEST_F(Games, TheHostRunsARoundRenamesAndRemovesAPlayerAndSavesTheResults) {
  choose("hawks", {"--set", "game.reach=3000"});
  const Viewer host(server.url(), "ada", small);
  const Control code = host.find(any("join code"));
  Guest bob(loop, server.url() + code.names[0], "bob");
  ASSERT_TRUE(bob.comes_in());
  EXPECT_EQ(bob.client.replica().you.role(), v1::ROLE_PLAY);
  bob.client.set_plays(true);
  ASSERT_TRUE(run_until(loop, [&] { return host.has(any("player", "bob")); }));
  host.click("Start");
  EXPECT_TRUE(host.comes_to_have(any("countdown")));
  host.click("Players");
  host.click(Wanted("Rename").beside("bob"));
  host.point_at(any("box").in("players"));
  host.screen.type("<b>%s ##x\n");
  ASSERT_TRUE(host.comes_to_have(any("contender", "<b>%s*")));
  host.click("Close");
  ASSERT_TRUE(host.comes_to_have(any("own score", "[1-9]*")));
  host.click("Stop");
  ASSERT_TRUE(comes_to(v1::Game::PHASE_RESULTS));
  const v1::Results results = replica().game.results();
  EXPECT_EQ(host.find(any("headline")).names[0], results.headline());
  EXPECT_EQ(host.find(any("score")).names[0], std::to_string(results.players(0).score()));
  EXPECT_TRUE(host.has(any("trend")));

  const Sandbox files;
  server.json({"record", files.path("podium.boids"), "--seconds", "0.2"});
  EXPECT_EQ(Viewer(Words{files.path("podium.boids")} + small).find(any("headline")).names[0],
            results.headline());
  host.click("Save results");
  host.choose_file(files.path("round.csv"));
  ASSERT_TRUE(host.comes_to_have("Saved *"));
  EXPECT_THAT(content_of(files.path("round.csv")), testing::HasSubstr("<b>%s ##x"));
  host.click("Players");
  host.click(Wanted("Remove").beside("<b>*"));
  EXPECT_TRUE(run_until(loop, [&] { return bob.client.replica().you.role() == v1::ROLE_WATCH; }));
  host.click("Close");
  host.click("Lobby");
  host.click("Other game");
  EXPECT_TRUE(host.comes_to_have(any("text", "Games").in("gallery")));
}

TEST_F(Games, PiecesArePlacedInTheirOwnersColourAndAKioskShowsWhosePointerItIs) {
  choose("defend", {"--set", "game.wall=300"});
  const std::string link = invite();
  const Viewer kiosk(Words{link, "--kiosk", "--prefer", "cursors=true"} + small);
  EXPECT_TRUE(kiosk.comes_to_have(any("address")));
  const Viewer ada(link, "ada", small);
  ASSERT_EQ(guest.ask("start_round {}"), "");
  ASSERT_TRUE(comes_to(v1::Game::PHASE_PLAYING));
  ASSERT_EQ(replica().players.size(), 1) << "a kiosk takes no part";
  ASSERT_TRUE(ada.comes_to_have("0 of 3 pieces placed"));
  const Pixel start = ada.world().at(0.3, 0.5);
  ada.screen.drag(start, ada.world().at(0.9, 0.5));
  const v1::Player& player = replica().players.begin()->second;
  ASSERT_TRUE(run_until(loop, [&] { return player.pieces_size() == 1; }));
  const v1::Thing wall = replica().things.at(player.pieces(0));
  EXPECT_NEAR(wall.to().x() - wall.at().x(), 300, 1);
  const viewer::Colour own = viewer::Colour::of(player.colour());
  EXPECT_TRUE(
      ada.comes_to_show([&](Rgb pixel) { return pixel == Rgb{own.r, own.g, own.b}; }, start));
  EXPECT_TRUE(kiosk.comes_to_have(any("text", "ada")));
  ASSERT_TRUE(guest.sees_ticks(10));
  ada.click("Predator");
  ada.screen.click(start);
  EXPECT_TRUE(run_until(loop, [&] { return guest.snapshot.predators_size() == 1; }));
  EXPECT_TRUE(ada.comes_to_have("2 of 3 pieces placed"));
  ASSERT_EQ(guest.ask("stop_round {}"), "");
  ASSERT_TRUE(kiosk.comes_to_have(any("headline")));
  EXPECT_FALSE(kiosk.has(any("text", "ada"))) << "no pointer lies over the results";
}

TEST_F(Games, AnAdminGivesAZoneToATeamBehindThePanelWhichMakesWayForARound) {
  choose("sheepdogs");
  ASSERT_EQ(guest.ask("place { thing { kind: KIND_ZONE at { x: 1000 y: 600 } radius: 100 "
                      "zone { name: 'yard' does: DOES_COUNT } } }"),
            "");
  const Viewer host(server.url(), "ada");
  host.click("Panel");
  EXPECT_LT(host.find("Game seconds").area.min.y, host.find("Count").area.min.y);
  host.click(tool("Move"));
  host.screen.click(host.find(any("label", "yard*")).area.middle());
  const std::string team = replica().game.teams(1).name();
  host.choose("No team", team);
  EXPECT_TRUE(
      run_until(loop, [&] { return replica().things.rbegin()->second.zone().team() == 2; }));
  host.click("Start");
  EXPECT_TRUE(host.comes_to_lose(tool("Move")));
  EXPECT_FALSE(host.has(any("label", "yard*"))) << "it has its team's name";
}

TEST_F(Games, ThePilotToolLeavesAnothersLeaderAloneAndSaysWhoseItIs) {
  clear(server);
  server.json({"leader", "add", "--at", "300,300"});
  server.json({"lock", "edits"});
  server.json({"resume"});
  ASSERT_TRUE(run_until(loop, [&] { return guest.snapshot.leaders_size() == 1; }));
  v1::Cursor cursor;
  *cursor.mutable_at() = guest.snapshot.leaders(0).at();
  cursor.set_leader(guest.snapshot.leaders(0).id());
  guest.client.set_cursor(cursor);
  const Viewer ada(invite(), "ada");
  EXPECT_TRUE(ada.comes_to_choose(tool("Scare"))) << "a tool that the lock leaves";
  ASSERT_TRUE(run_until(loop, [&] { return ada.has(any("name", "guest")); }));
  ada.click(tool("Pilot"));
  ada.screen.click(ada.middle());
  EXPECT_TRUE(ada.comes_to_have("guest pilots that leader, and none is free"));
}

TEST(GameViews, AGameIsSeenWholeUnlessTheUserHasChosenACamera) {
  using viewer::Viewpoint;
  sdk::Replica replica;
  replica.settings["view.camera"].set_text("ground");
  viewer::Preferences preferences;
  const auto seen = [&] {
    return static_cast<Viewpoint>(with_suggestions(preferences, replica).camera);
  };
  EXPECT_EQ(seen(), Viewpoint::ground);
  replica.game.set_phase(v1::Game::PHASE_PLAYING);
  EXPECT_EQ(seen(), Viewpoint::orbit);
  ASSERT_TRUE(preferences.set("camera", "follow"));
  EXPECT_EQ(seen(), Viewpoint::follow);
}

TEST(GameViews, AnArabicNameIsJoinedAndGoesFromRightToLeft) {
  EXPECT_EQ(from_left_to_right("\u0639\u0644\u064a (2)"), "(2) \ufef2\ufee0\ufecb");
  EXPECT_EQ(from_left_to_right("Zoë (2)"), "Zoë (2)");
}

TEST(GameSounds, ARoundHasItsTunesAndScoringIsNotHeardTooOften) {
  using viewer::Tune;
  viewer::GameCues cues;
  sdk::Replica replica;
  replica.game.set_seconds(7);
  sdk::Moment moment;
  std::vector<Tune> heard;
  int scores = 0;
  for (const auto& [phase, end] : {std::pair{v1::Game::PHASE_COUNTDOWN, 180U},
                                   {v1::Game::PHASE_PLAYING, 600U},
                                   {v1::Game::PHASE_RESULTS, 700U}}) {
    replica.game.set_phase(phase);
    replica.game.set_ends_at(end);
    for (; moment.tick < end; ++moment.tick) {
      replica.players[1].set_score(static_cast<std::uint32_t>(moment.tick));
      const auto tune =
          cues.next(replica, moment, Time(from_seconds(moment.shown_tick() / ticks_per_second)));
      if (tune == Tune::score) ++scores;
      if (tune && tune != Tune::score) heard.push_back(*tune);
    }
  }
  using enum Tune;
  EXPECT_EQ(heard,
            (std::vector{count, count, count, start, hurry, hurry, hurry, hurry, hurry, fanfare}));
  EXPECT_NEAR(scores, 4 * 7, 2);

  viewer::Synth synth;
  synth.set({.volume = 1});
  synth.play(fanfare);
  std::vector<std::int16_t> second(viewer::Synth::sample_rate);
  for (const auto& [least, most] : {std::pair{8000, 32766}, {1000, 32766}, {0, 0}}) {
    synth.render(second);
    EXPECT_GE(std::ranges::max(second), least);
    EXPECT_LE(std::ranges::max(second), most);
  }
}

}  // namespace
}  // namespace boids::test
