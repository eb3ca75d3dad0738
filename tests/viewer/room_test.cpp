// A teacher's window, and a pupil's.
#include "tests/support/clients.hpp"
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

TEST(Classroom, TheCardsQrCodeLetsAPlayerIn) {
  needs("libqrencode");
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  const Sandbox files;
  for (int time = 0; time < 2; ++time) {
    viewer.screen.press("Escape");
    ASSERT_TRUE(viewer.comes_to_lose("Scan this*"));
    viewer.screen.press("q");
    ASSERT_TRUE(viewer.comes_to_have("Scan this*"));
  }
  EXPECT_EQ(server.json({"token", "list"}).size(), 1) << "the card keeps its code";
  viewer.point_at("Scan this*");
  std::string picture = "P5 1280 720 255\n";
  viewer.screen.find(Screen::whole, [&](Rgb pixel) {
    picture += static_cast<char>(pixel.green);
    return false;
  });
  const std::string link =
      run({"zbarimg", "--quiet", "--raw", "--nodbus", files.write("card.pgm", picture)}).out;
  ASSERT_THAT(link, testing::MatchesRegex("http://.*#[A-Z0-9]{4}-[A-Z0-9]{4}\n"));
  net::Loop loop;
  EXPECT_EQ(Guest(loop, link.substr(0, link.size() - 1)).client.replica().you.role(),
            v1::ROLE_PLAY);
}

TEST(Classroom, TheOwnerNeedsNoFlagAClosedCodeLeavesTheCardAndSomeoneAwayIsKicked) {
  const Server server({"--scenario", "classic", "--require-token"});
  clear(server);
  net::Loop loop;
  const std::string link = server.json({"invite"})["link"];
  ASSERT_TRUE(Guest(loop, link, "mallory", true).comes_in());
  const Viewer teacher(Words{server.url(), "--prefer", "trails=0"}, server.owner());
  teacher.click(tab("People"));
  teacher.click(Wanted("Kick").beside("mallory"));
  ASSERT_TRUE(teacher.comes_to_have("Let back"));
  EXPECT_TRUE(Guest(loop, link, "mallory", true).is_sent_away());
  teacher.click("Let back");
  ASSERT_TRUE(teacher.comes_to_lose("Let back"));
  EXPECT_TRUE(Guest(loop, link, "mallory", true).comes_in());

  teacher.click("Join card");
  ASSERT_TRUE(teacher.comes_to_have("Scan this*"));
  for (const auto& token : server.json({"token", "list"}))
    server.json({"token", "revoke", token["id"]});
  EXPECT_TRUE(teacher.comes_to_have("*for a new one."));
  EXPECT_FALSE(teacher.has("Scan this*"));
}

TEST(Classroom, APupilFollowsTheTeachersViewAndBoidAndCanLookAway) {
  const Server server;
  clear(server);
  put_boids(server, "500,500,1,0\n");
  server.json({"predator", "add", "--at", "300,300"});
  const Viewer teacher(server.url(), "ada");
  const Viewer pupil(server.json({"invite", "--role", "watch"})["link"], "bob");
  teacher.click(tab("People"));
  teacher.click("Follow me");
  const Pixel middle = teacher.middle();
  const Pixel moved = middle + Pixel{-200, -100};
  const Pixel moved_down = moved + Pixel{0, 200};
  teacher.screen.drag(middle, moved, 3);
  ASSERT_TRUE(pupil.comes_to_show(is_predator, moved, 8));

  pupil.screen.point(pupil.world().min);
  pupil.screen.press("f");
  ASSERT_TRUE(pupil.comes_to_show(is_predator, middle, 8));
  teacher.screen.drag(moved, moved_down, 3);
  server.json({"circle", "add", "--at", "100,300"});
  ASSERT_TRUE(teacher.comes_to_show(is_predator, moved_down, 8));
  EXPECT_TRUE(pupil.comes_to_show(is_obstacle, pupil.pixel_of({100, 300}), 4));
  teacher.click("Call back");
  EXPECT_TRUE(pupil.comes_to_show(is_predator, moved_down, 8)) << "called back";

  teacher.screen.press("n");
  EXPECT_TRUE(pupil.comes_to_choose(tab("Inspect")));
  EXPECT_TRUE(pupil.comes_to_show(is_boid, middle, 3));
  teacher.screen.press("j");
  EXPECT_TRUE(pupil.comes_to_show(is_predator, middle, 8)) << "its own view is back";
}

