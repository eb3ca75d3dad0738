#include "common/core/writing/qr_code.hpp"

#include <memory>

#ifdef BOIDS_HAS_QRENCODE
#include <qrencode.h>
#endif

namespace boids {

Result<QrCode> qr_code_of([[maybe_unused]] const std::string& text) {
#ifdef BOIDS_HAS_QRENCODE
  const std::unique_ptr<QRcode, void (*)(QRcode*)> code(
      QRcode_encodeString8bit(text.c_str(), 0, QR_ECLEVEL_L), QRcode_free);
  if (!code) return Error{"the link is too long for a QR code"};
  constexpr std::size_t border = 4;
  const auto side = static_cast<std::size_t>(code->width);
  QrCode rows(side + 2 * border, std::vector<bool>(side + 2 * border));
  for (std::size_t i = 0; i < side * side; ++i)
    rows[border + i / side][border + i % side] = (code->data[i] & 1U) != 0;
  return rows;
#else
  return Error{"there is no QR code, since this program was built without libqrencode"};
#endif
}

}  // namespace boids
