#include "client/viewer/app/desktop.hpp"

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "common/core/os/system.hpp"
#include "common/core/text.hpp"

// Last, because Xlib defines macros with common names.
#include <GL/glx.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <xkbcommon/xkbcommon.h>

namespace boids::viewer {
namespace {

class X11Desktop final : public Desktop {
 public:
  explicit X11Desktop(Display* display) : display_(display) {}
  X11Desktop(const X11Desktop&) = delete;
  X11Desktop& operator=(const X11Desktop&) = delete;
  ~X11Desktop() override { XCloseDisplay(display_); }

  /// False if the display has no visual that OpenGL can draw in.
  bool choose_visual() {
    std::array wanted{GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 1, 0};
    visual_.reset(glXChooseVisual(display_, DefaultScreen(display_), wanted.data()));
    return visual_ != nullptr;
  }

  Area whole() const override {
    XWindowAttributes attributes{};
    XGetWindowAttributes(display_, root(), &attributes);
    return {0, 0, static_cast<unsigned>(attributes.width),
            static_cast<unsigned>(attributes.height)};
  }

  unsigned long create_window(Area area, bool has_frame) override {
    XSetWindowAttributes attributes{};
    attributes.colormap = XCreateColormap(display_, root(), visual_->visual, AllocNone);
    attributes.event_mask = ExposureMask | StructureNotifyMask | PropertyChangeMask;
    window_ = XCreateWindow(display_, root(), area.x, area.y, area.width, area.height, 0,
                            visual_->depth, InputOutput, visual_->visual,
                            CWBorderPixel | CWColormap | CWEventMask, &attributes);
    std::string program = "boids-viewer";
    std::string title = "Boids";
    XClassHint names{program.data(), title.data()};
    XSizeHints place{.flags = USPosition, .x = area.x, .y = area.y};
    XWMHints focus{.flags = InputHint, .input = True};
    Xutf8SetWMProperties(display_, window_, title.c_str(), title.c_str(), nullptr, 0, &place,
                         &focus, &names);
    if (!has_frame) {
      // The first number says that the third, the set of decorations, is given.
      const std::array<long, 5> hints{2, 0, 0, 0, 0};
      XChangeProperty(display_, window_, atom("_MOTIF_WM_HINTS"), atom("_MOTIF_WM_HINTS"), 32,
                      PropModeReplace, reinterpret_cast<const unsigned char*>(hints.data()),
                      hints.size());
    }
    XSync(display_, False);  // SFML has a connection of its own.
    return window_;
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
      if (event.type == ClientMessage && event.xclient.message_type == atom("WM_PROTOCOLS"))
        answer_window_manager(event);
    }
    return any;
  }

  bool is_minimised() const override { return unmapped_ || iconic_; }
  bool is_asked_to_close() const override { return asked_to_close_; }

  bool ask_for_fullscreen(bool fullscreen) override {
    if (!first_value(root(), "_NET_SUPPORTING_WM_CHECK")) return false;
    XEvent event{};
    event.xclient.type = ClientMessage;
    event.xclient.window = window_;
    event.xclient.message_type = atom("_NET_WM_STATE");
    event.xclient.format = 32;
    event.xclient.data.l[0] = fullscreen ? 1 : 0;
    event.xclient.data.l[1] = static_cast<long>(atom("_NET_WM_STATE_FULLSCREEN"));
    tell_window_manager(event);
    return true;
  }

  char us_character(char32_t typed) const override {
    // By key code, from the key of the 1 on.
    constexpr KeyCode first_code = 10;
    constexpr std::string_view us_keys = "1234567890-=  qwertyuiop[]  asdfghjkl;'   zxcvbnm,./";
    int per_key = 0;
    const std::unique_ptr<KeySym, int (*)(void*)> symbols(
        XGetKeyboardMapping(display_, first_code, us_keys.size(), &per_key), XFree);
    // A key's first four symbols are those of two layouts, each without and with Shift.
    for (int column = 0; symbols && column < std::min(per_key, 4); column += typed < 0x80 ? 2 : 1) {
      for (int key = 0; const char us_key : us_keys) {
        const auto symbol = static_cast<xkb_keysym_t>(symbols.get()[per_key * key++ + column]);
        if (us_key != ' ' && xkb_keysym_to_utf32(symbol) == typed) return us_key;
      }
    }
    return 0;
  }

 private:
  ::Window root() const { return DefaultRootWindow(display_); }
  Atom atom(const char* name) const { return XInternAtom(display_, name, False); }

  void tell_window_manager(XEvent event) const {
    XSendEvent(display_, root(), False, SubstructureRedirectMask | SubstructureNotifyMask, &event);
    XFlush(display_);
  }

  /// SFML declares both of these protocols for the window.
  void answer_window_manager(XEvent event) {
    const auto protocol = static_cast<Atom>(event.xclient.data.l[0]);
    if (protocol == atom("WM_DELETE_WINDOW")) asked_to_close_ = true;
    if (protocol == atom("_NET_WM_PING")) {
      event.xclient.window = root();
      tell_window_manager(event);
    }
  }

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
  std::unique_ptr<XVisualInfo, int (*)(void*)> visual_{nullptr, XFree};
  ::Window window_ = 0;
  bool asked_to_close_ = false;
  bool unmapped_ = false;
  bool iconic_ = false;
};

}  // namespace

Result<std::unique_ptr<Desktop>> Desktop::connect(const std::string& advice) {
  const std::string name = environment("DISPLAY");
  if (name.empty()) return Error{"there is no display: DISPLAY is not set" + advice};
  Display* const display = XOpenDisplay(name.c_str());
  if (display == nullptr) return Error{"cannot open the display " + in_quotes(name) + advice};
  auto desktop = std::make_unique<X11Desktop>(display);
  if (!desktop->choose_visual())
    return Error{"the display " + in_quotes(name) + " has no OpenGL" + advice};
  return {std::move(desktop)};
}

}  // namespace boids::viewer
