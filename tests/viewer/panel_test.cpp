#include <algorithm>
#include <csignal>

#include "tests/support/clients.hpp"
#include "tests/support/network/path_proxy.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

constexpr const char* weight = "Separation weight";

/// Where that slider's handle is drawn, from 0 to 1.
double handle_of(const Viewer& viewer) {
  const Area slider = viewer.find(weight).area;
  const auto found = viewer.screen.find(slider.row(slider.max.y - 2),
                                        [](Rgb pixel) { return pixel == Rgb{130, 190, 255}; });
  return found.empty() ? -1 : static_cast<double>(found.front().x - slider.min.x) / slider.size().x;
}

bool is_predator_like(Rgb pixel) { return pixel.red > 150 && pixel.green < 80; }

TEST(Panel, AValueIsDraggedTypedAndResetAndShowsInAnotherViewer) {
  const Server server;
  clear(server);
  const Viewer ada(server.url(), "ada");
  const Viewer bob(server.url(), "bob");
  const double top = ada.drag_to_top(weight);
  EXPECT_GT(top, 1.5);
  EXPECT_TRUE(comes_to_say(server, "get", "separation.weight", top));
  EXPECT_TRUE(eventually([&] { return handle_of(bob) > 0.95; }));

  for (const std::string typed : {"42.5", "wall"}) {
    ada.type(any("box").beside(weight), typed + "\n");
    EXPECT_TRUE(comes_to_say(server, "get", "separation.weight", 42.5));
  }
  EXPECT_TRUE(ada.comes_to_complain());
  EXPECT_TRUE(ada.find(tool("Spawn")).is_chosen) << "typing chooses no tool";
  ada.click(Wanted("Back to the scenario*").beside(weight));
  EXPECT_TRUE(comes_to_say(server, "get", "separation.weight", 1.5));
  ada.choose(any("list").beside("Model"), "zonal");
  EXPECT_TRUE(comes_to_say(server, "get", "model", "zonal"));
}

TEST(Panel, ASliderUnderTheHandStaysPutWhateverArrives) {
  const Server server;
  clear(server);
  Link link(server.port());
  const Viewer viewer(link.url(), "ada");
  link.delay = std::chrono::milliseconds(150);
  const Area slider = viewer.point_at(weight).area;
  viewer.screen.hold(slider.at(0.9, 0.5));
  ASSERT_TRUE(eventually([&] { return std::abs(handle_of(viewer) - 0.9) < 0.03; }));
  viewer.screen.point(slider.at(0.2, 0.5));
  ASSERT_TRUE(eventually([&] { return std::abs(handle_of(viewer) - 0.2) < 0.03; }));
  const double held = handle_of(viewer);
  const auto stays_until = [&](const std::function<bool()>& condition) {
    return eventually([&] {
      EXPECT_EQ(handle_of(viewer), held);
      return condition();
    });
  };
  // The list of controls can be a frame behind the pixels, and so still have the high number.
  ASSERT_TRUE(stays_until([&] {
    const double shown = viewer.number_of(weight);
    return shown < 1.5 && server.json({"get"})["separation.weight"] == shown;
  }));
  server.json({"set", "separation.weight=5"});
  server.json({"circle", "add", "--at", "300,300"});
  EXPECT_TRUE(stays_until([&] { return viewer.shows(is_obstacle, viewer.middle()); }));
  viewer.screen.release();
  EXPECT_TRUE(eventually([&] { return handle_of(viewer) > held + 0.1; }));
  EXPECT_TRUE(viewer.comes_to_have(any("box", "5").beside(weight)));
}

TEST(Panel, TheClockAndTheScenarioAreSteeredByButtonAndKey) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  viewer.click("Step");
  viewer.screen.press("period");
  EXPECT_TRUE(comes_to_say(server, "status", "tick", 2));
  viewer.choose("1×", "0.25×");
  EXPECT_TRUE(comes_to_say(server, "status", "speed", 0.25));
  viewer.click("Resume");
  EXPECT_TRUE(comes_to_say(server, "status", "paused", false));
  viewer.point_at("Choose another scenario*");
  viewer.screen.xdotool({"click", "--repeat", "2", "--delay", "1", "1"});
  const Wanted hunt = Wanted("The hunt").in("gallery");
  viewer.point_at(hunt);
  ASSERT_TRUE(viewer.comes_to_show(is_predator_like, hunt)) << "the gallery has pictures";
  viewer.click(hunt);
  ASSERT_TRUE(comes_to_say(server, "status", "scenario", "hunt")) << server.json({"status"});
  ASSERT_TRUE(viewer.comes_to_lose(hunt));
  ASSERT_TRUE(viewer.comes_to_show(is_predator, any("world")));
  viewer.screen.press("bracketright");
  EXPECT_TRUE(comes_to_say(server, "status", "speed", 0.5));
  viewer.screen.press("space");
  EXPECT_TRUE(comes_to_say(server, "status", "paused", true));
  viewer.click("Restore");
  EXPECT_TRUE(comes_to_say(server, "status", "scenario", "classic"));
}

