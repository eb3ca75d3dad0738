#include "client/viewer/ui/gui.hpp"

#include <algorithm>
#include <utility>

#include <SFML/OpenGL.hpp>
#include <imgui_internal.h>

#include "client/viewer/draw/sheet.hpp"
#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer {
namespace {

using Key = sf::Keyboard::Key;
using EditingKey = std::pair<ImGuiKey, Key>;

/// A slower frame counts as this long, so that a key that is down for one frame does not repeat.
constexpr float longest_frame_seconds = 0.1F;

/// The keys that editing text needs. The letters count only with Ctrl, and Tab only in a box.
constexpr std::array<EditingKey, 17> editing_keys{{
    {ImGuiKey_LeftArrow, Key::Left},
    {ImGuiKey_RightArrow, Key::Right},
    {ImGuiKey_UpArrow, Key::Up},
    {ImGuiKey_DownArrow, Key::Down},
    {ImGuiKey_Home, Key::Home},
    {ImGuiKey_End, Key::End},
    {ImGuiKey_Delete, Key::Delete},
    {ImGuiKey_Backspace, Key::Backspace},
    {ImGuiKey_Enter, Key::Enter},
    {ImGuiKey_Escape, Key::Escape},
    {ImGuiKey_Tab, Key::Tab},
    {ImGuiKey_A, Key::A},
    {ImGuiKey_C, Key::C},
    {ImGuiKey_V, Key::V},
    {ImGuiKey_X, Key::X},
    {ImGuiKey_Y, Key::Y},
    {ImGuiKey_Z, Key::Z},
}};

/// ImGui does not keep the order of one frame's events. So a click, Ctrl, or a key such as Esc
/// could lose what was typed just before it, and must wait for the next frame.
bool could_lose_typing(const sf::Event& event) {
  if (event.type != sf::Event::KeyPressed) return event.type == sf::Event::MouseButtonPressed;
  const Key key = event.key.code;
  return key == Key::LControl || key == Key::RControl ||
         (key > Key::Z && std::ranges::count(editing_keys, key, &EditingKey::second) > 0);
}

const char* read_clipboard(auto* /*owner*/) {
  static std::string text;
  const auto utf8 = sf::Clipboard::getString().toUtf8();
  text.assign(utf8.begin(), utf8.end());
  return text.c_str();
}

void write_clipboard(auto* /*owner*/, const char* text) {
  const std::string_view utf8 = text;
  sf::Clipboard::setString(sf::String::fromUtf8(utf8.begin(), utf8.end()));
}

#if IMGUI_VERSION_NUM < 18700
void set_up_keys(ImGuiIO& io) {
  for (const auto& [theirs, ours] : editing_keys) io.KeyMap[theirs] = ours;
}
void pass_mouse(ImGuiIO& io, ImVec2 at) { io.MousePos = at; }
void pass_button(ImGuiIO& io, int button, bool down) { io.MouseDown[button] = down; }
void pass_wheel(ImGuiIO& io, float notches) { io.MouseWheel += notches; }
void pass_key(ImGuiIO& io, ImGuiKey key, bool down) { io.KeysDown[io.KeyMap[key]] = down; }
void pass_modifiers(ImGuiIO& io, bool control, bool shift) {
  io.KeyCtrl = control;
  io.KeyShift = shift;
}
#else
/// next_event() spreads events over frames already.
void set_up_keys(ImGuiIO& io) { io.ConfigInputTrickleEventQueue = false; }
void pass_mouse(ImGuiIO& io, ImVec2 at) { io.AddMousePosEvent(at.x, at.y); }
void pass_button(ImGuiIO& io, int button, bool down) { io.AddMouseButtonEvent(button, down); }
void pass_wheel(ImGuiIO& io, float notches) { io.AddMouseWheelEvent(0, notches); }
void pass_key(ImGuiIO& io, ImGuiKey key, bool down) { io.AddKeyEvent(key, down); }
void pass_modifiers(ImGuiIO& io, bool control, bool shift) {
  io.AddKeyEvent(ImGuiMod_Ctrl, control);
  io.AddKeyEvent(ImGuiMod_Shift, shift);
}
#endif

/// ImGui's own font is a tiny bitmap, so use the system's DejaVu if there is one.
void add_font(ImFontAtlas& fonts, ui::Font font, float scale) {
  const float pixels = ui::font_sizes[static_cast<std::size_t>(font)] * scale;
  // All the font's alphabets; punctuation; symbols, such as stars and hearts; joined Arabic;
  // U+FFFD.
  static constexpr std::array<ImWchar, 13> scripts{0x20,   0x1fff, 0x2d00, 0x2d7f, 0x2010,
                                                   0x203a, 0x2600, 0x27bf, 0xfe70, 0xfefc,
                                                   0xfffd, 0xfffd, 0};
  static constexpr std::array<ImWchar, 3> ascii{0x20, 0x7e, 0};
  ImFontConfig settings;
  settings.SizePixels = pixels;
  settings.OversampleH = pixels < 24 ? 2 : 1;
  settings.RasterizerMultiply = 1.1F;
  if (font_path().empty()) {
    fonts.AddFontDefault(&settings);
  } else {
    fonts.AddFontFromFileTTF(font_path().c_str(), pixels, &settings,
                             font < ui::Font::title ? scripts.data() : ascii.data());
  }
}

void draw_list(const ImDrawList& list, float window_height, float scale) {
  const ImDrawVert* const vertices = list.VtxBuffer.Data;
  if (vertices == nullptr) return;
  glVertexPointer(2, GL_FLOAT, sizeof(ImDrawVert), &vertices->pos);
  glTexCoordPointer(2, GL_FLOAT, sizeof(ImDrawVert), &vertices->uv);
  glColorPointer(4, GL_UNSIGNED_BYTE, sizeof(ImDrawVert), &vertices->col);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    const auto pixel = [scale](float points) {
      return static_cast<GLint>(std::lround(points * scale));
    };
    const ImVec4 clip = command.ClipRect;
    if (clip.z <= clip.x || clip.w <= clip.y) continue;
    glScissor(pixel(clip.x), pixel(window_height) - pixel(clip.w), pixel(clip.z) - pixel(clip.x),
              pixel(clip.w) - pixel(clip.y));
    sf::Texture::bind(std::bit_cast<const sf::Texture*>(command.GetTexID()));
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                   sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                   list.IdxBuffer.Data + command.IdxOffset);
  }
}

}  // namespace

