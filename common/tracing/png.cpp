#include <algorithm>
#include <array>
#include <csetjmp>
#include <cstring>

#include <png.h>

#include "common/core/text.hpp"
#include "common/tracing/pixels.hpp"

namespace boids::tracing {
namespace {

class PngReader {
 public:
  explicit PngReader(std::string_view bytes) : rest_(bytes) {
    require(info_ != nullptr, "libpng starts");
    png_set_read_fn(png_, this, read);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Result<Pixels> pixels() {
    TRY(guarded([&] { read_header(); }));
    Pixels pixels =
        TRY(room_for(png_get_image_width(png_, info_), png_get_image_height(png_, info_)));
    TRY(guarded([&] { read_rows(pixels); }));
    return pixels;
  }

 private:
  /// libpng leaves `steps` by a jump, so nothing in them may need a destructor.
  template <class Steps>
  Result<> guarded(Steps steps) {
    if (setjmp(png_jmpbuf(png_)) != 0) return picture_error("the PNG file is damaged: " + fault_);
    steps();
    return Done{};
  }

  void read_header() {
    // Text and colour profiles are skipped, since they may unpack to gigabytes.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // room_for words the refusal.
    png_read_info(png_, info_);
  }

  void read_rows(Pixels& pixels) {
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_rgb_to_gray_fixed(png_, PNG_ERROR_ACTION_NONE, 29'900, 58'700);  // As JPEG weighs them.
    png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    require(png_get_rowbytes(png_, info_) == pixels.width * sizeof(Pixel), "rows are of Pixels");
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t y = 0; y < pixels.height; ++y) {
        // After the last row, libpng would unpack whatever is left, however much that is.
        allowance_ = 16 * pixels.width + 65'536;
        png_read_row(png_, reinterpret_cast<png_bytep>(&pixels.all[y * pixels.width]), nullptr);
      }
    }
  }

  static void read(png_structp png, png_bytep out, std::size_t size) {
    auto& self = *static_cast<PngReader*>(png_get_io_ptr(png));
    if (size > self.rest_.size()) png_error(png, "it is cut short");
    if (size > self.allowance_) png_error(png, "it has more data than pixels");
    std::copy_n(self.rest_.begin(), size, out);
    self.rest_.remove_prefix(size);
    self.allowance_ -= size;
  }

  static void fail(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->fault_ = printable(message);
    png_longjmp(png, 1);
  }

  std::string_view rest_;
  std::size_t allowance_ = rest_.size();  ///< The bytes that the present step may still read.
  std::string fault_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail,
                                            [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

Result<Pixels> decoded_png(std::string_view bytes) { return PngReader(bytes).pixels(); }

std::string png_of(const Mask& mask, std::size_t max_bytes) {
  constexpr std::array<std::uint8_t, 2> palette{255, 0};
  std::vector<std::uint8_t> inked = mask.ink;
  for (std::uint8_t& ink : inked) ink = ink >= Mask::half ? 1 : 0;
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(mask.width),
                  .height = static_cast<png_uint_32>(mask.height),
                  .format = PNG_FORMAT_GRAY | PNG_FORMAT_FLAG_COLORMAP,
                  .colormap_entries = palette.size()};
  std::string file(max_bytes, '\0');
  png_alloc_size_t size = max_bytes;
  const int fits =
      png_image_write_to_memory(&image, file.data(), &size, 0, inked.data(), 0, palette.data());
  file.resize(fits != 0 ? size : 0);
  return file;
}

Result<std::string> png_of(std::vector<std::uint8_t> rgba, std::size_t width, bool keeps_opacity) {
  const std::size_t pixels = rgba.size() / 4;
  for (std::size_t i = 1; i < pixels && !keeps_opacity; ++i)
    std::memmove(&rgba[3 * i], &rgba[4 * i], 3);
  png_image image{
      .version = PNG_IMAGE_VERSION,
      .width = static_cast<png_uint_32>(width),
      .height = static_cast<png_uint_32>(pixels / width),
      .format = static_cast<png_uint_32>(keeps_opacity ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB),
      .flags = PNG_IMAGE_FLAG_FAST};
  std::string file(PNG_IMAGE_PNG_SIZE_MAX(image), '\0');
  png_alloc_size_t size = file.size();
  if (png_image_write_to_memory(&image, file.data(), &size, 0, rgba.data(), 0, nullptr) == 0)
    return Error{std::string("cannot make a PNG file: ") + image.message};
  file.resize(size);
  return file;
}

}  // namespace boids::tracing
