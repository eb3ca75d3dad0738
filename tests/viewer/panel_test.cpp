#include <algorithm>
#include <csignal>

#include "tests/support/clients.hpp"
#include "tests/support/network/path_proxy.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

/// Of the slider for separation.weight.
int handle_of(const Viewer& viewer) {
  const auto found = viewer.screen.find({950, 290}, {1175, 291},
                                        [](Rgb pixel) { return pixel == Rgb{130, 190, 255}; });
  return found.empty() ? 0 : found.front().x;
}

bool is_predator_like(Rgb pixel) { return pixel.red > 150 && pixel.green < 80; }

TEST(Panel, AValueIsDraggedTypedAndResetAndShowsInAnotherViewer) {
  const Server server;
  clear(server);
  const Viewer ada(server.url(), "ada");
  const Viewer bob(server.url(), "bob");
  ada.screen.drag(panel_row(7, 1000), panel_row(7, 1200));
  EXPECT_TRUE(comes_to_say(server, "get", "separation.weight", 5));
  EXPECT_TRUE(eventually([&] { return handle_of(bob) > 1160; }));

  for (const std::string typed : {"42.5", "wall"}) {
    ada.screen.click(panel_row(7, 1225));
    ada.screen.type(typed + "\n");
    EXPECT_TRUE(comes_to_say(server, "get", "separation.weight", 42.5));
  }
  EXPECT_TRUE(ada.comes_to_complain());
  EXPECT_TRUE(ada.shows(is_chosen, {10, 80}, 4)) << "typing chooses no tool";
  ada.screen.click(panel_row(7, 1252));
  EXPECT_TRUE(comes_to_say(server, "get", "separation.weight", 1.5));
  ada.choose(panel_row(3, 1160), 2);
  EXPECT_TRUE(comes_to_say(server, "get", "model", "zonal"));
}

TEST(Panel, ASliderUnderTheHandStaysPutWhateverArrives) {
  const Server server;
  clear(server);
  Link link(server.port());
  const Viewer viewer(link.url(), "ada");
  link.delay = std::chrono::milliseconds(150);
  viewer.screen.xdotool(
      {"mousemove", "1140", "281", "mousedown", "1", "sleep", "0.1", "mousemove", "1020", "281"});
  ASSERT_TRUE(eventually([&] { return std::abs(handle_of(viewer) - 1020) < 4; }));
  const int held = handle_of(viewer);
  const auto stays_until = [&](const std::function<bool()>& condition) {
    return eventually([&] {
      EXPECT_EQ(handle_of(viewer), held);
      return condition();
    });
  };
  ASSERT_TRUE(stays_until([&] { return server.json({"get"})["separation.weight"] < 0.1; }));
  server.json({"set", "separation.weight=5"});
  server.json({"circle", "add", "--at", "300,300"});
  EXPECT_TRUE(stays_until([&] { return viewer.shows(is_obstacle, world_middle); }));
  viewer.screen.xdotool({"mouseup", "1"});
  EXPECT_TRUE(eventually([&] { return handle_of(viewer) > 1160; }));
}

TEST(Panel, TheClockAndTheScenarioAreSteeredByButtonAndKey) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  viewer.screen.click({1012, 20});
  viewer.screen.press("period");
  EXPECT_TRUE(comes_to_say(server, "status", "tick", 2));
  viewer.choose({1065, 20}, 1);
  EXPECT_TRUE(comes_to_say(server, "status", "speed", 0.25));
  viewer.screen.click({948, 20});
  EXPECT_TRUE(comes_to_say(server, "status", "paused", false));
  viewer.screen.xdotool({"mousemove", "1000", "85", "click", "--repeat", "2", "--delay", "1", "1"});
  constexpr Pixel picture_of_hunt{390, 560};
  ASSERT_TRUE(viewer.comes_to_show(is_predator_like, picture_of_hunt, 70))
      << "the gallery has pictures";
  viewer.screen.click(picture_of_hunt);
  ASSERT_TRUE(comes_to_say(server, "status", "scenario", "hunt")) << server.json({"status"});
  ASSERT_TRUE(viewer.comes_to_show(is_predator, world_middle, 320));
  viewer.screen.press("bracketright");
  EXPECT_TRUE(comes_to_say(server, "status", "speed", 0.5));
  viewer.screen.press("space");
  EXPECT_TRUE(comes_to_say(server, "status", "paused", true));
  viewer.screen.click(panel_row(0, 1235));
  EXPECT_TRUE(comes_to_say(server, "status", "scenario", "classic"));
}