TEST(Classroom, APupilRidesWithTheSameBoidAndAKioskStaysAsItIs) {
  const Server server;
  server.json({"reset", "--paused", "--set", "world.depth=300"});
  const Sandbox files;
  server.json(
      {"import", files.write("two.csv", "x,y,z,vx,vy\n300,300,150,1,0\n100,100,150,0,1\n")});
  server.json({"predator", "add", "--at", "100,160,150"});
  const Viewer pupil(server.url(), "bob");
  const Viewer kiosk(Words{server.url(), "--kiosk"});
  const auto predator_in = [](const Viewer& viewer) {
    return viewer.screen.find(viewer.world(), is_predator).size();
  };
  ASSERT_TRUE(eventually([&] { return predator_in(kiosk) > 0; }));
  const std::size_t from_afar = predator_in(kiosk);
  net::Loop loop;
  Guest teacher(loop, server.url(), "ada");
  ASSERT_EQ(teacher.ask("present { summons: true outlook { camera: 'ride' boid: 1 } }"), "");
  EXPECT_TRUE(eventually([&] { return predator_in(pupil) > 3 * from_afar; }));
  EXPECT_FALSE(pupil.find(tab("Inspect")).is_chosen);
  EXPECT_EQ(predator_in(kiosk), from_afar);
}

TEST(Classroom, TheTeacherLimitsLocksAndDemotesAndThePupilsToolsFollow) {
  const Server server;
  clear(server);
  const Viewer teacher(server.url(), "ada");
  const Viewer pupil(server.json({"token", "create"})["link"], "bob");
  teacher.click(tab("People"));
  teacher.type("no limit", "5\n");
  ASSERT_TRUE(comes_to_say(server, "status", "player_boids", 5));
  pupil.screen.click(pupil.middle());
  EXPECT_TRUE(comes_to_say(server, "status", "boids", 5)) << "as many as fit";
  pupil.screen.click(pupil.middle());
  EXPECT_TRUE(pupil.comes_to_complain());

  teacher.choose("Players can change anything", "Players only scare*");
  ASSERT_TRUE(comes_to_say(server, "status", "lock", "edits"));
  ASSERT_TRUE(pupil.comes_to_choose(tool("Scare")));
  const int colour =
      std::stoi(server.json({"members"})[0]["colour"].get<std::string>().substr(1), nullptr, 16);
  const Rgb teachers{colour >> 16, colour >> 8 & 255, colour & 255};
  EXPECT_TRUE(eventually([&] {
    const Pixel line = pupil.find(Wanted("ada locked*").in("world")).area.at(0, 0.5);
    return pupil.shows([&](Rgb pixel) { return pixel == teachers; }, line);
  })) << "in the feed";
  pupil.screen.press("u");
  EXPECT_TRUE(pupil.comes_to_choose(tool("Lure")));
  for (const auto& [button, role, held] :
       {std::tuple{"Watcher", "watch", "Inspect"}, {"Let play", "play", "Lure"}}) {
    teacher.click(Wanted(button).beside("bob"));
    EXPECT_TRUE(pupil.comes_to_choose(tool(held)));
    EXPECT_EQ(server.json({"members"})[1]["role"], role);
  }
  EXPECT_EQ(server.json({"status"})["boids"], 5);
}

}  // namespace
}  // namespace boids::test
