// The files of known tools, and what the reader makes of times, degrees and lost animals.
#include <cmath>

#include <fmt/format.h>

#include "tests/support/worlds.hpp"
#include "tests/unit/common/tracks_in.hpp"

namespace boids::test {
namespace {

using testing::Contains;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

/// Two animals, 10 apart, that go (3, 4) in each of three frames.
struct ToolSample {
  std::string tool;
  std::string head;
  /// With the frame, the animal, x and y; or in the wide form the frame, both x, and y.
  std::string row;
  bool is_wide = false;
  std::string part{};

  std::string text() const {
    std::string all = head + "\n";
    for (int frame = 0; frame < 3; ++frame) {
      for (int animal = 0; animal < (is_wide ? 1 : 2); ++animal) {
        const int x = 20 + 3 * frame + 10 * animal;
        all += fmt::format(fmt::runtime(row + "\n"), frame, is_wide ? x : animal,
                           is_wide ? x + 10 : x, 5 + 4 * frame);
      }
    }
    return all;
  }
};

void expect_the_pair(const Result<csv::Tracks>& tracks, const std::string& tool) {
  ASSERT_EQ(error_of(tracks), "") << tool;
  const BoidTable boids = tracks->boids(tracks->rows, {});
  EXPECT_THAT(tracks->times, ElementsAre(0, 1, 2)) << tool;
  EXPECT_THAT(boids.x, ElementsAre(20, 30, 23, 33, 26, 36)) << tool;
  EXPECT_THAT(boids.vx, Each(3)) << tool;
  EXPECT_THAT(boids.vy, Each(4)) << tool;
  EXPECT_FALSE(tracks->has_depth()) << tool;
  EXPECT_THAT(tracks->notes.at(0), HasSubstr("3 frames of " + tool + " tracks, from "));
}

TEST(Trackers, EachToolIsKnownByItsHeader) {
  for (const ToolSample& each : std::vector<ToolSample>{
           {"DeepLabCut",
            "scorer,n,n,n,n,n,n,n,n,n,n\nindividuals,a,a,a,a,a,b,b,b,single,single\n"
            "bodyparts,fin,fin,left_eye,left_eye,left_eye,left_eye,left_eye,left_eye,dish,dish\n"
            "coords,x,y,x,y,likelihood,x,y,likelihood,x,y",
            "{0},1,1,{1},{3},0.9,{2},{3},0.9,7,7", true, "left_eye"},
           {"SLEAP", "track,frame_idx,instance.score,A.score,A.x,A.y,B.score,B.x,B.y",
            "track_{1},{0},nan,1,7,7,1,{2},{3}", false, "B"},
           {"TRex",
            "frame,id,VX (cm/s),VY (cm/s),X#wcentroid (cm),X (cm),Y#wcentroid (cm),Y "
            "(cm),frame,time,timestamp",
            "{0}.000,{1},50,50,{2},inf,{3},inf,{0}.000,{0}.000,{0}000000"},
           {"idTracker", "X1\tY1\tProbId1\tX2\tY2\tProbId2\t", "{1}\t{3}\tNaN\t{2}\t{3}\t1", true},
           {"idtracker.ai", "seconds,x1,y1,x2,y2", "{0},{1},{3},{2},{3}", true},
           {"idtracker.ai", "time,x1,y1,x2,y2", "{0},{1},{3},{2},{3}", true},
           {"idtracker.ai", "frame,time,individual,x,y,probability", "{0},{0},{1},{2},{3},1e+00"},
           {"TrackMate",
            "LABEL,ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_Z,POSITION_T,FRAME\nLabel,Spot "
            "ID,Track ID,X,Y,Z,T,Frame\n"
            "Label,Spot ID,Track ID,X,Y,Z,T,Frame\n,,,(micron),(micron),(micron),(sec),",
            "ID{2},{2},{1},{2},{3},0.0,{0}.0,{0}"},
           {"FastTrack", "xHead\tyHead\ttHead\txBody\tyBody\ttBody\timageNumber\tid",
            "1\t1\t2\t{2}\t{3}\t2\t{0}\t{1}"},
           {"CellProfiler",
            "ImageNumber,ObjectNumber,Location_Center_X,Location_Center_Y,TrackObjects_Label_50",
            "{0},{2},{2},{3},{1}"},
           {"PeTrack", "# framerate: 25 fps\n# z: height\n# id frame x/cm y/cm z/cm",
            "{1}\t{0}\t{2}\t{3}\t17{1}"},
           {"PeTrack", "# PersID\tFrame\tX\tY\tZ", "{1} {0} {2} {3} 1.7"},
           {"JuPedSim", "#framerate: 8.00\n#X,Y,Z: in metres\n\n#ID\tFR\tX\t\tY\t\tZ\tA",
            "{1}\t{0}\t{2}\t{3}\t0.00\t0.2"},
           {"Mesa", "Step,AgentID,x,y", "{0},{1},{2},{3}"},
           {"Mesa", "Step,AgentID,Position", "{0},{1},[ {2}.  {3}.]"},
           {"Mesa", "Step,AgentID,pos", "{0},{1},\"(np.float64({2}), np.float64({3}))\""},
       }) {
    expect_the_pair(tracks_in(each.text(), "", {.part = each.part}), each.tool);
    if (each.part.empty()) continue;
    EXPECT_THAT(error_of(tracks_in(each.text())), HasSubstr("give --part with one of"));
  }
}

TEST(Trackers, SeveralFilesAreOneAnimalEach) {
  const std::string head =
      "\"Number of header lines:\";\"4\";\n\"Start time\";\"02/09/2014 18:04:58,4\";\n"
      "\"Trial time\";\"Recording time\";\"X nose\";\"Y nose\";\"X center\";\"Y center\";\n"
      "\"s\";\"s\";\"cm\";\"cm\";\"cm\";\"cm\";\n";
  const csv::TrackFile first{"a", head + "0;7;1;1;20;5;\n1;8;\"-\";\"-\";23;9;\n2;9;1;1;26;13;\n"};
  const csv::TrackFile second{"b", head + "0;0;1;1;30;5;\n1;1;1;1;33;9;\n2;2;1;1;36;13;\n"};
  expect_the_pair(csv::parse_tracks({first, second}), "EthoVision");
  EXPECT_EQ(error_of(csv::parse_tracks({first, {"b", "t,x,y\n0,1,1\n"}})),
            "b has other columns than a");
  const csv::TrackFile two{"a", "t,id,x,y\n0,1,1,1\n1,2,1,1\n"};
  EXPECT_THAT(error_of(csv::parse_tracks({two, two})), HasSubstr("a:3: this is a second animal"));
}

TEST(Trackers, OnlyAnAnimalsOwnPointIsTaken) {
  const auto bonsai =
      tracks_in("Item1.Roi.X,Item1.Roi.Y,Item2.Centroid.X,Item2.Centroid.Y\n0,0,5,5\n0,0,8,9\n");
  EXPECT_THAT(bonsai->columns.at("vx"), ElementsAre(3, 3));
  EXPECT_THAT(error_of(tracks_in("ImageNumber,ObjectNumber,TrackObjects_TrajectoryX_20,"
                                 "TrackObjects_TrajectoryY_20\n1,1,3,4\n")),
              HasSubstr("are displacements"));
  EXPECT_THAT(
      tracks_in("track,frame_idx,instance.score,A.x,A.y\n,0,1,5,5\n,1,1,8,9\n")->columns.at("vx"),
      ElementsAre(3, 3));
  EXPECT_THAT(tracks_in("frame,X#wcentroid,Y#wcentroid,missing\n0,1,1,0.000\n1,2,2,1.000\n")
                  ->columns.at("x"),
              ElementsAre(1));
}

std::string dump_frame(int step, const std::string& columns, const std::string& atom,
                       const std::string& box = "pp ff pp\n-5 5\n0 10\n0 10") {
  return fmt::format(
      "ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS {}\nITEM: ATOMS id {}\n1 "
      "{}\n",
      step, box, columns, atom);
}

TEST(Trackers, ADumpIsReadInItsBox) {
  for (const auto& [columns, first, second, speed] :
       std::vector<std::tuple<std::string, std::string, std::string, double>>{
           {"type x y z", "1 4 1 2", "1 -4 9 3", 1},
           {"xs ys zs", "0.9 0.1 0.2", "0.1 0.9 0.3", 1},
           {"x y z ix iy iz", "4 1 2 0 0 0", "-4 9 3 2 0 0", 6},
           {"x y z xu yu zu", "4 1 2 4 1 2", "-4 9 3 16 9 3", 6}}) {
    const auto tracks = tracks_in(dump_frame(0, columns, first) + dump_frame(2, columns, second));
    ASSERT_EQ(error_of(tracks), "") << columns;
    EXPECT_THAT(tracks->columns.at("x"), ElementsAre(4, -4)) << columns;
    EXPECT_THAT(tracks->columns.at("vx"), Each(speed)) << columns;
    EXPECT_THAT(tracks->columns.at("vy"), Each(4)) << columns;
  }
  const std::string first = dump_frame(0, "x y z", "1 1 1");
  for (const auto& [rest, message] : std::map<std::string, std::string>{
           {"2 2 2 2\n", "one atom more"},
           {"ITEM: TIMESTEP\n1\n", "cut short"},
           {dump_frame(1, "y x z", "1 1 1"), "the same columns"},
           {dump_frame(1, "x y z", "1 1 1", "pp pp pp\n0 9\n0 9\n0 9"), "box that changes"},
           {dump_frame(1, "x y z", "1 1 1", "xy xz yz pp pp pp\n-5 5 1"), "right angles"}})
    EXPECT_THAT(error_of(tracks_in(first + rest)), HasSubstr(message));
}

Result<csv::Tracks> one_animal_at(const std::vector<std::string>& times,
                                  const std::string& head = "time") {
  std::string text = head + ";x;y\n";
  for (const std::string& time : times) text += time + ";7;7\n";
  return tracks_in(text);
}

TEST(TrackTimes, DatesAndClockTimesBecomeSeconds) {
  for (const auto& [times, seconds] : std::vector<std::pair<std::vector<std::string>, double>>{
           {{"2024-02-28 23:59:59.5", "2024-03-01 00:00:01"}, 86'401.5},
           {{"2024-03-31T01:59:00+01:00", "2024-03-31T03:00:00.0000000+02:00"}, 60},
           {{"2024-05-01T08:00:00Z", "2024-05-01 08:01 UTC"}, 60},
           {{"31.12.2023", "01.01.2024"}, 86'400},
           {{"12/01/2024 10:00", "13/01/2024 10:00"}, 86'400},
           {{"1/12/2024 11:00:00 AM", "1/13/2024 12:00:00 PM"}, 90'000},
           {{"01/02/2024 10:00:00", "01/02/2024 10:00:02"}, 2},
           {{"8:00:00", "08:00:02,25"}, 2.25},
           {{"22:00:00", "02:00:00"}, 4 * 3600},
           {{"02:00:00", "22:00:00"}, 20 * 3600}}) {
    const auto tracks = one_animal_at(times);
    ASSERT_EQ(error_of(tracks), "") << times[0];
    EXPECT_THAT(tracks->times, ElementsAre(0, seconds)) << times[0];
    EXPECT_EQ(tracks->seconds_per_unit, 1);
  }
  EXPECT_THAT(one_animal_at({"2024-05-01;08:00:00", "2024-05-02;08:00:00"}, "Date;Time")->times,
              ElementsAre(0, 86'400));
  EXPECT_THAT(error_of(one_animal_at({"01/02/2024", "01/03/2024"})), HasSubstr("day and month"));
  EXPECT_THAT(error_of(tracks_in("time,id,x,y\n06:00:00,a,1,1\n20:00:00,a,2,2\n06:00:10,a,3,3\n")),
              HasSubstr("give the times their dates"));
}

TEST(TrackTimes, AFileMaySayHowLongItsUnitIs) {
  EXPECT_EQ(tracks_in("t,x,y\ns,m,m\n0,1,1\n1,2,2\n")->seconds_per_unit, 1);
  EXPECT_EQ(tracks_in("time (ms),x,y\n0,1,1\n40,2,2\n")->seconds_per_unit, 0.001);
  EXPECT_EQ(tracks_in("#framerate: 16\n#ID FR X Y\n1 0 1 1\n")->seconds_per_unit, 0.0625);
  EXPECT_EQ(tracks_in("t,x,y\n0,1,1\n1,2,2\n")->seconds_per_unit, std::nullopt);
}

TEST(TrackTimes, RoundedTimesGetTheirRateAndShuffledOnesAreRefused) {
  for (const double rate : {60.0, 29.97, 240.0}) {
    std::string text = "frame,time,x,y\n";
    for (int i = 0; i < 3000; ++i) text += fmt::format("{0},{1:.2f},{0},1\n", i, i / rate);
    EXPECT_THAT(tracks_in(text)->columns.at("vx"), Each(DoubleNear(rate, 0.01)));
  }
  const std::string shuffled = "Frame,Time,x,y\n0,0,1,1\n1,0.05,2,1\n2,0.01,3,1\n";
  EXPECT_THAT(error_of(tracks_in(shuffled)),
              HasSubstr("--columns time=Frame or --columns time=Time"));
  EXPECT_THAT(tracks_in(shuffled, "time=Frame")->columns.at("vx"), Each(1));
}

TEST(TrackTimes, CloseFixesMakeOneFrameAndARowOfTotalsMakesNone) {
  const auto tracks = tracks_in(
      "t,id,x,y\n0,a,0,1\n10,a,20,1\n20,a,40,1\n1,b,2,5\n12,b,24,5\n21,b,42,5\nTotal,,128,18\n");
  EXPECT_THAT(tracks->times, ElementsAre(0, 10, 20));
  EXPECT_THAT(tracks->boids(tracks->rows, {}).x, ElementsAre(0, 0, 20, 20, 40, 40));
  EXPECT_THAT(tracks->columns.at("vx"), Each(2));
  EXPECT_THAT(tracks->notes, Contains(HasSubstr("left out 1 row of totals")));
}

TEST(TrackTimes, CollarsMayTakeTurnsAndKeepTheirOwnPace) {
  // Four fix once a minute, 15 seconds apart, and a fifth once in five minutes.
  std::string text = "time,id,x,y\n";
  for (int second = 0; second < 660; second += 15) {
    const auto fix = [&](int id) {
      text += fmt::format("08:{:02}:{:02},{},{},{}\n", second / 60, second % 60, id, 2 * second,
                          id + 1);
    };
    fix(second / 15 % 4);
    if (second % 300 == 0) fix(4);
  }
  const auto tracks = tracks_in(text);
  EXPECT_EQ(tracks->times.size(), 11);
  EXPECT_THAT(tracks->boids(tracks->frame(5), {}).x, ElementsAre(600, 600, 600, 600, 600));
  EXPECT_THAT(tracks->columns.at("vx"), Each(2));
}

TEST(Trackers, APointThatDeepLabCutDoubtsIsAGap) {
  const std::string text =
      "scorer,n,n,n\nbodyparts,a,a,a\ncoords,x,y,likelihood\n0,1,5,0.9\n1,900,5,0.001\n2,3,5,0.6\n";
  EXPECT_THAT(tracks_in(text)->columns.at("x"), ElementsAre(1, 3));
  EXPECT_THAT(tracks_in(text)->notes, Contains(HasSubstr("likelihood is under 0.6")));
  EXPECT_THAT(tracks_in(text, "", {.missing = "none"})->columns.at("x"), ElementsAre(1, 900, 3));
}

TEST(Trackers, OneNumberIsNoPosition) {
  EXPECT_THAT(error_of(tracks_in("Step,AgentID,Position\n0,1,5\n")), HasSubstr("must be a pair"));
}

TEST(TrackPositions, ALeapInTheRealWorldIsNoWrappedEdge) {
  std::string text = "time,x,y\n";
  for (int i = 0; i < 30; ++i) text += fmt::format("08:00:{:02},{},5\n", i, i % 20 + 1);
  EXPECT_EQ(tracks_in(text)->columns.at("vx")[20], -19);
}

TEST(TrackPositions, AWrappedSideIsTheOneThatMakesALeapSmooth) {
  // A side of 996 would also hold the positions, and make the leap short.
  std::string text = "t,id,x,y\n";
  for (int i = 0; i < 300; ++i) text += fmt::format("{},1,{},5\n", i, (4 * i + 2) % 997);
  const auto tracks = tracks_in(text);
  EXPECT_EQ(tracks->box.extent(0), 997);
  EXPECT_THAT(tracks->notes, testing::Contains(HasSubstr("997, which is a guess")));
}

TEST(Trackers, SeveralRunsAreNeverOneFlock) {
  EXPECT_THAT(error_of(tracks_in("RunId,Step,AgentID,x,y\n0,0,1,5,5\n1,0,2,6,6\n")),
              HasSubstr("a.csv:3: this row has another RunId"));
}

TEST(TrackPositions, DegreesBecomeMetres) {
  // On WGS 84 at 60 degrees north, a degree is 55,800 m to the east and 111,412 m to the north.
  for (const std::string head : {"t,lon,lat", "t,Longitude (deg),Latitude (deg)",
                                 "t,decimalLongitude,decimalLatitude", "t,lon1,lat1"}) {
    const auto tracks = tracks_in(head + "\n0,179.9995,59.9995\n1,-179.9995,60.0005\n");
    ASSERT_EQ(error_of(tracks), "") << head;
    EXPECT_THAT(tracks->columns.at("vx"), Each(DoubleNear(55.800, 0.001))) << head;
    EXPECT_THAT(tracks->columns.at("vy"), Each(DoubleNear(111.412, 0.001))) << head;
  }
  // Far from the middle too, a degree on the equator is 111,319 m.
  const auto far = tracks_in(
      "visible,timestamp,location-long,location-lat,tag-local-identifier,individual-local-"
      "identifier\n"
      "true,2024-05-01 08:00:00,0,1,7,a\ntrue,2024-05-01 08:00:00,90,0,7,b\n"
      "true,2024-05-01 08:00:01,90.001,0,7,b\nfalse,2024-05-01 08:00:01,5,5,7,a\n");
  EXPECT_THAT(far->notes.at(0), HasSubstr("3 positions in 2 frames of Movebank tracks"));
  EXPECT_NEAR(length(far->boids(far->frame(1), {}).velocity(0)), 111.319, 0.001);
  EXPECT_THAT(error_of(tracks_in("t,lon,lat\n0,500000,6000000\n")), HasSubstr("no longitude"));
}

TEST(TrackPositions, AMarkForALostAnimalIsNeverTakenForAPlaceUnasked) {
  for (const std::string mark : {"-1", "0"}) {
    const std::string text = fmt::format("t,id,x,y\n0,a,{0},{0}.0\n0,b,{0},{0}\n0,c,{0},9\n", mark);
    EXPECT_THAT(error_of(tracks_in(text)), HasSubstr("--missing " + mark + " or --missing none"));
    EXPECT_THAT(tracks_in(text, "", {.missing = mark})->columns.at("y"), ElementsAre(9));
    EXPECT_EQ(tracks_in(text, "", {.missing = "none"})->rows.size(), 3);
  }
  EXPECT_THAT(error_of(tracks_in("t,x,y\n0,90,90\n1,91,90\n2,0,0\n3,93,90\n")),
              HasSubstr("a.csv:4: (0, 0) may mark"));
  EXPECT_EQ(error_of(tracks_in("t,x,y\n0,-1,-1\n1,0,0\n2,1,1\n3,2,2\n")), "");
  EXPECT_EQ(error_of(tracks_in("Step,AgentID,x,y\n0,1,0,0\n0,2,0,0\n")), "");
}

TEST(TrackPositions, AZThatNeverChangesIsFlatButStillPlacesAFrameInDepth) {
  const std::string text = "t,id,x,y,z\n0,1,1,1,7\n1,1,2,2,7\n";
  EXPECT_FALSE(tracks_in(text)->has_depth());
  const csv::ImportOptions options{.frame = 1};
  const auto tracks = tracks_in(text, "", options);
  EXPECT_THAT(csv::boids_for({9, 9, false, 9}, *tracks, options)->boids.z, ElementsAre(7));
  EXPECT_THAT(csv::boids_for({9, 9}, *tracks, options)->warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace boids::test
