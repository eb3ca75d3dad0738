#include "client/viewer/replay_stage.hpp"

#include <filesystem>

#include "client/recording/summary.hpp"
#include "client/viewer/ui/panel.hpp"
#include "client/viewer/ui/tabs.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {

ReplayStage::ReplayStage(Studio& shared, recording::Player player)
    : Stage(shared), player_(std::move(player)) {
  transport_ = {.length = player_.reader().length(), .loops = shared.options.hide_ui};
  if (player_.reader().is_cut())
    shared.feed.warn("This recording was cut short, and plays up to the cut");
}

std::string ReplayStage::title() const {
  return printable(std::filesystem::path(studio.options.recording).filename().string());
}

Time ReplayStage::tend(Time now, bool is_seen) {
  const Duration elapsed = now - std::exchange(tended_, now).value_or(now);
  if (transport_.paused || transport_.is_held || !is_seen) return last_moved_;
  if (transport_.time >= transport_.length && transport_.loops) transport_.time = {};
  // A machine that cannot decode this fast plays slower, instead of falling ever further behind.
  skip(from_seconds(std::min(to_seconds(elapsed), 0.25) * transport_.speed));
  transport_.paused = transport_.time >= transport_.length && !transport_.loops;
  return last_moved_ = now;
}

void ReplayStage::skip(Duration by) {
  transport_.time = std::clamp(transport_.time + by, Duration(), transport_.length);
}

const sdk::Scene& ReplayStage::scene_at(Time /*now*/) {
  if (transport_.time < std::exchange(shown_time_, transport_.time)) studio.feed = {};
  return player_.scene_at(transport_.time,
                          [this](const v1::Event& event) { studio.feed.add(event); });
}

void ReplayStage::show_controls(const ui::Layout& layout) {
  const ui::Wish wish =
      ui::show_replay_bar(layout.top, replica(), scene(), transport_, studio.preferences);
  if (wish == ui::Wish::fit) fit();
  if (wish == ui::Wish::help) shows_help = true;
  ui::show_timeline(layout.bottom, scene(), transport_);
  if (layout.panel.empty()) return;
  ui::show_panel(layout.panel,
                 {{"Look", [&] { ui::show_look_tab(studio.preferences); }},
                  {"Plots", [&] { ui::show_plots_tab(history, replica()); }},
                  {"Events",
                   [&] {
                     if (studio.feed.notices().empty())
                       ui::text("Nothing has happened yet.", ui::dim_colour);
                     for (const Feed::Notice& notice : studio.feed.notices()) ui::text(notice.text);
                   }}},
                 tab);
}

Stage::Banner ReplayStage::banner() const {
  if (transport_.paused && transport_.time >= transport_.length)
    return {"The end. Space plays it again"};
  if (player_.is_in_gap()) return {"This part of the file is damaged", true};
  return {replica().pace.paused() ? "The world was paused here" : ""};
}

std::pair<std::string, ui::Shortcuts> ReplayStage::shortcuts() const {
  return {"Recording",
          {{"Drag", "Pan"},
           {"J, K", "Five seconds back, on"},
           {", .", "One snapshot back, on"},
           {"Home, End", "To the start, the end"},
           {"L", "Loop"}}};
}

void ReplayStage::on_key(sf::Keyboard::Key key) {
  using Keys = sf::Keyboard;
  if (key == Keys::Space) transport_.toggle_pause();
  if (key == Keys::J || key == Keys::K) skip(std::chrono::seconds(key == Keys::J ? -5 : 5));
  if (key == Keys::Home) transport_.time = {};
  if (key == Keys::End) transport_.time = transport_.length;
  if (key == Keys::L) transport_.loops = !transport_.loops;
}

void ReplayStage::on_character(char32_t character) {
  if (character == '[' || character == ']')
    transport_.speed = ui::next_speed(transport_.speed, character == ']' ? 1 : -1);
  if (character != ',' && character != '.') return;
  transport_.paused = true;
  skip(character == '.' ? snapshot_interval : -snapshot_interval);
}

void ReplayStage::on_mouse(const sf::Event& event, Vec2 pixel, bool over_world) {
  if (event.type == sf::Event::MouseMoved) {
    if (dragged_from_) camera.pan(pixel - *std::exchange(dragged_from_, pixel));
  } else if (event.type == sf::Event::MouseButtonPressed && over_world) {
    dragged_from_ = pixel;
  } else if (event.type != sf::Event::MouseLeft) {
    dragged_from_.reset();
  }
}

}  // namespace boids::viewer
