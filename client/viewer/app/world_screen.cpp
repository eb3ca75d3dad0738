#include "client/viewer/app/world_screen.hpp"

#include <cmath>

#include "client/viewer/games/board.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer {
namespace {

std::optional<Viewpoint> viewpoint_of(sf::Keyboard::Key key) {
  if (key == sf::Keyboard::D) return Viewpoint::ground;
  if (key == sf::Keyboard::A) return Viewpoint::above;
  if (key == sf::Keyboard::T) return Viewpoint::follow;
  if (key == sf::Keyboard::Y) return Viewpoint::ride;
  return std::nullopt;
}

}  // namespace

WorldScreen::WorldScreen(ScreenContext& shared)
    : context(shared), camera(shared.options.view), shows_controls_(!shared.options.hide_ui) {}

bool WorldScreen::show(const std::vector<sf::Event>& events, Time now) {
  scene_ = &scene_at(now);
  if (context.frame_time) budget.note_frame(*context.frame_time, scene().boids.size());
  make_way_for_game();
  arrange();
  for (const sf::Event& event : events) handle(event);
  arrange();
  const Preferences preferences = with_suggestions(context.preferences, replica());
  is_playing() ? framing.chase(camera, scene(), replica().own_player()->id())
               : framing.steer(camera, replica(), scene(), context.preferences, inspected());
  Marks marks = act(now);
  marks.is_editing = marks.is_editing && shows_controls_;
  for (const Rect& each : covered) {
    marks.game.controls_height = std::max(
        marks.game.controls_height, (layout_.world.max.y - each.min.y) * context.pixels_to_a_point);
  }
  history.note(scene());

  const DrawContext frame{replica(), scene(), camera, preferences, marks, now, budget.boids()};
  if (replica().session.empty()) {
    context.painter.paint_backdrop(context.target, preferences);
  } else {
    context.painter.paint(context.target, frame);
    const float to_points = 1 / context.pixels_to_a_point;
    for (const auto& [kind, text, area, is_own] : context.painter.labels())
      ui::list_control(kind, text, {area.min * to_points, area.max * to_points}, is_own);
  }
  context.speaker.hear(scene(), replica(), preferences.mute ? 0 : preferences.volume / 100, now);

  if (!replica().session.empty()) ui::list_control("world", "", layout_.world);
  covered.clear();
  if (shows_controls_) show_controls(layout_);
  if (has_live_game() && !is_bare()) show_game_controls(layout_.world);
  show_dialogs();
  file_chooser.show();
  const bool has_timed_text = show_overlay(frame);
  if (shows_help) {
    const auto [heading, own] = shortcuts();
    shows_help = ui::show_help(heading, own);
  }
  return has_timed_text;
}

void WorldScreen::make_way_for_game() {
  const v1::Game::Phase phase = replica().game.phase();
  if (std::exchange(phase_, phase) != phase && phase == v1::Game::PHASE_COUNTDOWN &&
      has_live_game())
    shows_controls_ = false;
  const std::pair present{replica().layout.scenario(), has_live_game()};
  const auto [name, had_game] = std::exchange(scenario_, present);
  if (present == std::pair(name, had_game) || (!had_game && !has_live_game())) return;
  // An admin who makes a game of the present world keeps the panel in which they are doing it.
  if (has_live_game() && replica().is_admin() && present.first == name) return;
  shows_controls_ = !context.options.hide_ui && !has_live_game();
}

void WorldScreen::arrange() {
  layout_ =
      ui::Layout::of(ui::window_size(), shows_controls_, context.preferences.panel, has_tools());
  if (shows_controls_ && has_editor()) layout_.add_editor();
  if (replica().session.empty()) return;
  const auto pixel = [this](Vec2 point) {
    return Vec2{std::round(point.x * context.pixels_to_a_point),
                std::round(point.y * context.pixels_to_a_point)};
  };
  // A point more, since the controls' edges are rounded another way.
  const Vec2 overlap = shows_controls_ ? Vec2{1, 1} : Vec2{};
  framing.place(camera, replica(), scene(),
                {pixel(layout_.world.min - overlap), pixel(layout_.world.max + overlap)});
}

void WorldScreen::choose(Viewpoint viewpoint) {
  if (camera.is_fixed()) return;
  camera.choose(viewpoint);
  framing.let_go();
  on_camera_moved();
}

void WorldScreen::fit() {
  const bool goes_back = camera.shows_whole_world();
  choose(Viewpoint::orbit);
  if (goes_back) framing.start_over(camera);
}