TEST(Panel, AnAdminInvitesLocksAndKicks) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  net::Loop loop;
  Guest guest(loop, server.url(), "Zoë %s ##");
  viewer.screen.click(people_tab);
  viewer.choose(panel_row(1, 1020), 1);
  EXPECT_TRUE(comes_to_say(server, "status", "lock", "rules"));
  viewer.screen.click({1248, 253});
  EXPECT_TRUE(guest.is_sent_away());

  viewer.screen.click(panel_row(3, 990));
  std::string link;
  ASSERT_TRUE(eventually([&] {
    link = run({"xclip", "-out", "-selection", "clipboard"}, viewer.screen.environment()).out;
    return !link.empty();
  }));
  EXPECT_EQ(Guest(loop, link).client.replica().you.role(), v1::ROLE_PLAY);
  viewer.screen.click({1130, 237});
  EXPECT_TRUE(eventually([&] { return server.ctl({"--url", link, "status"}).code == 1; }))
      << "the invite is closed";
}

TEST(Panel, AKickedViewerNoLongerSaysWhoIsThere) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  const auto is_text = [](Rgb pixel) { return pixel.green > 120; };
  const auto end_of_counts = [&] {
    int end = 0;
    for (const Pixel pixel : viewer.screen.find({46, 12}, {640, 28}, is_text))
      end = std::max(end, pixel.x);
    return end;
  };
  viewer.screen.click(people_tab);
  ASSERT_TRUE(viewer.comes_to_lack(is_chosen, rules_tab, 10));
  constexpr Pixel role_of_ada{1120, 226};
  ASSERT_TRUE(viewer.comes_to_show(is_text, role_of_ada, 6));
  const int with_members = end_of_counts();
  server.json({"kick", "ada"});
  EXPECT_TRUE(viewer.comes_to_lack(is_text, role_of_ada, 6));
  EXPECT_TRUE(eventually([&] { return end_of_counts() < with_members - 50; }));
}

TEST(Panel, AnInviteThatWasMadeElsewhereIsListedAndClosed) {
  const Server server;
  clear(server);
  server.json({"invite"});
  const Viewer viewer(server.url(), "ada");
  viewer.screen.click(people_tab);
  EXPECT_TRUE(eventually([&] {
    viewer.screen.click({975, 225});
    return server.json({"token", "list"}).empty();
  }));
}

TEST(Panel, TabMovesToTheNextBoxAndAClickOnTheSkyOnlyEndsTheTyping) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  viewer.screen.click(panel_row(7, 1200));
  viewer.screen.type("3");
  viewer.screen.press("Tab");
  ASSERT_TRUE(comes_to_say(server, "get", "separation.weight", 3));
  viewer.screen.type("27");
  viewer.screen.click(world_middle);
  EXPECT_TRUE(comes_to_say(server, "get", "separation.radius", 27));
  EXPECT_EQ(server.json({"status"})["boids"], 0);
}

TEST(Joining, LeadsFromALinkToASessionAndRemembersTheServer) {
  const Server server;
  const Sandbox home;
  const Environment own{{"XDG_STATE_HOME", home.path("")}};
  const auto members_of = [&](const std::string& session) {
    return nlohmann::json::parse(server.ctl({"--session", session, "--json", "status"}).out,
                                 nullptr, false);
  };
  const Pixel first_session{500, 170};
  {
    const Viewer viewer({}, own);
    ASSERT_TRUE(viewer.comes_to_show(is_chosen, {640, 220}));
    viewer.screen.type("nonsense:port\n");
    EXPECT_TRUE(viewer.comes_to_show(is_warning_text, {500, 305}));
    viewer.screen.click({800, 150});
    viewer.screen.type("Ada");
    viewer.screen.click({700, 276});
    viewer.screen.press("ctrl+a");
    viewer.screen.type(server.address() + "\n");
    ASSERT_TRUE(viewer.comes_to_show(is_chosen, first_session, 6));
    viewer.screen.click({500, 536});
    viewer.screen.type("Year 9\n");
    ASSERT_TRUE(viewer.comes_in());
    EXPECT_THAT(members_of("year-9")["member_names"], testing::ElementsAre("Ada"));

    viewer.screen.click({22, 20});
    EXPECT_TRUE(eventually([&] { return members_of("year-9")["members"] == 0; }));
    ASSERT_TRUE(viewer.comes_to_show(is_chosen, {500, 223}, 6));
    viewer.screen.click(first_session);
    EXPECT_TRUE(comes_to_say(server, "status", "members", 1));
    ASSERT_TRUE(viewer.comes_in());
  }
  const Viewer viewer({}, own);
  ASSERT_TRUE(viewer.comes_to_show(is_chosen, {640, 220}));
  viewer.screen.click({640, 335});
  ASSERT_TRUE(viewer.comes_to_show(is_chosen, first_session, 6));
  viewer.screen.press("Return");
  EXPECT_TRUE(comes_to_say(server, "status", "member_names", {"Ada"}));
}

