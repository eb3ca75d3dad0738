#include <array>
#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>
// It needs the one above.
#include <jerror.h>

#include "common/core/text.hpp"
#include "common/tracing/pixels.hpp"

namespace boids::tracing {
namespace {

class JpegReader {
 public:
  explicit JpegReader(std::string_view bytes) : bytes_(bytes) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = fail;
    errors_.emit_message = warn;
    progress_.progress_monitor = count_scans;
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  Result<Pixels> pixels() {
    TRY(guarded([&] { read_header(); }));
    Pixels pixels = TRY(room_for(jpeg_.image_width, jpeg_.image_height));
    std::vector<JSAMPLE> row(pixels.width * 4);
    TRY(guarded([&] { read_rows(pixels, row.data()); }));
    return pixels;
  }

 private:
  /// libjpeg leaves `steps` by a jump, so nothing in them may need a destructor.
  template <class Steps>
  Result<> guarded(Steps steps) {
    if (setjmp(way_out_) != 0) return picture_error("the JPEG file is damaged: " + fault_);
    steps();
    return Done{};
  }

  void read_header() {
    jpeg_create_decompress(&jpeg_);
    jpeg_.progress = &progress_;
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size());
    jpeg_read_header(&jpeg_, TRUE);
  }

  void read_rows(Pixels& pixels, JSAMPLE* row) {
    const bool is_for_print = jpeg_.out_color_space == JCS_CMYK;
    if (!is_for_print) jpeg_.out_color_space = JCS_GRAYSCALE;
    jpeg_start_decompress(&jpeg_);
    for (std::size_t y = 0; y < pixels.height; ++y) {
      jpeg_read_scanlines(&jpeg_, &row, 1);
      for (std::size_t x = 0; x < pixels.width; ++x)
        pixels.all[y * pixels.width + x].light = is_for_print ? light_of(row + 4 * x) : row[x];
    }
  }

  /// From cyan, magenta, yellow and black, which files hold with 255 for no ink.
  static std::uint8_t light_of(const JSAMPLE* inks) {
    return static_cast<std::uint8_t>((77 * inks[0] + 150 * inks[1] + 29 * inks[2]) * inks[3] /
                                     (256 * 255));
  }

  [[noreturn]] static void give_up(j_common_ptr jpeg, const char* fault) {
    auto& self = *static_cast<JpegReader*>(jpeg->client_data);
    self.fault_ = printable(fault);
    std::longjmp(self.way_out_, 1);
  }

  static void fail(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    give_up(jpeg, message.data());
  }

  /// After these warnings, libjpeg would make up the pixels that it lacks.
  static void warn(j_common_ptr jpeg, int /*level*/) {
    const int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF) give_up(jpeg, "it is cut short");
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
      fail(jpeg);
  }

  /// A scan of a few bytes goes over every pixel. Programs write about ten.
  static void count_scans(j_common_ptr jpeg) {
    if (static_cast<JpegReader*>(jpeg->client_data)->jpeg_.input_scan_number > 40)
      give_up(jpeg, "it has too many scans");
  }

  std::string_view bytes_;
  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{};
  std::jmp_buf way_out_{};
  std::string fault_;
};

}  // namespace

Result<Pixels> decoded_jpeg(std::string_view bytes) { return JpegReader(bytes).pixels(); }

}  // namespace boids::tracing