bool WorldScreen::show_overlay(const DrawContext& frame) {
  Rect area = layout_.world;
  // Creatures stand for their players' pointers.
  if (context.preferences.cursors && (!is_bare() || context.options.kiosk) &&
      scene().creatures.empty() && !board_covers_world(replica().game, frame.marks.game))
    ui::show_cursors(area, frame, context.pixels_to_a_point);
  Rect above_controls = area;
  if (is_in_game())
    above_controls.max.y -= frame.marks.game.controls_height / context.pixels_to_a_point;
  const bool has_notices =
      !is_bare() && ui::show_notices(above_controls, context.feed, frame.now, !is_in_game());
  if (replica().has_game()) area.min.y += 170 * board_unit(area);
  for (const Rect& each : covered) {
    if (each.contains({area.middle().x, area.min.y + 20})) area.min.y = each.max.y;
  }
  if (const Banner said = banner();
      !said.text.empty() && (said.is_trouble ? !context.options.kiosk : shows_controls_))
    area.min.y = ui::show_banner(area, said.text, said.is_trouble);
  if (context.preferences.stats)
    ui::show_stats(area, scene(), context.frames_per_second, traffic());
  return has_notices || context.preferences.stats;
}

/// By position, because ImGui's own answer is a frame old, and a click can come with the move.
bool WorldScreen::is_over_world(Vec2 pixel) const {
  const Vec2 point = pixel * (1 / context.pixels_to_a_point);
  const auto covers = [point](const Rect& each) { return each.contains(point); };
  return layout_.world.contains(point) && std::ranges::none_of(covered, covers) && !shows_help &&
         !replica().session.empty() && (!context.is_modal || is_prompting());
}

void WorldScreen::handle(const sf::Event& event) {
  const std::optional<Vec2> pixel = pointer_of(event);
  if (event.type == sf::Event::KeyPressed) is_shortcut_ = event.key.control;
  if (event.type == sf::Event::KeyReleased) {
    take_key(event.key.code, false);
  } else if (event.type == sf::Event::KeyPressed && !event.key.alt &&
             (!context.is_modal || (event.key.control && is_prompting()))) {
    event.key.control ? on_key_with_control(event.key) : press(event.key);
  } else if (event.type == sf::Event::TextEntered && !context.is_modal && !is_shortcut_) {
    type(event.text.unicode);
  } else if (event.type == sf::Event::MouseWheelScrolled) {
    if (event.mouseWheelScroll.wheel == sf::Mouse::VerticalWheel && is_over_world(*pixel))
      camera.zoom(std::pow(1.2F, event.mouseWheelScroll.delta), *pixel);
  } else if (pixel) {
    on_mouse(event, *pixel, is_over_world(*pixel));
  } else if (event.type == sf::Event::MouseLeft || event.type == sf::Event::LostFocus) {
    on_mouse(event, {}, false);
  }
}

void WorldScreen::press(const sf::Event::KeyEvent& key) {
  using Keys = sf::Keyboard;
  if (take_key(key.code, true)) return;
  Preferences& preferences = context.preferences;
  if (key.code >= Keys::Left && key.code <= Keys::Down) {
    constexpr std::array<Vec2, 4> ways{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
    camera.pan(ways[static_cast<std::size_t>(key.code - Keys::Left)] *
               (camera.picture().size().y / 6));
    on_camera_moved();
  } else if (key.code == Keys::F) {
    fit();
  } else if (const auto chosen = viewpoint_of(key.code)) {
    if (camera.perspective() || chosen == Viewpoint::follow) return choose(*chosen);
    context.feed.tell("That view is for a world with depth, and this one is flat");
  } else if (key.code == Keys::M) {
    preferences.mute = !preferences.mute;
  } else if (key.code == Keys::O) {
    preferences.stats = !preferences.stats;
  } else if (key.code == Keys::H || key.code == Keys::F1 ||
             (key.code == Keys::Escape && shows_help)) {
    shows_help = !shows_help;
  } else if (key.code == Keys::Tab) {
    toggle_controls();
    if (!shows_controls_ && !has_live_game()) context.feed.tell("Tab brings the controls back");
  } else {
    on_key(key.code);
  }
}

/// By the character and not the key, since keyboards put these in different places. But a character
/// that means nothing here stands for what a US keyboard has in its place.
void WorldScreen::type(char32_t character) {
  const bool is_latin = character < 0x80 && std::isalnum(static_cast<int>(character)) != 0;
  if (!is_latin && std::u32string_view(U" +=-?[].,").find(character) == std::u32string_view::npos)
    character = static_cast<char32_t>(context.desktop.us_character(character));
  if (character == '+' || character == '=' || character == '-') {
    camera.zoom(character == '-' ? 1 / 1.4F : 1.4F, camera.picture().middle());
  } else if (character == '?') {
    shows_help = !shows_help;
  } else {
    on_character(character);
  }
}

}  // namespace boids::viewer
