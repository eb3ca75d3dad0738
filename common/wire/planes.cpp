#include "common/wire/planes.hpp"

#include <algorithm>
#include <memory>

#include <zstd.h>

#include "common/core/wide_loops.hpp"

namespace boids::wire {
namespace {

constexpr int max_planes = 8;

std::uint32_t zigzag(std::uint32_t value) { return (value << 1U) ^ (0U - (value >> 31U)); }
std::uint32_t unzigzag(std::uint32_t value) { return (value >> 1U) ^ (0U - (value & 1U)); }

ZSTD_CCtx* compressor() {
  static thread_local const auto context = [] {
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> made(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(made.get(), ZSTD_c_compressionLevel, 1);
    // Nearly all the gain is from its Huffman coding. A short match in noise costs more than it
    // saves, and only long runs of zeros are worth finding.
    ZSTD_CCtx_setParameter(made.get(), ZSTD_c_minMatch, 7);
    ZSTD_CCtx_setParameter(made.get(), ZSTD_c_hashLog, 6);
    return made;
  }();
  return context.get();
}

ZSTD_DCtx* decompressor() {
  static thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(
      ZSTD_createDCtx(), ZSTD_freeDCtx);
  return context.get();
}

std::span<std::uint8_t> plane_scratch(std::size_t size) {
  static thread_local std::vector<std::uint8_t> bytes;
  bytes.resize(size);
  return bytes;
}

}  // namespace

void write_plane(std::span<const std::uint8_t> bytes, std::string& out,
                 std::size_t least_to_compress) {
  if (bytes.size() >= least_to_compress) {
    out.resize(ZSTD_compressBound(bytes.size()));
    const std::size_t size =
        ZSTD_compress2(compressor(), out.data(), out.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) == 0 && size < bytes.size()) {
      out.resize(size);
      return;
    }
  }
  out.assign(bytes.begin(), bytes.end());
}

Result<> read_plane(const std::string& plane, std::span<std::uint8_t> bytes) {
  if (plane.size() == bytes.size()) {
    std::ranges::copy(plane, bytes.begin());
  } else if (bytes.empty() || ZSTD_decompressDCtx(decompressor(), bytes.data(), bytes.size(),
                                                  plane.data(), plane.size()) != bytes.size()) {
    return Error{"a plane does not hold as many bytes as it should"};
  }
  return Done{};
}

// These loops use plain pointers: a store of a byte could change a vector's own pointer, for all
// the compiler knows, and then it would not vectorise them.

BOIDS_WIDE_LOOPS void write_pairs(const Pairs& pairs, v1::Planes& out,
                                  std::size_t least_to_compress) {
  const std::size_t count = pairs.size();
  const std::uint32_t* const a = pairs.a.data();
  const std::uint32_t* const b = pairs.b.data();
  std::uint32_t used_bits = 0;
  for (std::size_t i = 0; i < count; ++i) used_bits |= zigzag(a[i]) | zigzag(b[i]);
  const std::span<std::uint8_t> plane = plane_scratch(count);
  std::uint8_t* const bytes = plane.data();
  for (unsigned shift = 0; shift < 32 && used_bits >> shift != 0; shift += 4) {
    for (std::size_t i = 0; i < count; ++i)
      bytes[i] = static_cast<std::uint8_t>((zigzag(a[i]) >> shift & 15U) |
                                           (zigzag(b[i]) >> shift & 15U) << 4U);
    write_plane(plane, *out.add_planes(), least_to_compress);
  }
}

BOIDS_WIDE_LOOPS Result<> read_pairs(const v1::Planes& planes, std::size_t count, Pairs& pairs) {
  if (planes.planes_size() > max_planes) return Error{"a column has too many planes"};
  pairs.a.assign(count, 0);
  pairs.b.assign(count, 0);
  std::uint32_t* const a = pairs.a.data();
  std::uint32_t* const b = pairs.b.data();
  const std::span<std::uint8_t> plane = plane_scratch(count);
  const std::uint8_t* const bytes = plane.data();
  for (unsigned shift = 0; const std::string& each : planes.planes()) {
    TRY(read_plane(each, plane));
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t byte = bytes[i];
      a[i] |= (byte & 15U) << shift;
      b[i] |= (byte >> 4U) << shift;
    }
    shift += 4;
  }
  for (std::size_t i = 0; i < count; ++i) {
    a[i] = unzigzag(a[i]);
    b[i] = unzigzag(b[i]);
  }
  return Done{};
}

}  // namespace boids::wire
