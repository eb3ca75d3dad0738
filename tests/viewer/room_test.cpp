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
  const auto is_white = [](Rgb pixel) { return pixel == Rgb{255, 255, 255}; };
  for (int time = 0; time < 2; ++time) {
    viewer.screen.press("Escape");
    ASSERT_TRUE(viewer.comes_to_lack(is_white, {640, 216}));
    viewer.screen.press("q");
    ASSERT_TRUE(viewer.comes_to_show(is_white, {640, 216}));
  }
  EXPECT_EQ(server.json({"token", "list"}).size(), 1) << "the card keeps its code";
  std::string picture = "P5 1280 720 255\n";
  viewer.screen.find({}, {Screen::width, Screen::height}, [&](Rgb pixel) {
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

TEST(Classroom, APupilFollowsTheTeachersViewAndBoidAndCanLookAway) {
  const Server server;
  clear(server);
  put_boids(server, "500,500,1,0\n");
  server.json({"predator", "add", "--at", "300,300"});
  const Viewer teacher(server.url(), "ada");
  const Viewer pupil(server.json({"invite", "--role", "watch"})["link"], "bob");
  teacher.screen.click(people_tab);
  teacher.screen.click(panel_row(0, 1112));
  teacher.screen.drag({700, 300}, {500, 200}, 3);
  const Pixel moved{world_middle.x - 200, world_middle.y - 100};
  ASSERT_TRUE(pupil.comes_to_show(is_predator, moved, 8));

  pupil.screen.point(world_corner);
  pupil.screen.press("f");
  ASSERT_TRUE(pupil.comes_to_show(is_predator, world_middle, 8));
  teacher.screen.drag({500, 200}, {500, 400}, 3);
  server.json({"circle", "add", "--at", "100,300"});
  ASSERT_TRUE(teacher.comes_to_show(is_predator, {moved.x, moved.y + 200}, 8));
  EXPECT_TRUE(pupil.comes_to_show(is_obstacle, pixel_of({100, 300}), 4));
  teacher.screen.click(panel_row(0, 1112));
  EXPECT_TRUE(pupil.comes_to_show(is_predator, {moved.x, moved.y + 200}, 8)) << "called back";

  teacher.screen.press("n");
  EXPECT_TRUE(pupil.comes_to_show(is_chosen, inspect_tab, 8));
  EXPECT_TRUE(pupil.comes_to_show(is_boid, world_middle, 3));
  teacher.screen.press("j");
  EXPECT_TRUE(pupil.comes_to_show(is_predator, world_middle, 8)) << "its own view is back";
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
    return viewer.screen.find(world_corner, world_end, is_predator).size();
  };
  ASSERT_TRUE(eventually([&] { return predator_in(kiosk) > 0; }));
  const std::size_t from_afar = predator_in(kiosk);
  net::Loop loop;
  Guest teacher(loop, server.url(), "ada");
  ASSERT_EQ(teacher.ask("present { summons: true outlook { camera: 'ride' boid: 1 } }"), "");
  EXPECT_TRUE(eventually([&] { return predator_in(pupil) > 3 * from_afar; }));
  EXPECT_FALSE(pupil.shows(is_chosen, inspect_tab, 8));
  EXPECT_EQ(predator_in(kiosk), from_afar);
}

TEST(Classroom, TheTeacherLimitsLocksAndDemotesAndThePupilsToolsFollow) {
  const Server server;
  clear(server);
  const Viewer teacher(server.url(), "ada");
  const Viewer pupil(server.json({"token", "create"})["link"], "bob");
  const auto has_tool = [&](int index) {
    return pupil.comes_to_show(is_chosen, {10, 62 + 50 * index}, 4);
  };
  constexpr int scare = 7;
  constexpr int inspect = 10;
  teacher.screen.click(people_tab);
  teacher.screen.click(panel_row(2, 1220));
  teacher.screen.type("5\n");
  ASSERT_TRUE(comes_to_say(server, "status", "player_boids", 5));
  pupil.screen.click(world_middle);
  EXPECT_TRUE(pupil.comes_to_complain());

  teacher.choose(panel_row(1, 1020), 2);
  ASSERT_TRUE(comes_to_say(server, "status", "lock", "edits"));
  ASSERT_TRUE(has_tool(inspect));
  const int colour =
      std::stoi(server.json({"members"})[0]["colour"].get<std::string>().substr(1), nullptr, 16);
  const Rgb teachers{colour >> 16, colour >> 8 & 255, colour & 255};
  EXPECT_TRUE(pupil.comes_to_show([&](Rgb pixel) { return pixel == teachers; }, {83, 670}, 6))
      << "in the feed";
  pupil.screen.press("s");
  EXPECT_TRUE(has_tool(scare));
  for (const auto& [role, tool] : {std::pair{"watch", inspect}, {"play", scare}}) {
    teacher.screen.click({1186, 253});
    EXPECT_TRUE(has_tool(tool));
    EXPECT_EQ(server.json({"members"})[1]["role"], role);
  }
  EXPECT_EQ(server.json({"status"})["boids"], 0);
}

}  // namespace
}  // namespace boids::test
