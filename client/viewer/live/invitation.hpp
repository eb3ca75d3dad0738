#pragma once

#include <cmath>
#include <string>

#include "client/viewer/draw/palette.hpp"
#include "client/viewer/feed.hpp"
#include "common/core/text.hpp"
#include "common/core/writing/qr_code.hpp"

namespace boids::viewer {

/// An invite as a room is shown it.
struct Invitation {
  std::string address;
  std::string code;  ///< Empty if there is none, or it has been closed.
  std::string warning;
  QrCode qr_code;

  /// `advice` is empty if there is none.
  static Invitation of(const std::string& web_link, const std::string& advice) {
    const std::string link = printable(web_link);
    const std::size_t hash = std::min(link.find('#'), link.size());
    const std::size_t start = link.starts_with("http://") ? std::string_view("http://").size() : 0;
    const auto drawn = qr_code_of(link);
    return {link.substr(start, hash - start), link.substr(hash),
            as_sentence(drawn || !advice.empty() ? printable(advice) : drawn.error().message),
            drawn ? *drawn : QrCode()};
  }

  /// A long code is only for scanning.
  bool can_be_typed() const { return code.size() <= 10; }

  /// Calls `fill(area, colour)` for the QR code's parts, in whole pixels so that they are alike.
  void draw_qr_code(Vec2 middle, float side, auto fill) const {
    const auto cells = static_cast<float>(std::max<std::size_t>(qr_code.size(), 1));
    const float cell = std::floor(side / cells);
    const auto corner = [&](std::size_t x, std::size_t y) {
      return Vec2{std::floor(middle.x - cell * cells / 2) + cell * static_cast<float>(x),
                  std::floor(middle.y - cell * cells / 2) + cell * static_cast<float>(y)};
    };
    fill(Rect{corner(0, 0), corner(qr_code.size(), qr_code.size())}, Colour{255, 255, 255});
    for (std::size_t y = 0; y < qr_code.size(); ++y) {
      for (std::size_t x = 0; x < qr_code.size(); ++x) {
        if (qr_code[y][x]) fill(Rect{corner(x, y), corner(x + 1, y + 1)}, Colour{});
      }
    }
  }
};

}  // namespace boids::viewer
