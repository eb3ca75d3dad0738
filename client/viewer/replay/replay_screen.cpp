#include "client/viewer/replay/replay_screen.hpp"

#include <filesystem>

#include "client/recording/summary.hpp"
#include "client/viewer/ui/panel/panel.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {

ReplayScreen::ReplayScreen(ScreenContext& shared, recording::Player player)
    : WorldScreen(shared), player_(std::move(player)) {
  replay_ = {.length = player_.reader().length(), .loops = shared.options.hide_ui};
  if (player_.reader().is_cut())
    shared.feed.warn("This recording was cut short, and plays up to the cut");
}

std::string ReplayScreen::title() const {
  return printable(std::filesystem::path(context.options.recording).filename().string());
}

Time ReplayScreen::update(Time now, bool is_seen) {
  const Duration elapsed = now - std::exchange(updated_at_, now).value_or(now);
  if (!context.options.kiosk &&
      marks_.read_on(player_.reader(), now + std::chrono::milliseconds(6)))
    last_moved_ = now;
  if (replay_.paused || replay_.is_held || !is_seen) return last_moved_;
  if (replay_.time >= replay_.length && replay_.loops) replay_.time = {};
  // A machine that cannot decode this fast plays slower, instead of falling ever further behind.
  skip(from_seconds(std::min(to_seconds(elapsed), 0.25) * replay_.speed));
  played_to_ = replay_.time;
  replay_.paused = replay_.time >= replay_.length && !replay_.loops;
  return last_moved_ = now;
}

void ReplayScreen::skip(Duration by) {
  replay_.time = std::clamp(replay_.time + by, Duration(), replay_.length);
}

const sdk::Scene& ReplayScreen::scene_at(Time /*now*/) {
  if (replay_.is_held ||
      (replay_.time > shown_time_ + snapshot_interval && replay_.time != played_to_))
    context.painter.forget_trails();
  if (replay_.time < std::exchange(shown_time_, replay_.time)) context.feed = {};
  return player_.scene_at(replay_.time,
                          [this](const v1::Event& event) { context.feed.add(event); });
}

void ReplayScreen::show_controls(const ui::Layout& layout) {
  const ui::BarAction action =
      ui::show_replay_bar(layout.top, replica(), scene(), replay_, context.preferences);
  if (action == ui::BarAction::fit) fit();
  if (action == ui::BarAction::help) shows_help = true;
  ui::show_timeline(layout.bottom, scene(), replay_, marks_);
  if (layout.panel.empty()) return;
  ui::show_panel(
      layout.panel,
      {{"Look", [&] { ui::show_look_tab(context.preferences, replica(), file_chooser); }},
       {"Plots", [&] { ui::show_plots_tab(history, replica()); }},
       {"Events",
        [&] {
          if (context.feed.notices().empty()) ui::text("Nothing has happened yet.", ui::dim_colour);
          ui::show_feed(context.feed);
        }}},
      tab);
}

WorldScreen::Banner ReplayScreen::banner() const {
  if (replay_.paused && replay_.time >= replay_.length) return {"The end. Space plays it again"};
  if (player_.is_in_gap()) return {"This part of the file is damaged", true};
  return {replica().pace.paused() ? "The world was paused here" : ""};
}

std::pair<std::string, ui::Shortcuts> ReplayScreen::shortcuts() const {
  return {"Recording",
          {{"Drag", "Pan, or in depth orbit"},
           {"J, K", "Five seconds back, on"},
           {", .", "One snapshot back, on"},
           {"N, P", "To the next event, the last"},
           {"Home, End", "To the start, the end"},
           {"L", "Loop"}}};
}

void ReplayScreen::on_key(sf::Keyboard::Key key) {
  using Keys = sf::Keyboard;
  if (key == Keys::Space) replay_.toggle_pause();
  if (key == Keys::J || key == Keys::K) skip(std::chrono::seconds(key == Keys::J ? -5 : 5));
  if (key == Keys::Home) replay_.time = {};
  if (key == Keys::End) replay_.time = replay_.length;
  if (key == Keys::L) replay_.loops = !replay_.loops;
  if (key != Keys::N && key != Keys::P) return;
  // While it plays, the event that has only just passed is not the one to go back to.
  const Duration now = replay_.time;
  const Duration slack = std::chrono::milliseconds(replay_.paused ? 0 : 700);
  for (const auto& [place, mark] : marks_.marks()) {
    if (key == Keys::P ? mark.time < now - slack : mark.time > now && replay_.time == now)
      replay_.time = mark.time;
  }
}

void ReplayScreen::on_character(char32_t character) {
  if (character == '[' || character == ']')
    replay_.speed = ui::next_speed(replay_.speed, character == ']' ? 1 : -1);
  if (character != ',' && character != '.') return;
  replay_.paused = true;
  skip(character == '.' ? snapshot_interval : -snapshot_interval);
}

void ReplayScreen::on_mouse(const sf::Event& event, Vec2 pixel, bool over_world) {
  if (event.type == sf::Event::MouseMoved) {
    if (dragged_from_) camera.drag(pixel - *std::exchange(dragged_from_, pixel));
  } else if (event.type == sf::Event::MouseButtonPressed && over_world) {
    dragged_from_ = pixel;
  } else if (event.type != sf::Event::MouseLeft) {
    dragged_from_.reset();
  }
}

}  // namespace boids::viewer
