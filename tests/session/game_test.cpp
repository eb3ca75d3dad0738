// Games in a session: what members are told, what they may do, and crashes.
#include "server/session/protocol/games.hpp"
#include "server/sim/measures/measures.hpp"
#include "tests/support/session_rig.hpp"
#include "tests/support/sim/games.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;
using namespace session;
using testing::HasSubstr;

std::shared_ptr<Recipient> join_as_player(SessionRig& rig, const std::string& name) {
  const auto member = rig.join(name);
  member->role = v1::ROLE_PLAY;
  return member;
}

std::string last_error(const Recipient& member) { return member.replies.back().error().message(); }

std::string game_known_to(const Recipient& member) {
  std::string all = member.replica.game.SerializeAsString();
  for (const auto& [id, player] : member.replica.players) all += player.SerializeAsString();
  return all;
}

TEST(LiveGame, EveryMemberKnowsWhatANewcomerIsToldInEachPhase) {
  for (const char* game : {"hawks", "sheepdogs", "pipers", "defend"}) {
    SessionRig rig(
        builtin_world(game, "game.seconds=8 game.repeat=true game.interval=2 game.bots=3")
            .scenario);
    const auto ada = rig.join("ada");
    for (int look = 0; look < 12; ++look) {
      rig.run_for(1700ms);
      const auto visitor = rig.join("visitor " + std::to_string(look));
      rig.run_for(200ms);
      if (look % 2 == 0) rig.room->leave(visitor);
      rig.ask(ada, Pause{});
      rig.run_for(600ms);
      v1::Update truth;
      describe_game(rig.world(), truth);
      Recipient told_all;
      told_all.replica.apply(truth);
      ASSERT_EQ(game_known_to(*ada), game_known_to(told_all)) << game << look;
      ASSERT_EQ(ada->replica.things.size() + rig.world().predators.size(),
                rig.world().scenario.things.size());
      rig.ask(ada, Resume{});
    }
    EXPECT_EQ(ada->replica.game.round(), 2);
  }
}

TEST(LiveGame, ARoundThatIsStoppedAndLoadedEndsAsOneThatRanThrough) {
  for (const char* game : {"hawks", "sheepdogs", "pipers", "defend"}) {
    sim::World offline = builtin_world(game, "game.seconds=6");
    SessionRig rig(offline.scenario);
    rig.run_for(1s);
    const auto host = std::make_shared<Recipient>();
    host->role = v1::ROLE_ADMIN;
    rig.ask(host, Edit(StartRound{}));
    for (int stop = 0; stop < 4; ++stop) {
      rig.run_for(2500ms);
      rig.crash();
    }
    rig.run_for(9s);
    rig.crash();
    offline = started(offline);
    step(offline, static_cast<int>(rig.world().tick));
    ASSERT_EQ(offline.game.phase, sim::Phase::results);
    EXPECT_EQ(sim::state_hash(rig.world()), sim::state_hash(offline)) << game;
    EXPECT_EQ(report_of_game(rig.world()).DebugString(), report_of_game(offline).DebugString());
  }
}

TEST(LiveGame, APlayerCanPlacePiecesAndChangeNothingElse) {
  SessionRig rig(builtin_world("defend", "game.bots=0").scenario);
  const auto host = rig.join("host");
  const auto ada = join_as_player(rig, "ada");
  rig.ask(host, Configure{.lock = v1::Policy::LOCK_EDITS});
  rig.ask(ada, Edit(PlacePiece{{ThingKind::lightbulb, {90, 90}}}));
  EXPECT_EQ(last_error(*ada), "");
  EXPECT_EQ(ada->replica.own_player()->pieces_size(), 1);
  rig.ask(host, Configure{.lock = v1::Policy::LOCK_UNSPECIFIED});
  for (const Command& command :
       {Command(Edit(Spawn{9})), Command(Edit(Erase{{9, 9}, 900})), Command(Edit(Clear{})),
        Command(Undo{}), Command(Edit(Set{assignments("max_speed=0")})),
        Command(Edit(Place{{ThingKind::circle, {9, 9}}}))}) {
    rig.ask(ada, command);
    EXPECT_THAT(last_error(*ada), HasSubstr("in a game, only an admin"));
  }
  rig.crash();
  EXPECT_EQ(rig.world().game.pieces.size(), 1) << "an answered piece is stored";
}

TEST(LiveGame, RightsFollowTheGameAndOnlyAnAdminCanMakeOne) {
  SessionRig rig(builtin_world("classic").scenario);
  const auto host = rig.join("host");
  const auto ada = join_as_player(rig, "ada");
  const auto why_not = [&] {
    return std::ranges::find(ada->replica.rights_by_role, v1::ROLE_PLAY, &v1::Rights::role)
        ->why_not_edit();
  };
  rig.ask(ada, Edit(Set{assignments("game.seconds=60")}));
  EXPECT_EQ(last_error(*ada), "only an admin can set up a game");
  rig.ask(host, Edit(Set{assignments("game.seconds=60 game.creature=dog")}));
  EXPECT_THAT(why_not(), HasSubstr("In a game"));
  EXPECT_EQ(ada->replica.players.size(), 2);
  rig.ask(host, Undo{});
  EXPECT_EQ(why_not(), "");
  EXPECT_TRUE(!ada->replica.has_game() && ada->replica.players.empty());
}

