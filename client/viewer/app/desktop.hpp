#pragma once

#include <memory>

#include "common/core/result.hpp"

namespace boids::viewer {

/// What the viewer needs from the desktop that SFML does not offer. All of X11 is behind it.
class Desktop {
 public:
  /// SFML aborts the process if it cannot open a window, so ask this first. Hold on to the result:
  /// an X server with no other client resets itself when a connection closes.
  static Result<std::unique_ptr<Desktop>> connect();
  virtual ~Desktop() = default;

  /// The functions below concern this window.
  virtual void watch(unsigned long window) = 0;
  /// Whether it has been uncovered since the last call, and so must be drawn again.
  virtual bool take_exposure() = 0;
  /// As of the last take_exposure().
  virtual bool is_minimised() const = 0;
  /// False if there is no window manager to ask.
  virtual bool ask_for_fullscreen(bool fullscreen) = 0;
};

}  // namespace boids::viewer
