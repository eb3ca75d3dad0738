#include <bit>
#include <filesystem>
#include <random>

#include "common/core/text.hpp"
#include "common/csv/boid_reader.hpp"
#include "common/csv/boid_writer.hpp"
#include "common/csv/records.hpp"
#include "server/sim/edits/edits.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

std::string utf16(const std::string& ascii) {
  std::string result = "\xff\xfe";
  for (const char letter : ascii) result += {letter, '\0'};
  return result;
}

Result<csv::BoidFile> flat_boids(const std::string& text) {
  const auto tracks = csv::parse_tracks({{"a.csv", text}});
  return tracks ? csv::boids_for({1600, 900}, *tracks, {}) : tracks.error();
}

TEST(Csv, ReadsFilesAsPeopleSaveThem) {
  const BoidTable expected{{{1.5, 30}, {2, 40.25}, {-0.5, 0}, {0.125, 1}}};
  for (const std::string& text : std::vector<std::string>{
           "x,y,vx,vy\n1.5,2,-0.5,0.125\n30,40.25,0,1\n",
           "\xef\xbb\xbfx,y,vx,vy\r\n1.5,2,-0.5,0.125\r\n30,40.25,0,1",
           "x,y,vx,vy\r1.5,2,-0.5,0.125\r30,40.25,0,1\r",
           "x;y;vx;vy\n1,5;2;-0,5;0,125\n30;40,25;0;1\n",
           "sep=;\nx;y;vx;vy\n1.5;2;-0.5;0.125\n30;40.25;0;1\n",
           "x\ty\tvx\tvy\n1.5\t2\t-0.5\t1.25E-01\n30\t40.25\t0\t+1\n",
           "\"x\",\"y\",\"vx\",\"vy\"\n\"1,5\",\"2\",\"-0,5\",\"0,125\"\n\"30\",\"40,25\",\"0\","
           "\"1\"\n",
           " VY , X ,Vx, y\n0.125, 1.5, \u22120.5, 2\n1, 30, 0, 40.25\n",
           ",note,x,y,vx,vy\n0,\"a, \"\"b\"\"\nc\",1.5,2,-0.5,0.125\n1,,30,40.25,0,1,,\n",
           "My flock; day 2,,,\n\n# saved by a "
           "script\nx,y,vx,vy\n,,,\n1.5,2,-0.5,0.125\n\n30,40.25,0,1\n\n",
           "# x,y,vx,vy\n1.5,2,-0.5,0.125\n30,40.25,0,1\n",
           "x   y   vx   vy\n1.5 2  -0.5  0.125\n30 40.25 0 1\n",
           utf16("x\ty\tvx\tvy\r\n1.5\t2\t-0.5\t0.125\r\n30\t40.25\t0\t1\r\n"),
       }) {
    const auto file = flat_boids(text);
    ASSERT_EQ(error_of(file), "") << text;
    EXPECT_TRUE(file->boids == expected) << text;
  }
}

TEST(Csv, NamesTheFileLineAndCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "a.csv:1: found no header"},
           {"1,2,3,4\n", "a.csv:1: found no header"},
           {"x,y" + std::string(20'000, ',') + "z\n1,2\n",
            "a.csv:1: a row may have at most 16384 columns"},
           {"x,y\n1,2\n" + std::string(3'000'000, ','),
            "a.csv:3: a row may have at most 16384 columns"},
           {std::string(2'000'000, '\n') + "x,y\n1,2\n", "a.csv:1: found no header"},
           {"title\nx,y,vx\n1,2,3\n", "a.csv:2: the header lacks vy"},
           {"x,y,vx,vy,X\n",
            "a.csv:1: several columns could be x; give --columns x=x or --columns x=X"},
           {"x,y,vx,vy\n\n1,2,NaN,4\n", "a.csv:3: vx is 'NaN', not a finite number"},
           {"x,y,vx,vy\n#DIV/0!,2,3,4\n", "a.csv:2: x is '#DIV/0!'"},
           {"# x y vx vy\n1 2 3 4 5\n", "a.csv:2: this row has 5 fields but the header has 4"},
           {"x,y,vx,vy\n1,2,3,1e99\n", "a.csv:2: vy is '1e99'"},
           {"x,y,vx,vy\r\n1,2,3,4\r\n1,2,3\r\n", "a.csv:3: vy is empty"},
           {"x,y,vx,vy\n1,5,2,5,3,4\n", "a.csv:2: this row has 6 fields"},
           {"x,y,vx,vy\n1,2,3,\"4\n", "a.csv:2: a quote opens here"},
           {"x;y;vx;vy\n1,5;2;3;4\n1.234;2;3;4\n", "a.csv:3: x is '1.234', but line 2 has '1,5'"},
           {"x;y;vx;vy\n1.234;2;3;4\n", "a.csv:2: '1.234' could be a fraction or thousands"},
           {"x,y,vx,vy\n\"1,234\",2,3,4\n", "a.csv:2: '1,234' could be a fraction or thousands"},
       }) {
    EXPECT_THAT(error_of(flat_boids(text)), HasSubstr(message));
  }
}

std::string written(const BoidTable& boids) {
  const Sandbox files;
  const auto file = OutputFile::open(files.path("a.csv"), csv_format);
  csv::write_boids(boids, false, **file);
  EXPECT_TRUE((*file)->commit());
  return content_of(files.path("a.csv"));
}

