#include <csignal>

#include "client/viewer/live/formula_draft.hpp"
#include "tests/viewer/rig.hpp"

namespace boids::test {
namespace {

using viewer::FormulaDraft;

TEST(FormulaDraft, FollowsTheSessionUntilItIsTypedIn) {
  FormulaDraft draft;
  draft.follow("one");
  draft.follow("two");
  EXPECT_EQ(draft.text, "two");
  draft.text = "mine";
  draft.follow("three");
  EXPECT_EQ(draft.text, "mine");
  EXPECT_TRUE(draft.is_overtaken());
  draft.revert();
  EXPECT_EQ(draft.text, "three");
  EXPECT_FALSE(draft.is_edited() || draft.is_overtaken());
}

TEST(FormulaDraft, AnEchoChangesNothingThatWasTypedSince) {
  for (const std::string since : {"sent\n", "sent and more", "old"}) {
    FormulaDraft draft;
    draft.follow("old");
    draft.text = "sent\n";
    const std::string sent = draft.send();
    draft.text = since;
    draft.follow("sent");
    draft.answered(sent, std::nullopt);
    draft.follow("sent");
    EXPECT_EQ(draft.text, since);
    EXPECT_FALSE(draft.is_overtaken());
    EXPECT_EQ(draft.is_edited(), since != "sent\n");
  }
}

constexpr Pixel formulas_button{830, 20};
constexpr Pixel editor_box{500, 570};
constexpr Pixel editor_apply{106, 670};
constexpr Pixel editor_revert{182, 670};
constexpr Pixel editor_status{110, 630};

/// The lit pixels of the text in the editor's box. They leave out the blinking caret only if the
/// box does not have the keyboard.
std::vector<Pixel> writing_in(const Viewer& viewer) {
  return viewer.screen.find({72, 446}, {676, 540}, [](Rgb pixel) { return pixel.green > 150; });
}

bool comes_to_have(const Server& server, const std::string& key, const std::string& formula) {
  return comes_to_say(server, "get", key, formula);
}

TEST(FormulaEditor, AFormulaIsTypedMendedAndSeenByAnotherViewerAndBoidsctl) {
  const Server server;
  clear(server);
  const Viewer ada(server.url(), "ada");
  const Viewer bob(server.url(), "bob");
  bob.screen.click(formulas_button);
  ada.screen.click(formulas_button);
  ada.screen.click(editor_box);
  ada.screen.type("wind = vec(0.5, 0);\n");
  ada.screen.type("2 * wnd");
  ada.screen.press("ctrl+Return");
  const auto marked = [&] {
    return ada.screen.find({72, 446}, {676, 540},
                           [](Rgb pixel) { return pixel == Rgb{255, 92, 92}; });
  };
  ASSERT_TRUE(eventually([&] { return !marked().empty(); }));
  EXPECT_NEAR(marked().front().x, 103, 3) << "under wnd, in the second line";
  EXPECT_NEAR(marked().back().x, 130, 3);
  EXPECT_NEAR(marked().front().y, 479, 2);
  EXPECT_TRUE(ada.shows(is_warning_text, editor_status));
  EXPECT_EQ(server.json({"get"})["formula.push"], "");

  // The caret is at the mistake.
  ada.screen.xdotool({"key", "--delay", "0", "Right", "i", "ctrl+Return"});
  EXPECT_TRUE(comes_to_have(server, "formula.push", "wind = vec(0.5, 0);\n2 * wind"));
  ada.screen.press("Escape");
  bob.screen.press("Escape");
  EXPECT_TRUE(eventually([&] {
    return marked().empty() && writing_in(ada).size() > 200 && writing_in(bob) == writing_in(ada);
  }));
}

TEST(FormulaEditor, TypingOutlastsSomeoneElsesEditEscapeAndClosing) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  viewer.screen.press("x");
  viewer.screen.click(editor_box);
  server.json({"set", "formula.push=heading"});
  ASSERT_TRUE(eventually([&] { return writing_in(viewer).size() > 60; }));
  viewer.screen.type(" * 2");
  ASSERT_TRUE(viewer.comes_to_show(is_warning_text, {146, 429}, 4))
      << "the dot for unapplied typing";
  server.json({"set", "formula.push=velocity"});
  ASSERT_TRUE(viewer.comes_to_show(is_warning_text, editor_status));
  viewer.screen.type("5");
  viewer.screen.press("Escape");
  viewer.screen.click(formulas_button);
  viewer.screen.click(formulas_button);
  viewer.screen.click(editor_apply);
  EXPECT_TRUE(comes_to_have(server, "formula.push", "heading * 25"));

