// Who plays, what a player can do, and who gets which creature.
#include <cmath>

#include "common/wire/messages.hpp"
#include "tests/e2e/games/arena.hpp"
#include "tests/support/network/tcp.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

/// In the guest's last snapshot.
sdk::Body creature_seen_by(const Guest& guest, std::uint32_t player) {
  sdk::Scene scene;
  EXPECT_TRUE(sdk::SceneDecoder().decode(guest.snapshot, scene));
  const sdk::Body* const creature = sdk::find_body(scene.creatures, player);
  return creature != nullptr ? *creature : sdk::Body{};
}

class Players : public Arena {
 protected:
  std::ptrdiff_t bots() const {
    return std::ranges::count_if(
        game()["scores"], [](const nlohmann::json& each) { return each["bot"].get<bool>(); });
  }
};

TEST_F(Players, ALatecomerPlaysAtOnceAndABotGivesWayButNotToAWatcher) {
  play_for(server, 10);
  server.json({"resume"});
  Guest screen(loop, server.url());
  Process watcher(server.ctl_command({"watch"}));
  ASSERT_TRUE(run_until(loop, [&] { return screen.client.replica().members.size() == 2; }));
  ASSERT_TRUE(screen.sees_ticks(3));
  EXPECT_EQ(bots(), 3);

  const auto ada = join_in("a", "ada");
  EXPECT_TRUE(run_until(loop, [&] { return player_of(*ada).score() > 0; }));
  ASSERT_TRUE(ada->sees_ticks(1));  // The score comes in an event, ahead of its tick's snapshot.
  EXPECT_NE(creature_seen_by(*ada, player_of(*ada).id()).id, 0);
  EXPECT_EQ(bots(), 2);
  EXPECT_TRUE(
      eventually([&] { return watcher.out().find("round 1, playing") != std::string::npos; }));

  const Process cursor(server.ctl_command({"--name", "bo", "cursor", "lure", "--at", "300,200"}));
  ASSERT_TRUE(run_until(loop, [&] { return !listed("bo").is_null(); }));
  server.json({"set", "game.speed=40", "game.force=10"});
  const std::uint32_t bo = listed("bo")["id"];
  EXPECT_TRUE(run_until(
      loop, [&] { return length(creature_seen_by(screen, bo).at - Vec2{300, 200}) < 30; }));
}

TEST_F(Players, OneWhoDropsOutGetsTheSamePlayerAndScoreButASecondWindowDoesNot) {
  Link link(server.port());
  const auto bo = join_in("b", "bo", link.url());
  auto ada = join_in("a", "ada");
  play_for(server, 100);
  const auto has = [](const Guest& guest, const nlohmann::json& seat) {
    return player_of(guest).id() == seat["id"] && player_of(guest).score() == seat["score"];
  };
  const nlohmann::json bos = listed("bo");
  const nlohmann::json adas = listed("ada");
  ASSERT_TRUE(bos["score"] > 0 && adas["score"] > 0);

  link.cut = true;
  EXPECT_TRUE(run_until(loop, [&] { return bo->welcomes == 2 && has(*bo, bos); }));

  const std::uint32_t member = ada->client.replica().you.id();
  ada.reset();
  ASSERT_TRUE(run_until(loop, [&] { return listed("ada")["away"] == true; }));
  const auto on_another_device = join_in("m", "ada");
  EXPECT_EQ(player_of(*on_another_device).score(), 0);
  ada = join_in("a", "ada again");
  EXPECT_NE(ada->client.replica().you.id(), member);
  EXPECT_TRUE(has(*ada, adas));

  const auto second_window = join_in("a", "ada twice");
  EXPECT_NE(player_of(*second_window).id(), adas["id"]);
  EXPECT_EQ(ada->ask("get_game {}"), "");
  EXPECT_TRUE(has(*ada, adas));
}

