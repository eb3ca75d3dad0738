// What an admin has for running a room: limits on players, watchers, and the QR code.
#include <csignal>

#include <gmock/gmock.h>

#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

class Room : public testing::Test {
 protected:
  Room() { server.json({"pause"}); }

  Sandbox data;
  Words flags{"--scenario", "classic", "--require-token", "--data-dir", data.path("")};
  Server server{flags};
  net::Loop loop;
  Guest pupil{loop, server.json({"invite"})["link"], "pupil", true};
};

TEST_F(Room, PlayersCannotPassTheirLimitInAnyWayButAnAdminCan) {
  server.json({"session", "configure", "--player-boids", "60"});
  EXPECT_EQ(pupil.ask("spawn { count: 10 }"), "");
  for (const char* more :
       {"spawn { count: 1 }", "set { settings { key: 'count' value { number: 61 } } }",
        "set { settings { key: 'count' value { number: 99 } } over_ticks: 9 }",
        "add_species { name: 'b' settings { key: 'count' value { number: 1 } } }"})
    EXPECT_THAT(pupil.ask(more), HasSubstr("60 boids")) << more;
  server.json({"spawn", "40"});
  EXPECT_EQ(pupil.ask("set { settings { key: 'noise' value { number: 1 } } }"), "");
  EXPECT_EQ(pupil.ask("erase { at { x: 0 y: 0 } radius: 9999 }"), "");
  EXPECT_THAT(pupil.ask("undo {}"), HasSubstr("60 boids"));
  EXPECT_EQ(server.json({"status"})["player_boids"], 60);
}

TEST_F(Room, WithEditsLockedACursorStillScaresButAWatchersDoesNot) {
  server.json({"lock", "edits"});
  EXPECT_THAT(pupil.ask("erase { at { x: 0 y: 0 } radius: 9999 }"), HasSubstr("locked"));
  v1::Cursor scaring;
  scaring.mutable_at()->set_x(5);
  scaring.set_mode(v1::Cursor::MODE_SCARE);
  pupil.client.set_cursor(scaring);
  const auto cursor_comes_to = [&](v1::Cursor::Mode mode) {
    return run_until(loop, [&] {
      return pupil.snapshot.cursors_size() == 1 && pupil.snapshot.cursors(0).mode() == mode;
    });
  };
  EXPECT_TRUE(cursor_comes_to(v1::Cursor::MODE_SCARE));
  server.json({"watcher", "add", "pupil"});
  EXPECT_TRUE(cursor_comes_to(v1::Cursor::MODE_OFF));
  server.json({"watcher", "remove", "pupil"});
  EXPECT_TRUE(cursor_comes_to(v1::Cursor::MODE_SCARE));
}

TEST_F(Room, AMemberIsToldItsRightsAsTheyChangeWithNoRecordOfAnyMember) {
  const auto rights_after = [&](const Words& command) {
    server.json(command);
    EXPECT_EQ(pupil.ask("get_status {}"), "");  // Its reply comes after the event.
    return pupil.client.replica().rights();
  };
  EXPECT_EQ(rights_after({"session", "configure", "--player-boids", "60"}).max_boids(), 60);
  const v1::Rights locked = rights_after({"lock", "edits"});
  EXPECT_THAT(locked.why_not_edit(), HasSubstr("locked the edits"));
  EXPECT_EQ(locked.why_not_play(), "");
  EXPECT_TRUE(pupil.events.back().update().members().empty());
  EXPECT_THAT(rights_after({"watcher", "add", "pupil"}).why_not_play(), HasSubstr("a watcher"));
  EXPECT_EQ(rights_after({"watcher", "remove", "pupil"}).why_not_play(), "");
  EXPECT_THAT(rights_after({"lock", "all"}).why_not_play(), HasSubstr("locked the session"));
  EXPECT_EQ(rights_after({"unlock"}).why_not_rules(), "");
}

TEST_F(Room, AWatcherStaysOneThroughACrashUntilLetBack) {
  server.json({"watcher", "add", "pupil"});
  EXPECT_THAT(pupil.ask("spawn { count: 1 }"), HasSubstr("made you a watcher"));
  EXPECT_EQ(server.json({"members"})[0]["role"], "watch");
  server.stop(SIGKILL);
  server.start_again(flags);
  ASSERT_TRUE(run_until(loop, [&] { return pupil.welcomes == 2; }));
  EXPECT_THAT(pupil.ask("spawn { count: 1 }"), HasSubstr("made you a watcher"));
  server.json({"watcher", "remove", "pupil"});
  EXPECT_EQ(pupil.ask("spawn { count: 1 }"), "");
  EXPECT_TRUE(pupil.client.replica().may_edit());
}

TEST(Invite, OnATerminalItHasAQrCodeOfItsLink) {
  needs("libqrencode");
  const Server server;
  const std::string command = program_path("boidsctl") + " --url " + server.url() + " invite";
  std::istringstream lines(run({"script", "-qec", command, "/dev/null"}).out);
  // Back into a picture, with three pixels to a square.
  std::vector<std::string> rows;
  std::string link;
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t at = line.find("http://"); at != std::string::npos)
      link = line.substr(at, line.size() - at - 1);
    if (!line.starts_with("\x1b[")) continue;
    std::array<std::string, 2> halves;
    for (std::size_t at = line.find('m') + 1; line[at] != '\x1b'; at += line[at] == ' ' ? 1U : 3U) {
      const std::string block = line.substr(at, 3);
      halves[0] += block == "▀" || block == "█" ? "111" : "000";
      halves[1] += block == "▄" || block == "█" ? "111" : "000";
    }
    for (const std::string& half : halves) rows.insert(rows.end(), 3, half);
  }
  ASSERT_FALSE(rows.empty());
  std::string picture =
      "P1\n" + std::to_string(rows[0].size()) + " " + std::to_string(rows.size()) + "\n";
  for (const std::string& row : rows) picture += row + "\n";
  const Sandbox files;
  EXPECT_EQ(run({"zbarimg", "--quiet", "--raw", "--nodbus", files.write("code.pbm", picture)}).out,
            link + "\n");
  EXPECT_THAT(server.ctl({"invite"}).err, testing::Not(HasSubstr("█"))) << "a script gets none";
}

}  // namespace
}  // namespace boids::test
