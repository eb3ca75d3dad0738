#include "client/viewer/display.hpp"

#include <cstdlib>
#include <string>

#include "common/core/text.hpp"

// Last, because Xlib defines macros with common names.
#include <X11/Xlib.h>

namespace boids::viewer {

Result<std::shared_ptr<void>> connect_to_display() {
  const std::string advice = ". Run it on a desktop, or follow the flock with 'boidsctl watch'";
  const char* const name = std::getenv("DISPLAY");
  if (name == nullptr || *name == '\0')
    return Error{"there is no display: DISPLAY is not set" + advice};
  Display* const display = XOpenDisplay(name);
  if (display == nullptr) return Error{"cannot open the display " + in_quotes(name) + advice};
  std::shared_ptr<void> connection(display, XCloseDisplay);
  int unused = 0;
  const bool has_opengl = XQueryExtension(display, "GLX", &unused, &unused, &unused) != 0;
  if (!has_opengl) return Error{"the display " + in_quotes(name) + " has no OpenGL" + advice};
  return connection;
}

}  // namespace boids::viewer