TEST_F(Players, WhateverOneSendsOnlyItsOwnCreatureMovesAndNoFasterThanItMay) {
  const auto ada = join_in("a", "ada");
  const auto mallory = join_in("m", "mallory");
  server.json({"set", "game.speed=4", "game.force=10", "game.reach=0"});
  play_for(server, 1);
  server.json({"resume"});
  ASSERT_TRUE(mallory->sees_ticks(3));
  const auto place_of = [&](const Guest& guest) {
    return creature_seen_by(*mallory, player_of(guest).id()).at;
  };
  const Vec3 adas_place = place_of(*ada);
  v1::Cursor as_ada;
  as_ada.set_member(ada->client.replica().you.id());
  as_ada.set_leader(player_of(*ada).id());
  *as_ada.mutable_at() = wire::to_wire(Vec2{5, 5});
  mallory->client.set_cursor(as_ada);

  float fastest = 0;
  for (const std::optional<Point>& steering :
       std::vector<std::optional<Point>>{Point{1000, 1000},
                                         Point{-3e38F, 3e38F},
                                         Point{0, -1, 1e30F},
                                         Point{INFINITY, 0},
                                         Point{NAN, 1},
                                         {}}) {
    mallory->client.set_steering(steering);
    const auto [from, began] = std::pair(place_of(*mallory), mallory->snapshot.tick());
    ASSERT_TRUE(mallory->sees_ticks(6));
    const float speed =
        length(place_of(*mallory) - from) / static_cast<float>(mallory->snapshot.tick() - began);
    EXPECT_LE(speed, 4.01F);
    fastest = std::max(fastest, speed);
  }
  EXPECT_GT(fastest, 1);
  EXPECT_LT(length(place_of(*ada) - adas_place), 1);
}

TEST_F(Players, OneCannotEditUndoOrRunAGame) {
  server.json({"reset", "classic"});
  const auto mallory = join("m", "mallory");
  ASSERT_EQ(mallory->ask("spawn { count: 1 }"), "");
  const auto is_forbidden = [&](const std::string& text) {
    return mallory->client.call(request(text)).failed_with(Error::Code::forbidden);
  };
  EXPECT_TRUE(is_forbidden("set { settings { key: 'game.seconds' value { number: 60 } } }"));

  server.json({"set", "game.seconds=60", "game.creature=hawk"});
  ASSERT_TRUE(run_until(loop, [&] { return player_of(*mallory).id() != 0; }));
  for (const char* const text :
       {"undo {}", "spawn { count: 1 }", "erase { at { x: 1 y: 1 } radius: 900 }", "clear {}",
        "place { thing { kind: KIND_PREDATOR } }",
        "set { settings { key: 'max_speed' value { number: 1 } } }",
        "set { settings { key: 'game.speed' value { number: 9 } } }", "start_round {}",
        "stop_round {}", "remove_player { player: 1 }", "rename { member: 1 name: 'x' }"})
    EXPECT_TRUE(is_forbidden(text)) << text;
  EXPECT_EQ(game()["phase"], "lobby");
}

TEST_F(Players, ANewNameAndARemovalOutlastAReconnection) {
  Link link(server.port());
  auto rude = join_in("m", "rude", link.url());
  const auto reconnects = [&] {
    link.cut = true;
    return run_until(loop, [&, before = rude->welcomes] { return rude->welcomes > before; });
  };
  play_for(server, 100);
  server.json({"rename", "rude", "Table 3"});
  ASSERT_TRUE(reconnects());
  EXPECT_EQ(rude->client.replica().you.name(), "Table 3");
  EXPECT_GT(listed("Table 3")["score"], 0);

  expect_failure(server.ctl({"game", "remove", "Table 4"}), 1, "did you mean 'Table 3'");
  server.json({"game", "remove", "Table 3"});
  ASSERT_TRUE(reconnects());
  const auto reloaded = join("m", "rude", link.url());
  EXPECT_THAT(reloaded->client.replica().you.name(), testing::StartsWith("Table 3"));
  server.json({"step", "5"});
  EXPECT_THAT(reloaded->ask("place_piece { kind: KIND_LIGHTBULB at { x: 9 y: 9 } }"),
              HasSubstr("made you a watcher"));
  EXPECT_EQ(game()["scores"].size(), bots());
}

TEST(Leaders, OneKeepsItsFirstPilotAgainstAnEarlierMembersLaterClaim) {
  const Server server({"--scenario", "follow-the-leader"});
  net::Loop loop;
  Guest earlier(loop, server.url());
  Guest later(loop, server.url());
  const auto is_pilot = [&](const Guest& guest) {
    return !earlier.snapshot.leaders().empty() &&
           earlier.snapshot.leaders(0).pilot() == guest.client.replica().you.id();
  };
  v1::Cursor claim;
  *claim.mutable_at() = wire::to_wire(Vec2{30, 40});
  claim.set_leader(1);
  later.client.set_cursor(claim);
  ASSERT_TRUE(run_until(loop, [&] { return is_pilot(later); }));
  earlier.client.set_cursor(claim);
  ASSERT_TRUE(run_until(loop, [&] { return earlier.snapshot.cursors_size() == 2; }));
  ASSERT_TRUE(earlier.sees_ticks(6));
  EXPECT_TRUE(is_pilot(later));
  later.client.set_cursor({});
  EXPECT_TRUE(run_until(loop, [&] { return is_pilot(earlier); }));
}

}  // namespace
}  // namespace boids::test