TEST(Joining, APastedInviteLeadsStraightInAndAWrongOneSaysSo) {
  const Server server({"--scenario", "classic", "--require-token"});
  const Sandbox files;
  const Viewer viewer(Words{});
  ASSERT_TRUE(viewer.comes_to_show(is_chosen, {640, 220}));
  viewer.screen.type(server.address() + "#wrong\n");
  EXPECT_TRUE(viewer.comes_to_show(is_warning_text, {500, 305}));

  const std::string link = server.json({"invite"})["link"];
  const Process clipboard(
      {"xclip", "-quiet", "-selection", "clipboard", files.write("link", link + "\n")},
      viewer.screen.environment());
  ASSERT_TRUE(eventually([&] {
    return !run({"xclip", "-out", "-selection", "clipboard"}, viewer.screen.environment())
                .out.empty();
  }));
  viewer.screen.click({786, 276});
  viewer.screen.click({852, 276});
  EXPECT_TRUE(comes_to_say(server, "status", "members", 1));
}

TEST(Joining, AServerUnderAPathListsItsSessionsAndHasItsOwnKeptToken) {
  PathProxy proxy;
  const Server one({"--require-token", "--advertise", proxy.url("/one")});
  const Server two({"--require-token", "--advertise", proxy.url("/two")});
  proxy.start({{"/one", one, true}, {"/two", two, false}});
  const Sandbox home;
  const Environment own{{"XDG_STATE_HOME", home.path("")}};
  for (const Server* server : {&one, &two}) {
    const Viewer invited(Words{server->json({"invite"})["link"]}, own);
    ASSERT_TRUE(invited.comes_in()) << invited.process.err();
  }
  ASSERT_TRUE(comes_to_say(one, "status", "members", 0));

  const Viewer viewer({}, own);
  ASSERT_TRUE(viewer.comes_to_show(is_chosen, {640, 220}));
  viewer.screen.type(proxy.url("/one/\n"));
  ASSERT_TRUE(viewer.comes_to_show(is_chosen, {500, 170}, 6));
  viewer.screen.click({500, 170});
  EXPECT_TRUE(comes_to_say(one, "status", "members", 1));
}

TEST(Joining, ASilentServerGetsABanner) {
  const Server server;
  const Viewer viewer(server.url(), "ada");
  server.process().signal(SIGSTOP);
  EXPECT_TRUE(eventually([&] { return viewer.warns(); }));
  server.process().signal(SIGCONT);
  EXPECT_TRUE(eventually([&] { return !viewer.warns(); }));
}

TEST(Joining, AViewerOutlastsAServerThatIsLateKilledAndRestarted) {
  const Sandbox data;
  const Words stored{"--scenario", "classic", "--data-dir", data.path("")};
  Server server(stored);
  clear(server);
  server.stop(SIGTERM);
  const Viewer viewer({server.url()});
  ASSERT_TRUE(eventually([&] { return viewer.warns(); }));
  viewer.screen.press("p");
  for (int round = 1; round <= 2; ++round) {
    server.start_again(stored);
    ASSERT_TRUE(eventually([&] { return !viewer.warns(); }));
    const Pixel lair = pixel_of({200.0F * static_cast<float>(round), 300});
    viewer.screen.click(lair);
    EXPECT_TRUE(comes_to_say(server, "status", "predators", round));
    EXPECT_TRUE(viewer.comes_to_show(is_predator, lair));
    EXPECT_TRUE(viewer.shows(is_predator, pixel_of({200, 300})));
    server.stop(round == 1 ? SIGKILL : SIGTERM);
    EXPECT_TRUE(eventually([&] { return viewer.warns(); }));
  }
  EXPECT_THAT(viewer.process.err(), testing::HasSubstr("the server is shutting down"));
}

}  // namespace
}  // namespace boids::test