Gui::Gui(Window& window) : window_(window) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  // next_event() puts a double click's presses three frames apart, however slow they are.
  ImGui::GetIO().MouseDoubleClickTime = 4 * longest_frame_seconds;
  set_up_keys(ImGui::GetIO());
#if IMGUI_VERSION_NUM < 19110
  ImGui::GetIO().GetClipboardTextFn = read_clipboard;
  ImGui::GetIO().SetClipboardTextFn = write_clipboard;
#else
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = read_clipboard;
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = write_clipboard;
#endif
  ui::set_style(ImGui::GetStyle());
}

Gui::~Gui() { ImGui::DestroyContext(); }

void Gui::set_scale(float scale) {
  if (std::exchange(scale_, scale) == scale) return;
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  for (std::size_t i = 0; i < ui::font_sizes.size(); ++i)
    add_font(*io.Fonts, static_cast<ui::Font>(i), scale);
  io.FontGlobalScale = 1 / scale;
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
  font_.create(static_cast<unsigned>(width), static_cast<unsigned>(height));
  font_.update(pixels);
  font_.setSmooth(true);
  io.Fonts->SetTexID(ui::id_of(font_));
}

bool Gui::next_event(sf::Event& event) {
  if (frames_to_finish_ > 0) {
    --frames_to_finish_;
    return false;
  }
  if (is_moving_focus_) return false;
  if (held_back_) {
    event = *std::exchange(held_back_, std::nullopt);
  } else if (!window_.poll(event)) {
    return false;
  }
  if (could_lose_typing(event) && std::exchange(has_typing_, false)) {
    held_back_ = event;
    return false;
  }
  ImGuiIO& io = ImGui::GetIO();
  if (const auto pixel = pointer_of(event)) pass_mouse(io, {pixel->x / scale_, pixel->y / scale_});
  switch (event.type) {
    case sf::Event::MouseLeft:
      if (!ImGui::IsAnyMouseDown()) pass_mouse(io, {-FLT_MAX, -FLT_MAX});
      break;
    case sf::Event::MouseButtonPressed:
    case sf::Event::MouseButtonReleased:
      if (event.mouseButton.button <= sf::Mouse::Middle)
        pass_button(io, event.mouseButton.button, event.type == sf::Event::MouseButtonPressed);
      // A list that a click opens takes a frame to be laid out.
      frames_to_finish_ = event.type == sf::Event::MouseButtonPressed ? 1 : 2;
      break;
    case sf::Event::MouseWheelScrolled:
      if (event.mouseWheelScroll.wheel == sf::Mouse::VerticalWheel)
        pass_wheel(io, event.mouseWheelScroll.delta);
      break;
    case sf::Event::KeyPressed:
    case sf::Event::KeyReleased:
      tell_of_key(event.key, event.type == sf::Event::KeyPressed);
      break;
    case sf::Event::TextEntered:
      has_typing_ = true;
      if (event.text.unicode >= ' ' && event.text.unicode != 0x7f)
        io.AddInputCharacter(event.text.unicode);
      // X and Z open a box. What is typed straight afterwards waits until that has the keyboard.
      if (!ImGui::IsAnyItemActive() &&
          std::u32string_view(U"xXzZ").find(event.text.unicode) != std::u32string_view::npos)
        frames_to_finish_ = 4;
      break;
    case sf::Event::LostFocus:  // The releases will go to another window.
      for (const auto& [theirs, ours] : editing_keys) pass_key(io, theirs, false);
      keys_down_ = {};
      pass_modifiers(io, false, false);
      break;
    default:
      break;
  }
  return true;
}

