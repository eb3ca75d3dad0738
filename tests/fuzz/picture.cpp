// Any bytes as a picture, as a text, and as the pixels of a mask. What is accepted must be an
// outline within its frame and the limit on corners.
#include <zlib.h>

#include "common/tracing/mask.hpp"
#include "common/tracing/tracing.hpp"
#include "tests/fuzz/pieces.hpp"

namespace {

using namespace boids;

void check(const Tracing& tracing) {
  require(!tracing.outline.empty() && corners_of(tracing.outline) <= tracing::max_traced_corners,
          "an outline has some corners, but not too many");
  for (const Path& path : tracing.outline) {
    require(path.size() >= 3, "a path encloses something");
    for (const Vec2 corner : path)
      require(tracing.frame.contains(corner, 0.51F), "a corner is in the frame");
  }
}

/// Otherwise hardly any change to a PNG file would get past them.
std::string with_right_checksums(std::string file) {
  if (!file.starts_with("\x89PNG")) return file;
  auto* const bytes = reinterpret_cast<Bytef*>(file.data());
  for (std::size_t chunk = 8; chunk + 12 <= file.size();) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < 4; ++i) length = length * 256 + bytes[chunk + i];
    if (chunk + 12 + length > file.size()) break;
    uLong sum = crc32_z(0, bytes + chunk + 4, length + 4);
    chunk += 12 + length;
    for (std::size_t i = 1; i <= 4; ++i, sum /= 256) bytes[chunk - i] = static_cast<Bytef>(sum);
  }
  return file;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string file = with_right_checksums(std::string(test::text_of(data, size)));
  if (const auto traced = tracing::trace_picture(file)) {
    check(*traced);
    const auto shrunk = tracing::shrunk_picture(file, size / 4);
    require(!shrunk || shrunk->size() <= size / 4, "a shrunk picture fits");
  }
  if (const auto traced = tracing::trace_text(file)) check(*traced);

  const int width = size == 0 ? 1 : 1 + data[0] % 32;
  tracing::Mask mask(width, static_cast<int>(std::min<std::size_t>(size, 4096)) / width);
  std::copy_n(data, mask.ink.size(), mask.ink.begin());
  if (const auto outline = tracing::outline_of(mask))
    check({*outline, {{}, {static_cast<float>(mask.width), static_cast<float>(mask.height)}}});
  return 0;
}
