#include "client/viewer/app/desktop.hpp"

#include <optional>
#include <string>

#include "common/core/system.hpp"
#include "common/core/text.hpp"

// Last, because Xlib defines macros with common names.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace boids::viewer {
namespace {

class X11Desktop final : public Desktop {
 public:
  explicit X11Desktop(Display* display) : display_(display) {}
  X11Desktop(const X11Desktop&) = delete;
  X11Desktop& operator=(const X11Desktop&) = delete;
  ~X11Desktop() override { XCloseDisplay(display_); }

  void watch(unsigned long window) override {
    window_ = window;
    XSelectInput(display_, window_, ExposureMask | StructureNotifyMask | PropertyChangeMask);
    XFlush(display_);
  }

  bool take_exposure() override {
    bool any = false;
    for (XEvent event; XPending(display_) > 0; any = true) {
      XNextEvent(display_, &event);
      if (event.type == MapNotify || event.type == UnmapNotify)
        unmapped_ = event.type == UnmapNotify;
      // A compositor may keep a minimised window mapped, for its thumbnails.
      if (event.type == PropertyNotify && event.xproperty.atom == atom("WM_STATE"))
        iconic_ = first_value(window_, "WM_STATE") == IconicState;
    }
    return any;
  }

  bool is_minimised() const override { return unmapped_ || iconic_; }

  bool ask_for_fullscreen(bool fullscreen) override {
    const ::Window root = DefaultRootWindow(display_);
    if (!first_value(root, "_NET_SUPPORTING_WM_CHECK")) return false;
    XEvent event{};
    event.xclient.type = ClientMessage;
    event.xclient.window = window_;
    event.xclient.message_type = atom("_NET_WM_STATE");
    event.xclient.format = 32;
    event.xclient.data.l[0] = fullscreen ? 1 : 0;
    event.xclient.data.l[1] = static_cast<long>(atom("_NET_WM_STATE_FULLSCREEN"));
    XSendEvent(display_, root, False, SubstructureRedirectMask | SubstructureNotifyMask, &event);
    XFlush(display_);
    return true;
  }

 private:
  Atom atom(const char* name) const { return XInternAtom(display_, name, False); }

  std::optional<long> first_value(::Window window, const char* property) const {
    Atom type = 0;
    int format = 0;
    unsigned long count = 0;
    unsigned long rest = 0;
    unsigned char* data = nullptr;
    XGetWindowProperty(display_, window, atom(property), 0, 1, False, AnyPropertyType, &type,
                       &format, &count, &rest, &data);
    std::optional<long> value;
    if (count > 0 && format == 32) value = *reinterpret_cast<const long*>(data);
    if (data != nullptr) XFree(data);
    return value;
  }

  Display* display_;
  ::Window window_ = 0;
  bool unmapped_ = false;
  bool iconic_ = false;
};

}  // namespace

Result<std::unique_ptr<Desktop>> Desktop::connect() {
  const std::string advice = ". Run it on a desktop, or follow the flock with 'boidsctl watch'";
  const std::string name = environment("DISPLAY");
  if (name.empty()) return Error{"there is no display: DISPLAY is not set" + advice};
  Display* const display = XOpenDisplay(name.c_str());
  if (display == nullptr) return Error{"cannot open the display " + in_quotes(name) + advice};
  std::unique_ptr<Desktop> desktop = std::make_unique<X11Desktop>(display);
  int unused = 0;
  const bool has_opengl = XQueryExtension(display, "GLX", &unused, &unused, &unused) != 0;
  if (!has_opengl) return Error{"the display " + in_quotes(name) + " has no OpenGL" + advice};
  return desktop;
}

}  // namespace boids::viewer