TEST(LiveGame, InAGameACursorSteersAndNeitherScaresNorLures) {
  SessionRig rig(builtin_world("hawks", "game.bots=0").scenario);
  const auto ada = rig.join("ada");
  ada->input = {.at = {-3e38F, 3e38F}, .mode = sim::CursorMode::lure};
  rig.run_for(8s);
  EXPECT_THAT(rig.world().game.players.at(0).at, is_near({0, rig.world().settings().height}, 1));
  EXPECT_TRUE(rig.snapshots.back().cursors.empty());
}

TEST(LiveGame, RenamingAndRemovingReachTheResultsAndOutlastACrash) {
  SessionRig rig(builtin_world("hawks", "game.bots=0 game.seconds=1").scenario);
  const auto host = rig.join("host");
  const auto rude = join_as_player(rig, "rude");
  const auto worse = join_as_player(rig, "worse");
  rig.ask(host, Edit(StartRound{}));
  rig.run_for(5s);
  rude->has_personal_token = true;
  rude->device_key = 77;
  rig.ask(host, Rename{rude->member_id, "=Kim"});
  rig.ask(host, Edit(RemovePlayer{worse->replica.own_player()->id()}));
  EXPECT_TRUE(worse->replica.you.demoted());
  rig.ask(host, Edit(RemovePlayer{host->replica.own_player()->id()}));
  EXPECT_THAT(last_error(*host), HasSubstr("yourself"));
  rig.crash();
  EXPECT_EQ(rig.join("rude")->name(), "=Kim");
  EXPECT_EQ(rig.join("worse")->replica.own_player(), nullptr);
  const auto new_window = std::make_shared<Recipient>();
  new_window->set_name("rude");
  new_window->role = v1::ROLE_PLAY;
  new_window->has_personal_token = true;
  new_window->device_key = 77;
  rig.room->join(new_window);
  EXPECT_EQ(new_window->name(), "=Kim (2)");
  const std::string csv = report_of_game(rig.world()).csv();
  EXPECT_THAT(csv, HasSubstr(",'=Kim,"));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 3) << csv;
}

TEST(LiveGame, APlayerWhoIsAwayCanBeRenamedOrRemovedAndComesBackSo) {
  SessionRig rig(builtin_world("hawks", "game.bots=0").scenario);
  const auto host = rig.join("host");
  const auto visit = [&](std::uint64_t device) {
    auto phone = std::make_shared<Recipient>();
    phone->set_name("rude");
    phone->role = v1::ROLE_PLAY;
    phone->has_personal_token = true;
    phone->device_key = device;
    phone->client_key = rig.published.members->size() + host->events.size() + 1000;
    rig.room->join(phone);
    rig.run_for(600ms);
    return phone;
  };
  const auto renamed = visit(77);
  const auto removed = visit(88);
  const std::uint32_t renamed_id = renamed->replica.own_player()->id();
  const std::uint32_t removed_id = removed->replica.own_player()->id();
  rig.room->leave(renamed);
  rig.room->leave(removed);
  rig.ask(host, Rename{renamed->member_id, "Kim"});
  rig.ask(host, Edit(RemovePlayer{removed_id}));
  rig.run_for(600ms);
  EXPECT_EQ(host->replica.players.at(renamed_id).name(), "Kim");
  EXPECT_EQ(visit(77)->replica.own_player()->name(), "Kim");
  EXPECT_TRUE(visit(88)->replica.you.demoted());
}

TEST(LiveGame, NobodyPassesForABotOrForYouAndAnUnnamedSpeciesIsBoids) {
  SessionRig rig(builtin_world("classic", "game.seconds=9").scenario);
  EXPECT_EQ(rig.join("bot 1")->name(), "bot 1 (2)");
  const auto member = rig.join("You");
  EXPECT_EQ(member->name(), "You (2)");
  EXPECT_EQ(member->replica.game.goal(), "Catch the most boids");
}

TEST(LiveGame, ACrowdsScoresComeTwiceASecond) {
  SessionRig rig(builtin_world("pipers", "game.bots=200").scenario);
  const auto ada = rig.join("ada");
  rig.ask(ada, Edit(StartRound{}));
  rig.run_for(6s);
  ada->events.clear();
  rig.run_for(3s);
  EXPECT_THAT(ada->events.size(), testing::AllOf(testing::Ge(5), testing::Le(9)));
  EXPECT_TRUE(std::ranges::all_of(ada->events, &v1::Event::quiet));
}

}  // namespace
}  // namespace boids::test