TEST(Csv, WhatIsWrittenReadsBackBitForBit) {
  sim::World world = builtin_world("murmuration");
  step(world, 5);
  BoidTable boids = sim::export_boids(world);
  boids.species.resize(boids.size());
  EXPECT_TRUE(flat_boids(written(boids))->boids == boids);
}

TEST(Csv, WritesNumbersAsTheStandardLibraryDoes) {
  std::mt19937 random(1);
  std::vector<float> floats{0.1F, 0.01F, 1e-4F, 1e-6F, 0.99999994F, 8388607.5F, -0.0F};
  std::vector<std::uint32_t> wholes{0, 99'999'999, 100'000'000, 1'000'000'000, UINT32_MAX, 9, 10};
  for (std::uint32_t exponent = 0; exponent < 255; ++exponent) {
    for (std::uint32_t i = 0; i < 240; ++i) {
      // Mantissas that end in zeros give ties.
      const auto bits = static_cast<std::uint32_t>(random()) >> (i % 24) << (i % 24);
      floats.push_back(std::bit_cast<float>((bits & 0x807f'ffffU) | exponent << 23U));
      wholes.push_back(bits >> (i % 32));
    }
    floats.push_back(std::bit_cast<float>(exponent << 23U));
    wholes.push_back(exponent);
  }
  BoidTable boids;
  std::string expected = "x,y,vx,vy,id,species\n";
  for (std::size_t i = 0; i < floats.size(); ++i) {
    boids.add(wholes[i], {floats[i], 0}, {1, -2.5F});
    expected += number_text(floats[i]) + ",0,1,-2.5," + std::to_string(wholes[i]) + ",\n";
  }
  const std::string text = written(boids);
  const auto same =
      static_cast<std::size_t>(std::ranges::mismatch(text, expected).in1 - text.begin());
  EXPECT_EQ(text.substr(same, 80), expected.substr(same, 80));
}

TEST(Csv, ReadsNumbersAsTheStandardLibraryDoes) {
  std::mt19937 random(2);
  std::vector<std::string> texts{"-0",   "1.",    ".5",  "-",  "1e3", "1e39",
                                 "-inf", "1.2.3", "1-2", "1:", ".",   "9007199254740993"};
  const auto digits = [&](std::size_t count) {
    std::string text;
    while (text.size() < count) text += "00123456789"[random() % 11];
    return text;
  };
  for (std::size_t i = 0; i < 10'000; ++i)
    texts.push_back((i % 2 == 0 ? "-" : "") + digits(i % 11 + 1) + (i % 19 > 0 ? "." : "") +
                    digits(i % 19));
  const std::string file = joined(texts, "\n");
  csv::Records records(file, ',');
  records.expect_number(0);
  records.expect_decimal_mark('.');
  for (const std::string& text : texts) {
    ASSERT_TRUE(*records.next());
    const double expected = parse_double(text).value_or(NAN);
    ASSERT_EQ(records.cells()[0].text, text);
    ASSERT_EQ(number_text(records.cells()[0].number),
              std::abs(expected) < 1e38 ? number_text(expected) : "nan");
  }
}

TEST(Csv, AFileThatIsReadInPiecesReadsAsAWholeOne) {
  const Sandbox files;
  std::string text = "\xef\xbb\xbfx,y,z,note\r\n";
  // Nearly every place in it is amid a quote, and one record is longer than a piece.
  for (int row = 0; row < 2000; ++row) {
    text += std::to_string(row) + ".5,2," + (row == 1900 ? "high" : "3") + ",\"a\"\"\r\n" +
            std::string(row == 1500 ? 300'000 : 800, ',') + "\"\r\n";
  }
  const std::string path = files.write("a.csv", text);
  const auto tracks = csv::read_tracks({path}, {});  // The z that is no number makes it start over.
  ASSERT_EQ(error_of(tracks), "");
  ASSERT_TRUE(tracks->depth_fault);
  EXPECT_THAT(tracks->depth_fault.value_or(Error{}).message, HasSubstr("a.csv:3802: z is 'high'"));
  EXPECT_EQ(tracks->rows.back().line, 4000U);
  EXPECT_EQ(tracks->columns.at("x"), csv::parse_tracks({{path, text}})->columns.at("x"));
  EXPECT_THAT(error_of(csv::read_tracks({files.write("b.csv", text + "1,2,3,\"")}, {})),
              HasSubstr("b.csv:4002: a quote opens here"));
}

TEST(Csv, ASpeciesNameStaysText) {
  EXPECT_EQ(written({{{1}, {2}, {3}, {4}, {5}}, {0}, {"=cmd(\"a\",1)"}}),
            "x,y,vx,vy,id,species\n1,2,3,4,5,\"'=cmd(\"\"a\"\",1)\"\n");
}

TEST(OutputFile, LeavesTheOldFileUntilCommitted) {
  const Sandbox files;
  const std::string path = files.write("a.csv", "old");
  (*OutputFile::open(path, csv_format))->write("abandoned");
  EXPECT_EQ(content_of(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(files.path("")), {}), 1);
}

TEST(OutputFile, ReportsAFullDisk) {
  const auto file = OutputFile::open("/dev/full", csv_format);
  (*file)->write("x");
  EXPECT_THAT(error_of((*file)->commit()), HasSubstr("No space left"));
}

}  // namespace
}  // namespace boids::test
