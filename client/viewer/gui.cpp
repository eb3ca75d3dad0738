#include "client/viewer/gui.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <utility>

#include <SFML/OpenGL.hpp>
#include <imgui.h>

namespace boids::viewer {
namespace {

using Key = sf::Keyboard::Key;

/// The keys that editing a number needs.
constexpr std::array<std::pair<ImGuiKey, Key>, 9> editing_keys{{
    {ImGuiKey_LeftArrow, Key::Left},
    {ImGuiKey_RightArrow, Key::Right},
    {ImGuiKey_Home, Key::Home},
    {ImGuiKey_End, Key::End},
    {ImGuiKey_Delete, Key::Delete},
    {ImGuiKey_Backspace, Key::Backspace},
    {ImGuiKey_Enter, Key::Enter},
    {ImGuiKey_Escape, Key::Escape},
    {ImGuiKey_A, Key::A},
}};

/// ImGui's own font is a tiny bitmap, so use the system's DejaVu if there is one.
void load_font(ImFontAtlas& fonts) {
  static constexpr std::array<ImWchar, 7> latin_greek_cyrillic{0x20,   0x24f,  0x370, 0x4ff,
                                                               0xfffd, 0xfffd, 0};
  for (const char* path : {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                           "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                           "/usr/share/fonts/TTF/DejaVuSans.ttf"}) {
    std::error_code unreadable;
    if (!std::filesystem::exists(path, unreadable)) continue;
    fonts.AddFontFromFileTTF(path, 15, nullptr, latin_greek_cyrillic.data());
    return;
  }
}

void set_style(ImGuiStyle& style) {
  style.WindowBorderSize = 0;
  style.WindowPadding = {12, 10};
  style.FrameRounding = style.GrabRounding = 3;
  style.ItemSpacing = {8, 5};
  const auto paint = [&style](std::initializer_list<ImGuiCol> parts, ImU32 colour) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint({ImGuiCol_WindowBg, ImGuiCol_PopupBg}, IM_COL32(20, 25, 42, 255));
  paint({ImGuiCol_FrameBg, ImGuiCol_Header}, IM_COL32(36, 44, 70, 255));
  paint({ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered},
        IM_COL32(50, 62, 98, 255));
  paint({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark},
        IM_COL32(60, 120, 200, 255));
  paint({ImGuiCol_TextDisabled}, IM_COL32(140, 150, 175, 255));
}

void draw_list(const ImDrawList& list, float window_height) {
  const ImDrawVert* const vertices = list.VtxBuffer.Data;
  if (vertices == nullptr) return;
  glVertexPointer(2, GL_FLOAT, sizeof(ImDrawVert), &vertices->pos);
  glTexCoordPointer(2, GL_FLOAT, sizeof(ImDrawVert), &vertices->uv);
  glColorPointer(4, GL_UNSIGNED_BYTE, sizeof(ImDrawVert), &vertices->col);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    const ImVec4 clip = command.ClipRect;
    if (clip.z <= clip.x || clip.w <= clip.y) continue;
    glScissor(static_cast<GLint>(clip.x), static_cast<GLint>(window_height - clip.w),
              static_cast<GLsizei>(clip.z - clip.x), static_cast<GLsizei>(clip.w - clip.y));
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                   sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                   list.IdxBuffer.Data + command.IdxOffset);
  }
}

ImVec2 gui_point(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

}  // namespace

Gui::Gui(sf::RenderWindow& window) : window_(window) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  for (const auto& [theirs, ours] : editing_keys) io.KeyMap[theirs] = ours;
  set_style(ImGui::GetStyle());

  load_font(*io.Fonts);
  unsigned char* pixels = nullptr;
  int width = 0;
  int height = 0;
  io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
  font_.create(static_cast<unsigned>(width), static_cast<unsigned>(height));
  font_.update(pixels);
  font_.setSmooth(true);
}

Gui::~Gui() { ImGui::DestroyContext(); }

bool Gui::next_event(sf::Event& event) {
  if (std::exchange(frame_is_full_, false) || !window_.pollEvent(event)) return false;
  ImGuiIO& io = ImGui::GetIO();
  switch (event.type) {
    case sf::Event::MouseMoved:
      io.MousePos = gui_point(event.mouseMove.x, event.mouseMove.y);
      break;
    case sf::Event::MouseButtonPressed:
    case sf::Event::MouseButtonReleased:
      io.MousePos = gui_point(event.mouseButton.x, event.mouseButton.y);
      if (event.mouseButton.button <= sf::Mouse::Middle) {
        io.MouseDown[event.mouseButton.button] = event.type == sf::Event::MouseButtonPressed;
      }
      frame_is_full_ = true;
      break;
    case sf::Event::MouseWheelScrolled:
      if (event.mouseWheelScroll.wheel == sf::Mouse::VerticalWheel)
        io.MouseWheel += event.mouseWheelScroll.delta;
      break;
    case sf::Event::KeyPressed:
    case sf::Event::KeyReleased: {
      const bool down = event.type == sf::Event::KeyPressed;
      if (event.key.code != Key::Unknown) io.KeysDown[event.key.code] = down;
      io.KeyCtrl = io.KeysDown[Key::LControl] || io.KeysDown[Key::RControl];
      io.KeyShift = io.KeysDown[Key::LShift] || io.KeysDown[Key::RShift];
      frame_is_full_ = true;
      break;
    }
    case sf::Event::TextEntered:
      if (event.text.unicode >= ' ' && event.text.unicode != 0x7f)
        io.AddInputCharacter(event.text.unicode);
      break;
    case sf::Event::LostFocus:  // The releases will go to another window.
      std::ranges::fill(io.KeysDown, false);
      io.KeyCtrl = io.KeyShift = false;
      break;
    default:
      break;
  }
  return true;
}

void Gui::begin_frame(float seconds_since_last) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(window_.getSize().x),
                    static_cast<float>(window_.getSize().y)};
  io.DeltaTime = std::max(seconds_since_last, 1e-4F);
  ImGui::NewFrame();
}

void Gui::draw() {
  ImGui::Render();
  const ImDrawData& data = *ImGui::GetDrawData();
  window_.resetGLStates();
  glViewport(0, 0, static_cast<GLsizei>(data.DisplaySize.x),
             static_cast<GLsizei>(data.DisplaySize.y));
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glOrtho(0, data.DisplaySize.x, data.DisplaySize.y, 0, -1, 1);
  glMatrixMode(GL_MODELVIEW);
  glLoadIdentity();
  sf::Texture::bind(&font_);
  glEnable(GL_SCISSOR_TEST);
  for (int i = 0; i < data.CmdListsCount; ++i) draw_list(*data.CmdLists[i], data.DisplaySize.y);
  glDisable(GL_SCISSOR_TEST);
  window_.resetGLStates();
}

}  // namespace boids::viewer