void Gui::tell_of_key(const sf::Event::KeyEvent& key, bool down) {
  // An event gives the modifiers as they were before it.
  const bool is_control = key.code == Key::LControl || key.code == Key::RControl;
  const bool is_shift = key.code == Key::LShift || key.code == Key::RShift;
  pass_modifiers(ImGui::GetIO(), is_control ? down : key.control, is_shift ? down : key.shift);
  const auto known = std::ranges::find(editing_keys, key.code, &EditingKey::second);
  if (known == editing_keys.end()) return;
  down = down && (key.code > Key::Z || key.control) &&
         (key.code != Key::Tab || ImGui::GetIO().WantTextInput);
  if (std::exchange(keys_down_[static_cast<std::size_t>(key.code)], down) == down) return;
  pass_key(ImGui::GetIO(), known->first, down);
  frames_to_finish_ = 1;
}

void Gui::begin_frame(float seconds_since_last) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {window_.size().x / scale_, window_.size().y / scale_};
  io.DeltaTime = std::clamp(seconds_since_last, 1e-4F, longest_frame_seconds);
  has_typing_ = false;
  ImGui::NewFrame();
}

void Gui::draw() {
  // Never twice in a row, or the release of a Tab that repeats in every frame would not be read.
  is_moving_focus_ = !is_moving_focus_ && ImGui::GetCurrentContext()->NavMoveSubmitted;
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  window_.target().resetGLStates();
  glViewport(0, 0, static_cast<GLsizei>(window_.size().x), static_cast<GLsizei>(window_.size().y));
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glOrtho(0, data.DisplaySize.x, data.DisplaySize.y, 0, -1, 1);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  glEnable(GL_SCISSOR_TEST);
  for (int i = 0; i < data.CmdListsCount; ++i)
    draw_list(*data.CmdLists[i], data.DisplaySize.y, scale_);
  glDisable(GL_SCISSOR_TEST);
  window_.target().resetGLStates();
}

}  // namespace boids::viewer
