#include "common/recording/format.hpp"

#include <memory>

#include <boost/endian.hpp>
#include <zstd.h>

#include "common/core/require.hpp"

namespace boids::recording {
namespace {

std::string bytes_of(std::size_t number) {
  const boost::endian::little_uint32_buf_t bytes(static_cast<std::uint32_t>(number));
  return {bytes.data(), bytes.data() + number_bytes};
}

}  // namespace

std::string preamble(const std::string& mark) {
  return std::string(magic) + bytes_of(format) + mark;
}

std::string section_start(const std::string& mark) { return bytes_of(0) + mark; }

std::string record_of(std::string_view entry) {
  static thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(entry.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), entry.data(), entry.size());
  require(ZSTD_isError(size) == 0, "a buffer of the bound's size is enough");
  return bytes_of(size).append(frame, 0, size);
}

std::uint32_t number_in(std::string_view bytes) {
  return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(bytes.data()));
}

std::optional<std::string> entry_in(std::string_view frame) {
  // Zstandard's error values are larger than the limit too.
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > max_entry_bytes) return std::nullopt;
  std::string entry(size, '\0');
  if (ZSTD_decompress(entry.data(), entry.size(), frame.data(), frame.size()) != size)
    return std::nullopt;
  return entry;
}

}  // namespace boids::recording
