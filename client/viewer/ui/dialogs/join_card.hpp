#pragma once

#include <string>

#include "common/core/writing/qr_code.hpp"

namespace boids::viewer::ui {

/// An invite that fills the window, to be read or scanned from the back of a room.
class JoinCard {
 public:
  /// `warning` is empty if there is none.
  void open(const std::string& web_link, const std::string& warning);
  bool is_open() const { return is_open_; }
  /// Its code has been closed, or has expired.
  void withdraw_code() { code_.clear(); }
  /// Call each frame.
  void show(std::size_t members);

 private:
  bool is_open_ = false;
  std::string address_;
  std::string code_;
  std::string warning_;
  QrCode qr_code_;
};

}  // namespace boids::viewer::ui
