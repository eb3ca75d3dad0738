// Placing and editing zones and curves with boidsctl.
#include <gmock/gmock.h>

#include "tests/support/server.hpp"
#include "tests/unit/tracing/pictures.hpp"

namespace boids::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

class ZoneVerbs : public testing::Test {
 protected:
  ZoneVerbs() { server.json({"pause"}); }

  json only(const std::string& kind) const {
    const json all = server.json({kind, "list"});
    EXPECT_EQ(all.size(), 1);
    return all.at(0);
  }

  Sandbox files;
  Server server{{"--scenario", "classic", "--limit", "message_bytes=100000"}};
};

TEST_F(ZoneVerbs, EachShapeIsPlacedAndListed) {
  const json disc = server.json({"zone", "add", "spring", "--does", "emit", "--at", "50,60",
                                 "--radius", "20", "--rate", "30", "--species", "boid"});
  EXPECT_EQ(std::tuple(disc["x"], disc["radius"], disc["does"], disc["rate"], disc["species"]),
            std::tuple(50, 20, "emit", 30, "boid"));
  const json pen = server.json(
      {"zone", "add", "pen", "--points", "10,10", "110,10", "10,60", "--strength", "0.5"});
  EXPECT_EQ(pen["outline"], json::parse("[[[10, 10], [110, 10], [10, 60]]]"));
  const json word = server.json({"zone", "add", "title", "--text", "HE", "--box", "0,100,600,50"});
  EXPECT_EQ(std::tuple(word["x"], word["y"], word["box"][3], word["corners"]),
            std::tuple(300, 125, 50, 24));
  const std::string scan = files.write("scan.png", scanned_square(800));
  ASSERT_GT(content_of(scan).size(), 100'000) << "it must be shrunk";
  EXPECT_EQ(server.json({"zone", "add", "logo", "--picture", scan, "--box", "0,0,400,400"})["box"],
            json({100, 100, 200, 200}));

  const std::string table = server.ctl({"zone", "list"}).out;
  EXPECT_THAT(table, ContainsRegex("^id +x +y +radius +strength +name +does +species +rate +box "
                                   "+corners\n"));
  EXPECT_THAT(table, ContainsRegex(" 60 +35 +- +0.5 +pen +count +- +- +10,10,100,50 +3\n"));
}

TEST_F(ZoneVerbs, AZoneIsChangedAndRemovedByItsNameOrId) {
  const std::string id =
      server.json({"zone", "add", "pen", "--at", "50,60", "--radius", "20", "--team", "1"})["id"]
          .dump();
  server.json({"zone", "move", "pen", "--radius", "30", "--does", "absorb"});
  EXPECT_EQ(std::tuple(only("zone")["radius"], only("zone")["does"]), std::tuple(30, "absorb"));
  server.json({"zone", "move", id, "--text", "L"});
  EXPECT_THAT(server.ctl({"zone", "list"}).out, ContainsRegex(" team .* absorb +- +1 "));
  server.json({"zone", "move", "pen", "--team", "0"});
  EXPECT_EQ(only("zone")["team"], 0);
  server.json({"zone", "move", "pen", "--box", "10,20,30,40"});
  server.json({"zone", "move", "pen", "--to", "100,100"});
  EXPECT_EQ(only("zone")["box"], json({85, 80, 30, 40}));
  EXPECT_EQ(only("zone")["corners"], 6);

  expect_failure(server.ctl({"zone", "remove", "pan"}), 1, "no zone 'pan'; did you mean 'pen'?");
  server.json({"zone", "remove", "pen"});
  EXPECT_EQ(server.ctl({"zone", "list"}).out, "no zones\n");
}

TEST_F(ZoneVerbs, ACurvedWallIsOneThingWhoseEndsAndThicknessChange) {
  const std::string id = server
                             .json({"wall", "add", "--at", "100,100", "--via", "150,120", "180,110",
                                    "--to", "200,100"})["id"]
                             .dump();
  server.json({"wall", "move", id, "--end", "300,100", "--radius", "4"});
  const json wall = only("wall");
  EXPECT_EQ(wall["via"], json::parse("[[200, 140], [260, 120]]"));
  EXPECT_EQ(std::tuple(wall["x"], wall["to_x"], wall["radius"]), std::tuple(100, 300, 4));
  const std::string bulb = server.json({"lightbulb", "add", "--at", "9,9"})["id"].dump();
  server.json({"lightbulb", "move", bulb, "--strength", "-2"});
  EXPECT_EQ(only("lightbulb")["strength"], -2);
}

TEST_F(ZoneVerbs, ItsMeasuresAndSettingsGoByItsName) {
  server.json({"zone", "add", "all_of-it", "--at", "300,300", "--radius", "5000"});
  const json status = server.json({"step"});
  EXPECT_EQ(status["in_all_of-it"], 50);
  EXPECT_TRUE(status["entered_all_of-it"].is_number_unsigned());
  EXPECT_THAT(server.ctl({"status"}).out, ContainsRegex("\nin all_of-it +50\nentered all_of-it "));
  EXPECT_THAT(server.ctl({"watch", "--seconds", "0.1"}).out,
              HasSubstr("; in_all_of-it 50; entered_all_of-it "));

  server.json({"set", "zone.all_of-it.strength=-2"});
  EXPECT_EQ(server.json({"get", "zone"})["zone.all_of-it.strength"], -2);
  EXPECT_THAT(server.ctl({"get"}).out, ContainsRegex("\nzone.all_of-it.strength +-2"));
  const auto completions = [](const std::string& start) {
    return run({program_path("boids-server"), "@settings"}, {{"BOIDS_COMPLETE", start}}).out;
  };
  EXPECT_EQ(completions("zo"), "zone.\n");
  EXPECT_EQ(completions("zone.pen."), "zone.pen.rate=\nzone.pen.strength=\n");
}

TEST_F(ZoneVerbs, AScenarioFileBringsItsPicturesShrunkToFit) {
  files.write("scan.png", scanned_square(800));
  const std::string toml =
      files.write("a.toml",
                  "count = 10\n[[place]]\nkind = 'zone'\nname = 'logo'\npicture = 'scan.png'\n"
                  "box = [0, 0, 400, 400]\n");
  server.json({"reset", toml, "--paused"});
  EXPECT_EQ(only("zone")["box"], json({100, 100, 200, 200}));
  server.json({"session", "create", "other", "--scenario", toml});
  EXPECT_EQ(server.json({"--session", "other", "zone", "list"})[0]["corners"], 4);

  files.write("scan.png", "a private file");
  expect_failure(server.ctl({"reset", toml}), 1, "a.toml: scan.png: this is not a PNG or JPEG");
}

TEST_F(ZoneVerbs, BadInputIsNamedAndPlacesNothing) {
  const auto refuses = [&](const Words& flags, int code, const std::string& cause) {
    expect_failure(server.ctl(Words{"zone", "add", "a"} + flags), code, cause);
  };
  refuses({}, 2, "give the zone one shape");
  refuses({"--at", "1,1", "--text", "A"}, 2, "give the zone one shape");
  refuses({"--txet", "A"}, 2, "did you mean '--text'");
  refuses({"--points", "1,1", "9,1", "1,9", "--box", "0,0,9,9"}, 2, "--box is only for");
  refuses({"--points", "1,1", "9"}, 2, "--points must be points");
  refuses({"--text", "A", "--radius", "3"}, 2, "--radius is for a disc");
  refuses({"--text", "A", "--box", "0,0,9"}, 2, "--box must be left, top, width and height");
  refuses({"--text", "A", "--does", "dance"}, 2, "must be one of count, block");
  refuses({"--text", "\xff"}, 2, "UTF-8");
  refuses({"--text", ""}, 1, "blank");
  refuses({"--text", "\u0e01"}, 1, "U+0E01");
  refuses({"--picture", files.path("none.png")}, 1, "none.png: No such file");
  refuses({"--picture", files.write("a.gif", "GIF89a")}, 1, "a.gif: GIF pictures cannot be read");
  refuses({"--picture", files.write("a.png", scanned_square(64).substr(0, 99))}, 1, "cut short");
  expect_failure(server.ctl({"zone", "move", "a"}), 2, "give --to, or something else to change");
  EXPECT_EQ(server.json({"zone", "list"}), json::array());
}

}  // namespace
}  // namespace boids::test
