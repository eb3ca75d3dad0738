#include "tests/unit/tracing/pictures.hpp"

#include <array>
#include <cmath>
#include <cstdio>

#include <gmock/gmock.h>
#include <jpeglib.h>
#include <zlib.h>

#include "common/tracing/tracing.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using tracing::trace_picture;

Outline traced(const std::string& file) { return trace_picture(file).take().outline; }

bool is_in_the_bar(int x, int y) { return x >= 8 && x < 24 && y >= 8 && y < 16; }
const Outline the_bar{{{8, 8}, {24, 8}, {24, 16}, {8, 16}}};

/// The bar, in a picture of 64 by 32 pixels.
std::string jpeg_bar(J_COLOR_SPACE space, int channels, bool is_progressive = false) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = 64;
  jpeg.image_height = 32;
  jpeg.input_components = channels;
  jpeg.in_color_space = space;
  jpeg_set_defaults(&jpeg);
  if (is_progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < 32; ++y) {
    std::array<JSAMPLE, 256> row{};
    JSAMPLE* start = row.data();
    for (int i = 0; i < 64 * channels; ++i) start[i] = is_in_the_bar(i / channels, y) ? 0 : 255;
    jpeg_write_scanlines(&jpeg, &start, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(bytes, bytes + size);
  std::free(bytes);
  return file;
}

std::string big_endian(std::size_t number) {
  std::string bytes;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::string png_chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

std::string png_header(std::size_t width, std::size_t height) {
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR", big_endian(width) + big_endian(height) + "\x08\0\0\0\0"s);
}

TEST(TracedPicture, ARectangleHasFourExactCornersInEveryKindOfFile) {
  for (const PngKind kind : std::vector<PngKind>{{PNG_COLOR_TYPE_GRAY, 1},
                                                 {PNG_COLOR_TYPE_GRAY, 4, true},
                                                 {PNG_COLOR_TYPE_GRAY, 16},
                                                 {PNG_COLOR_TYPE_GRAY_ALPHA, 8},
                                                 {PNG_COLOR_TYPE_PALETTE, 2},
                                                 {PNG_COLOR_TYPE_RGB, 8},
                                                 {PNG_COLOR_TYPE_RGBA, 16, true}}) {
    const Tracing bar = trace_picture(png_file(64, 32, inked_where(is_in_the_bar), kind)).take();
    EXPECT_EQ(bar.outline, the_bar) << kind.colour << " " << kind.bits;
    EXPECT_EQ(bar.frame, (Rect{{0, 0}, {64, 32}}));
  }
  EXPECT_EQ(traced(jpeg_bar(JCS_GRAYSCALE, 1)), the_bar);
  EXPECT_EQ(traced(jpeg_bar(JCS_RGB, 3, true)), the_bar);
  EXPECT_EQ(traced(jpeg_bar(JCS_CMYK, 4)), the_bar);
}

TEST(TracedPicture, IsTurnedAsItsExifDataSays) {
  const std::vector<Rect> bars{{{8, 8}, {24, 16}},   {{40, 8}, {56, 16}}, {{40, 16}, {56, 24}},
                               {{8, 16}, {24, 24}},  {{8, 8}, {16, 24}},  {{16, 8}, {24, 24}},
                               {{16, 40}, {24, 56}}, {{8, 40}, {16, 56}}};
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const auto orientation = static_cast<char>(i + 1);
    const std::string big = "MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s + orientation + "\0\0"s;
    const std::string little = "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation + "\0\0\0"s;
    const std::string jpeg = jpeg_bar(JCS_RGB, 3).insert(2, "\xff\xe1\0\x1e"s + "Exif\0\0"s + big);
    const std::string png = png_file(64, 32, inked_where(is_in_the_bar))
                                .insert(png_header(1, 1).size(), png_chunk("eXIf", little));
    EXPECT_EQ(bounds_of(traced(jpeg)), bars[i]) << i + 1;
    EXPECT_EQ(bounds_of(traced(png)), bars[i]) << i + 1;
  }
}

TEST(TracedPicture, TheOpaquePartCountsUnlessItIsACardWithADrawing) {
  const auto white_on_clear = [](int x, int y) {
    return Shade{255, is_in_the_bar(x, y) ? 255 : 0};
  };
  const auto on_a_card = [](int x, int y) {
    const bool is_corner = std::min(x, 63 - x) + std::min(y, 31 - y) < 5;
    return Shade{is_in_the_bar(x, y) || is_corner ? 0 : 255, is_corner ? 0 : 255};
  };
  for (const int colour : {PNG_COLOR_TYPE_RGBA, PNG_COLOR_TYPE_PALETTE}) {
    EXPECT_EQ(traced(png_file(64, 32, white_on_clear, {colour})), the_bar);
    EXPECT_EQ(traced(png_file(64, 32, on_a_card, {colour})), the_bar);
  }
  const auto two_tones = [](int x, int /*y*/) {
    return Shade{x < 32 ? 0 : 255, x < 8 || x >= 56 ? 255 : 0};
  };
  EXPECT_THAT(traced(png_file(64, 32, two_tones, {PNG_COLOR_TYPE_RGBA})), testing::SizeIs(2));
}

TEST(TracedPicture, WallsOfOnePixelKeepTheirWidthsAndSquareCornersAtAnySize) {
  for (const int cell : {2, 210}) {
    const int side = cell * 10 + 1;
    const auto is_wall = [cell](int x, int y) {
      const bool is_post = x % cell == 0 && y % cell == 0;
      const bool goes_down = grain(x / cell, y / cell, 2) == 0;
      return is_post || (goes_down ? x : y) % cell == 0;
    };
    const Outline maze = traced(png_file(side, side, inked_where(is_wall)));
    for_each_side(maze, [](Vec2 a, Vec2 b) {
      EXPECT_TRUE(a.x == std::round(a.x) && a.y == std::round(a.y) && (a.x == b.x || a.y == b.y));
    });
    // A lone post in a large picture is a speck, so look beside the posts.
    for (int y = 0; y < side; y += cell) {
      for (int x = 1; x < side; x += cell) {
        const Vec2 middle{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
        EXPECT_EQ(encloses(maze, middle), is_wall(x, y)) << x << "," << y;
        EXPECT_FALSE(encloses(maze, middle + Vec2{0, 0.6F}));
      }
    }
  }
}

TEST(TracedPicture, ASlopingLineOfOnePixelStaysOnePiece) {
  for (const int run : {1, 2, 7}) {
    const Outline line =
        traced(png_file(700, 700, inked_where([run](int x, int y) { return x / run == y; })));
    EXPECT_THAT(line, testing::ElementsAre(testing::SizeIs(testing::Lt(20))));
    for (float x = 10; x < 690; x += 0.25F)
      ASSERT_TRUE(encloses(line, {x, x / static_cast<float>(run)})) << run << " " << x;
  }
}

TEST(TracedPicture, ARingIsSmoothAndSpecksGo) {
  const Outline ring = traced(
      png_file(600, 600, inked_where([](int x, int y) {
                 const double radius = std::hypot(x - 299.5, y - 299.5);
                 const bool is_speck = std::abs(radius - 200) < 40 || radius < 100;
                 return (radius > 150 && radius < 250) != (is_speck && x % 9 == 0 && y % 9 == 0);
               })));
  ASSERT_THAT(ring, testing::SizeIs(2));
  EXPECT_LT(corners_of(ring), 150);
  for_each_side(ring, [](Vec2 a, Vec2 b) {
    for (const Vec2 point : {a, (a + b) * 0.5F})
      EXPECT_NEAR(std::abs(length(point - Vec2{300, 300}) - 200), 50, 1.2);
  });
}

TEST(TracedPicture, ALittleInkIsFoundOnGreyGrainyPaperInUnevenLight) {
  const Outline bar = traced(png_file(900, 900, [](int x, int y) {
    return Shade{(is_in_the_bar(x, y) ? 30 : 130 + x / 10) + grain(x, y, 30)};
  }));
  EXPECT_EQ(bar, the_bar);
}

TEST(TracedPicture, WithTooManyCornersTheSmallestPartsGo) {
  const Outline outline = traced(png_file(800, 800, inked_where([](int x, int y) {
                                            return y < 600 ? x < 790 : x % 8 < 4 && y % 8 >= 4;
                                          })));
  EXPECT_THAT(corners_of(outline), testing::AllOf(testing::Gt(4900), testing::Le(5000)));
  EXPECT_EQ(outline.front(), (Path{{0, 0}, {790, 0}, {790, 600}, {0, 600}}));
}

TEST(TracedPicture, WhatCannotBeTracedIsRefusedWithItsCauseAndInSilence) {
  const std::string png = scanned_square(64);
  const std::string jpeg = jpeg_bar(JCS_RGB, 3, true);
  const std::size_t last_scan = jpeg.rfind("\xff\xda");
  std::string scans = jpeg.substr(0, jpeg.size() - 2);
  for (int i = 0; i < 100; ++i) scans += jpeg.substr(last_scan, jpeg.size() - 2 - last_scan);
  std::string wide = jpeg;
  wide.replace(jpeg.find("\xff\xc2") + 7, 2, "\xf0\0"s);
  std::string endless = "\x78\x01";  // Stored blocks of zeros, far more than one pixel needs.
  for (int i = 0; i < 4; ++i) endless += "\0\xff\xff\0\0"s + std::string(65'535, '\0');
  const auto noise = [](int one_in) {
    return png_file(300, 300, inked_where([=](int x, int y) { return grain(x, y, one_in) == 0; }));
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "is empty"},
      {"hello", "not a PNG or JPEG"},
      {"GIF89a", "GIF pictures cannot be read"},
      {"RIFF1234WEBPVP8", "WebP"},
      {"<?xml version='1.0'?><svg>", "SVG"},
      {"BM1234", "BMP"},
      {"1234ftypheic", "HEIC"},
      {png + std::string(tracing::max_picture_bytes, ' '), "at most 32 MiB"},
      {png_header(4001, 4000) + png_chunk("IDAT", ""), "4001 by 4000 pixels, but may have at most"},
      {png_header(2'000'000'000, 1) + png_chunk("IDAT", ""), "16384 a side"},
      {wide, "61440 by 32 pixels"},
      {png.substr(0, 10), "PNG file is damaged: it is cut short"},
      {png.substr(0, png.size() / 2), "PNG file is damaged: it is cut short"},
      {std::string(png).replace(200, 50, 50, 'x'), "PNG file is damaged"},
      {png_header(1, 1) + png_chunk("IDAT", endless), "more data than pixels"},
      {jpeg.substr(0, last_scan), "JPEG file is damaged: it is cut short"},
      {scans + "\xff\xd9", "too many scans"},
      {png_file(9, 9, [](int, int) { return Shade{}; }), "is blank"},
      {png_file(9, 9, [](int, int) { return Shade{0, 0}; }, {PNG_COLOR_TYPE_RGBA}), "transparent"},
      {noise(2), "more detail than 5000 corners"},
      {noise(50), "all specks"}};
  testing::internal::CaptureStderr();
  for (const auto& [file, cause] : cases) {
    const auto result = trace_picture(file);
    EXPECT_THAT(error_of(result), HasSubstr(cause));
    EXPECT_TRUE(result || result.error().field == "picture");
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(ShrunkPicture, IsTheSameIfItFitsAndOtherwiseKeepsItsShapeAndThinLines) {
  const std::string scan = scanned_square(400);
  EXPECT_EQ(tracing::shrunk_picture(scan, scan.size()).take(), scan);
  EXPECT_EQ(traced(tracing::shrunk_picture(scan, 2000).take()),
            (Outline{{{100, 100}, {300, 100}, {300, 300}, {100, 300}}}));

  const std::string lines =
      png_file(2000, 1000, inked_where([](int x, int y) { return x == 1501 || x == y + 1; }));
  const std::string small = tracing::shrunk_picture(lines, 700).take();
  const Tracing tracing = trace_picture(small).take();
  EXPECT_LE(small.size(), 700);
  EXPECT_LE(tracing.frame.max.x, 500);
  ASSERT_THAT(tracing.outline, testing::SizeIs(2));
  for (const Path& line : tracing.outline)
    EXPECT_NEAR(bounds_of({line}).size().y, tracing.frame.max.y, 1);

  EXPECT_THAT(error_of(tracing::shrunk_picture(scan, 20)), HasSubstr("fit in 20 bytes"));
  EXPECT_THAT(error_of(tracing::shrunk_picture("secret", 100)), HasSubstr("not a PNG"));
}

TEST(ScenarioPictures, AreReadBesideTheFileAndShareTheRoom) {
  const Sandbox files;
  const std::string bar = png_file(64, 32, inked_where(is_in_the_bar));
  files.write("bar.png", bar);
  files.write("scan.png", scanned_square(400));
  const auto pictures_in = [&](const std::string& toml) {
    return tracing::pictures_of(toml, files.path("a.toml"), 3000);
  };
  const std::string toml = "[[place]]\npicture = 'bar.png'\n[[place]]\npicture = './scan.png'\n";
  const auto pictures = pictures_in(toml + "[[place]]\npicture = 7\n").take();
  EXPECT_THAT(pictures,
              testing::ElementsAre(testing::Pair("./scan.png", testing::SizeIs(testing::Lt(2800))),
                                   testing::Pair("bar.png", bar)));
  std::string utf16 = "\xff\xfe";
  for (const char letter : toml) utf16 += {letter, '\0'};
  EXPECT_EQ(pictures_in(utf16).take(), pictures);
  std::string corners;
  for (int i = 0; i < 200; ++i) corners += "[1.5e+2, 2.5e+2], ";
  EXPECT_EQ(pictures_in(toml + "[[place]]\npoints = [" + corners + "]").take(), pictures);

  std::string deep_key;
  for (int i = 0; i < 200'000; ++i) deep_key += "a.";
  for (const std::string& other : {toml + "= 1", "place = [1]"s, deep_key + "a = 1"})
    EXPECT_THAT(pictures_in(other).take(), testing::IsEmpty());
  EXPECT_THAT(error_of(pictures_in("[[place]]\npicture = 'none.png'")),
              testing::ContainsRegex("a.toml: cannot read .*/none.png: No such file"));
}

}  // namespace
}  // namespace boids::test