TEST(Panel, AnAdminInvitesLocksAndKicks) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  net::Loop loop;
  Guest guest(loop, server.url(), "Zoë %s ##");
  viewer.click(tab("People"));
  viewer.choose("Players can change anything", "Players can spawn*");
  EXPECT_TRUE(comes_to_say(server, "status", "lock", "rules"));
  viewer.click(Wanted("Kick").beside("Zoë %s ##"));
  EXPECT_TRUE(guest.is_sent_away());

  viewer.click("Invite");
  std::string link;
  ASSERT_TRUE(eventually([&] {
    link = run({"xclip", "-out", "-selection", "clipboard"}, viewer.screen.environment()).out;
    return !link.empty();
  }));
  EXPECT_EQ(Guest(loop, link).client.replica().you.role(), v1::ROLE_PLAY);
  viewer.click("Close the invite");
  EXPECT_TRUE(eventually([&] { return server.ctl({"--url", link, "status"}).code == 1; }))
      << "the invite is closed";
}

TEST(Panel, AKickedViewerNoLongerSaysWhoIsThere) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  viewer.click(tab("People"));
  const Wanted role = Wanted("admin").beside("ada");
  const Wanted members = Wanted("1 member").in("top");
  ASSERT_TRUE(viewer.comes_to_have(role));
  ASSERT_TRUE(viewer.has(members));
  server.json({"kick", "ada"});
  EXPECT_TRUE(viewer.comes_to_lose(role));
  EXPECT_TRUE(viewer.comes_to_lose(members));
}

TEST(Panel, AnInviteThatWasMadeElsewhereIsListedAndClosed) {
  const Server server;
  clear(server);
  server.json({"invite"});
  const Viewer viewer(server.url(), "ada");
  viewer.click(tab("People"));
  viewer.click("Close");
  EXPECT_TRUE(eventually([&] { return server.json({"token", "list"}).empty(); }));
}

TEST(Panel, TabMovesToTheNextBoxAndAClickOnTheSkyOnlyEndsTheTyping) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  viewer.type(any("box").beside(weight), "3");
  viewer.screen.press("Tab");
  ASSERT_TRUE(comes_to_say(server, "get", "separation.weight", 3));
  viewer.screen.type("27");
  viewer.screen.click(viewer.middle());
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
  {
    const Viewer viewer({}, own);
    ASSERT_TRUE(viewer.comes_to_have("This computer"));
    viewer.screen.type("nonsense:port\n");
    EXPECT_TRUE(viewer.comes_to_complain("join"));
    viewer.type(any("box").beside("Your name"), "Ada");
    viewer.click("nonsense:port");
    viewer.screen.press("ctrl+a");
    viewer.screen.type(server.address() + "\n");
    ASSERT_TRUE(viewer.comes_to_choose("main"));
    viewer.type("its name", "Year 9\n");
    ASSERT_TRUE(viewer.comes_in());
    EXPECT_THAT(members_of("year-9")["member_names"], testing::ElementsAre("Ada"));

    viewer.click("Leave, *");
    EXPECT_TRUE(eventually([&] { return members_of("year-9")["members"] == 0; }));
    ASSERT_TRUE(viewer.comes_to_choose("year-9"));
    viewer.click("main");
    EXPECT_TRUE(comes_to_say(server, "status", "members", 1));
    ASSERT_TRUE(viewer.comes_in());
  }
  const Viewer viewer({}, own);
  viewer.click(any("button", "*" + server.address()));
  ASSERT_TRUE(viewer.comes_to_have("Sessions on *"));
  ASSERT_TRUE(viewer.comes_to_choose("main"));
  viewer.screen.press("Return");
  EXPECT_TRUE(comes_to_say(server, "status", "member_names", {"Ada"}));
}

TEST(Joining, APastedInviteLeadsStraightInAndAWrongOneSaysSo) {
  const Server server({"--scenario", "classic", "--require-token"});
  const Sandbox files;
  const Viewer viewer(Words{});
  ASSERT_TRUE(viewer.comes_to_have("This computer"));
  viewer.screen.type(server.address() + "#wrong\n");
  EXPECT_TRUE(viewer.comes_to_complain("join"));

  const std::string link = server.json({"invite"})["link"];
  const Process clipboard(
      {"xclip", "-quiet", "-selection", "clipboard", files.write("link", link + "\n")},
      viewer.screen.environment());
  ASSERT_TRUE(eventually([&] {
    return !run({"xclip", "-out", "-selection", "clipboard"}, viewer.screen.environment())
                .out.empty();
  }));
  viewer.click("Paste");
  viewer.click("Join");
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
  ASSERT_TRUE(viewer.comes_to_have("This computer"));
  viewer.screen.type(proxy.url("/one/\n"));
  ASSERT_TRUE(viewer.comes_to_choose("main"));
  viewer.click("main");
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
    const Pixel lair = viewer.pixel_of({200.0F * static_cast<float>(round), 300});
    viewer.screen.click(lair);
    EXPECT_TRUE(comes_to_say(server, "status", "predators", round));
    EXPECT_TRUE(viewer.comes_to_show(is_predator, lair));
    EXPECT_TRUE(viewer.shows(is_predator, viewer.pixel_of({200, 300})));
    server.stop(round == 1 ? SIGKILL : SIGTERM);
    EXPECT_TRUE(eventually([&] { return viewer.warns(); }));
  }
  EXPECT_THAT(viewer.process.err(), testing::HasSubstr("the server is shutting down"));
}

}  // namespace
}  // namespace boids::test
