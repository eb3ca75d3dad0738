#pragma once

#include <memory>

#include "common/core/result.hpp"

namespace boids::viewer {

/// What the viewer needs from the desktop that SFML does not offer. All of X11 is behind it.
class Desktop {
 public:
  /// SFML aborts the process if it cannot open a window, so ask this first. Hold on to the result:
  /// an X server with no other client resets itself when a connection closes. `advice` ends an
  /// error.
  static Result<std::unique_ptr<Desktop>> connect(const std::string& advice);
  virtual ~Desktop() = default;

  struct Area {
    int x = 0;
    int y = 0;
    unsigned width = 0;
    unsigned height = 0;
  };

  /// All monitors together. SFML's desktop mode is 0×0 on a display without RandR.
  virtual Area whole() const = 0;

  /// Makes a window for SFML to adopt, since with one of its own SFML spins until some of it is
  /// visible. It lasts as long as this object, and the functions below concern it.
  virtual unsigned long create_window(Area area, bool has_frame) = 0;
  /// Whether it has been uncovered since the last call, and so must be drawn again.
  virtual bool take_exposure() = 0;
  /// As of the last take_exposure().
  virtual bool is_minimised() const = 0;
  /// As of the last take_exposure(). A window manager tells only the window's maker, not SFML.
  virtual bool is_asked_to_close() const = 0;
  /// False if there is no window manager to ask.
  virtual bool ask_for_fullscreen(bool fullscreen) = 0;

  /// What a US keyboard has on the key that types this character here. 0 if there is none, and for
  /// an ASCII character that needs Shift.
  virtual char us_character(char32_t typed) const = 0;
};

}  // namespace boids::viewer