  viewer.screen.click(editor_box);
  viewer.screen.type("nonsense");
  viewer.screen.click(editor_revert);
  viewer.screen.click(editor_box);
  viewer.screen.type("0");
  viewer.screen.click(editor_apply);
  EXPECT_TRUE(comes_to_have(server, "formula.push", "heading * 250"));
}

TEST(FormulaEditor, ASlowFrameLosesNothingThatWasTyped) {
  const Server server;
  clear(server);
  Viewer viewer(server.url(), "ada");
  std::string expected = "heading * 0.0";
  server.json({"set", "formula.push=" + expected});
  viewer.screen.press("x");
  ASSERT_TRUE(eventually([&] { return writing_in(viewer).size() > 60; }));
  for (const auto& [keys, added] :
       std::vector<std::pair<Words, std::string>>{{{"1", "Escape"}, "1"},
                                                  {{"2", "3", "BackSpace", "4"}, "24"},
                                                  {{"5", "Left", "6", "End"}, "65"},
                                                  {{"7", "ctrl+Return"}, "7"}}) {
    // All of these events are waiting when it goes on.
    viewer.process.signal(SIGSTOP);
    viewer.screen.click(editor_box);
    viewer.screen.xdotool(Words{"key"} + keys);
    viewer.screen.click(editor_apply);
    viewer.process.signal(SIGCONT);
    expected += added;
    ASSERT_TRUE(comes_to_have(server, "formula.push", expected))
        << server.json({"get"})["formula.push"];
  }
}

TEST(FormulaEditor, ExamplesNamesAndKnobsAreAtHand) {
  const Server server;
  clear(server);
  const Viewer viewer(server.url(), "ada");
  viewer.screen.click(formulas_button);
  viewer.screen.drag({780, 513}, {900, 513});
  EXPECT_TRUE(comes_to_say(server, "get", "knob.a", 5));
  viewer.screen.click({520, 670});
  viewer.screen.click({520, 583});
  viewer.screen.click(editor_box);
  viewer.screen.type(" * ");
  viewer.screen.click({280, 670});
  viewer.screen.click({280, 386});
  viewer.screen.click(editor_apply);
  EXPECT_TRUE(comes_to_have(server, "formula.speed", "max_speed * (0.8 + 0.4 * trait) * trait"));

  // The name, and then a space, are undone, and the space is redone. A function's v is typed over.
  viewer.screen.click(editor_box);
  viewer.screen.xdotool({"key", "ctrl+z", "ctrl+z", "ctrl+y"});
  viewer.screen.click({400, 670});
  viewer.screen.click({400, 346});
  viewer.screen.type("size");
  viewer.screen.press("ctrl+Return");
  EXPECT_TRUE(
      comes_to_have(server, "formula.speed", "max_speed * (0.8 + 0.4 * trait) * length(size)"));
}

TEST(FormulaEditor, ItOpensAtTheSpeciesThatHasAFormula) {
  const Server server({"--scenario", "two-species", "--set", "species.orange.formula.speed=1"});
  const Viewer viewer(server.url(), "ada");
  viewer.screen.click(formulas_button);
  viewer.screen.click(editor_box);
  viewer.screen.type(".5");
  viewer.screen.click(editor_apply);
  EXPECT_TRUE(comes_to_have(server, "species.orange.formula.speed", "1.5"));
  EXPECT_EQ(server.json({"get"})["species.blue.formula.speed"], "");
}

}  // namespace
}  // namespace boids::test
