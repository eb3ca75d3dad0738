#include "client/viewer/ui/bars.hpp"

#include "client/recording/summary.hpp"
#include "client/viewer/ui/icons.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer::ui {
namespace {

constexpr std::array<double, 7> usual_speeds{0.1, 0.25, 0.5, 1, 2, 4, 10};

std::optional<double> choose_speed(double speed) {
  std::vector<std::string> names;
  names.reserve(usual_speeds.size());
  for (const double each : usual_speeds) names.push_back(number_text(each) + "×");
  ImGui::SetNextItemWidth(78);
  const auto chosen = combo("##speed", number_text(speed) + "×", names);
  return chosen ? std::optional(usual_speeds[*chosen]) : std::nullopt;
}

void show_window_buttons(Preferences& preferences, BarAction& action) {
  ImGui::SameLine(0, 14);
  if (button("Fit", 36, "Show the whole world (F)")) action = BarAction::fit;
  ImGui::SameLine();
  if (icon_button(preferences.mute ? Icon::muted : Icon::sound, "Sound on or off (M)"))
    preferences.mute = !preferences.mute;
  ImGui::SameLine();
  if (icon_button(Icon::help, "Every key (H)")) action = BarAction::help;
  ImGui::SameLine();
  if (icon_button(Icon::panel, "Show or hide the panel")) preferences.panel = !preferences.panel;
}

bool record_button(bool is_recording) {
  const bool pressed = blank_button("record", {28, ImGui::GetFrameHeight()},
                                    is_recording ? Colour{200, 36, 48} : button_colour);
  ImGui::GetWindowDrawList()->AddCircleFilled(
      im(last_item().middle()), 5, im(is_recording ? palette::white : Colour{240, 96, 104}));
  tooltip(is_recording ? "Stop recording (R)" : "Record what this window shows to a file (R)");
  return pressed;
}

void show_clock(RemoteSession& remote) {
  const sdk::Replica& replica = remote.replica();
  const Disabled disabled(!replica.is_admin() || !remote.client().connected());
  const auto tip = [&](const char* what) {
    return replica.is_admin() ? what : "Only an admin controls the clock";
  };
  if (button(replica.pace.paused() ? "Resume###pause" : "Pause###pause", 70,
             tip("Stop or start the clock, for everyone (Space)")))
    remote.toggle_pause();
  ImGui::SameLine();
  if (button("Step", 46, tip("Run one tick (.)"))) remote.step();
  ImGui::SameLine();
  if (const auto speed = choose_speed(wire::speed_of(replica.policy))) remote.set_speed(*speed);
  tooltip(tip("The speed of the clock ([ and ])"));
}

/// `members` is 0 when it is not known who is there.
void show_title(const sdk::Replica& replica, std::size_t members, const sdk::Scene& scene, Vec2 at,
                float width) {
  if (replica.session.empty()) return;
  const std::string title = fitted(replica.session + " · " + replica.layout.scenario(), width);
  draw_text(at, title);
  // As many of these as fit.
  float x = size_of(title).x;
  std::vector<std::string> counts{grouped(scene.total_boids, "boid")};
  if (members > 0) counts.push_back(grouped(members, "member"));
  counts.push_back(grouped(scene.predators.size(), "predator"));
  for (const std::string& count : counts) {
    if (x + 16 + size_of(count).x > width) return;
    draw_text(at + Vec2{x + 16, 0}, count, dim_colour);
    x += 16 + size_of(count).x;
  }
}

/// On the last item, which stands for `seconds`.
void show_marks(const EventMarks& marks, double seconds) {
  const Rect line = last_item();
  const EventMarks::Mark* nearest = nullptr;
  float reach = 5;
  for (const auto& [place, mark] : marks.marks()) {
    const float x =
        line.min.x + line.size().x * static_cast<float>(to_seconds(mark.time) / seconds);
    ImGui::GetWindowDrawList()->AddTriangleFilled(
        {x - 4, line.min.y - 3}, {x + 4, line.min.y - 3}, {x, line.min.y + 6},
        im(mark.colour ? Colour::of(*mark.colour) : text_colour));
    if (std::abs(ImGui::GetMousePos().x - x) >= reach) continue;
    reach = std::abs(ImGui::GetMousePos().x - x);
    nearest = &mark;
  }
  if (nearest == nullptr) return;
  tooltip(recording::time_text(nearest->time) + "  " + nearest->text +
          (nearest->events > 1 ? ", and " + grouped(nearest->events - 1) + " more" : ""));
}

}  // namespace

double next_speed(double speed, int steps) {
  if (steps > 0) return *std::upper_bound(usual_speeds.begin(), usual_speeds.end() - 1, speed);
  return *(std::lower_bound(usual_speeds.begin() + 1, usual_speeds.end(), speed) - 1);
}

BarAction show_top_bar(const Rect& area, RemoteSession& remote, const sdk::Scene& scene,
                       Preferences& preferences) {
  constexpr float controls_width = 488;
  BarAction action = BarAction::none;
  begin_pane("top", area, {8, 8});
  if (icon_button(Icon::back, "Leave, and choose another session")) action = BarAction::leave;
  const std::size_t members = remote.client().connected() ? remote.replica().members.size() : 0;
  show_title(remote.replica(), members, scene, area.min + Vec2{46, 12},
             area.size().x - controls_width - 56);
  ImGui::SameLine(area.size().x - controls_width);
  if (button("Formulas", 82, "Write rules of your own (X)")) action = BarAction::formulas;
  ImGui::SameLine();
  if (record_button(remote.is_recording())) action = BarAction::record;
  ImGui::SameLine();
  show_clock(remote);
  show_window_buttons(preferences, action);
  ImGui::End();
  return action;
}

BarAction show_replay_bar(const Rect& area, const sdk::Replica& replica, const sdk::Scene& scene,
                          ReplayState& replay, Preferences& preferences) {
  constexpr float controls_width = 314;
  begin_pane("top", area, {8, 8});
  show_title(replica, replica.members.size(), scene, area.min + Vec2{12, 12},
             area.size().x - controls_width - 22);
  ImGui::SetCursorPosX(area.size().x - controls_width);
  if (button(replay.paused ? "Play###pause" : "Pause###pause", 70,
             "Stop or start the recording (Space)"))
    replay.toggle_pause();
  ImGui::SameLine();
  replay.speed = choose_speed(replay.speed).value_or(replay.speed);
  tooltip("How fast it plays ([ and ])");
  BarAction action = BarAction::none;
  show_window_buttons(preferences, action);
  ImGui::End();
  return action;
}

void show_timeline(const Rect& area, const sdk::Scene& scene, ReplayState& replay,
                   const EventMarks& marks) {
  begin_pane("timeline", area, {8, 4});
  const double length = std::max(to_seconds(replay.length), 1e-3);
  const auto held =
      bar(recording::time_text(replay.time) + " of " + recording::time_text(replay.length),
          "tick " + grouped(scene.tick), area.size().x - 90,
          static_cast<float>(to_seconds(replay.time) / length));
  show_marks(marks, length);
  replay.is_held = held.has_value();
  if (held) replay.time = std::min(from_seconds(length * *held), replay.length);
  ImGui::SameLine();
  checkbox("Loop", replay.loops, "Start over at the end (L)");
  ImGui::End();
}

void show_toolbar(const Rect& area, const RemoteSession& remote, ToolController& controller) {
  begin_pane("tools", area, {});
  const float pitch =
      std::min(std::floor(area.size().y / static_cast<float>(tools().size())), 50.0F);
  const bool named = pitch >= 44;
  for (float y = 0; const ToolInfo& tool : tools()) {
    const Disabled disabled(!controller.may_use(tool.tool) || !remote.client().connected());
    ImGui::SetCursorPos({3, std::exchange(y, y + pitch)});
    const bool chosen = controller.tool() == tool.tool;
    if (blank_button(tool.name.c_str(), {area.size().x - 6, pitch - 2},
                     chosen ? accent_colour : panel_colour))
      controller.choose(tool.tool);
    tooltip(controller.may_use(tool.tool) ? tool.name + " (" + tool.key + ")\n" + tool.hint
                                          : controller.why_not(tool.tool));
    const Rect face = last_item();
    draw_icon(tool.tool, face.middle() - Vec2{0, named ? 7.0F : 0.0F});
    draw_text({face.max.x - 13, face.min.y + 2}, {tool.key}, chosen ? text_colour : dim_colour,
              Font::small);
    if (!named) continue;
    draw_text(face.middle() + Vec2{-size_of(tool.name, Font::small).x / 2, 7}, tool.name,
              text_colour, Font::small);
  }
  ImGui::End();
}

void show_hint(const Rect& area, const sdk::Replica& replica, ToolController& controller) {
  begin_pane("hint", area, {10, 5});
  const ToolInfo& tool = info(controller.tool());
  label(tool.name, highlight_colour);
  ImGui::SameLine(0, 10);
  if (tool.tool == Tool::spawn && replica.layout.species_size() > 1) {
    ImGui::SetNextItemWidth(150);
    species_combo(controller.species, replica.layout);
    tooltip("Which species to add (1 to 8, or 0 for all)");
    ImGui::SameLine(0, 10);
  }
  text(fitted(tool.hint, free_width()));
  const std::string more =
      replica.space().has_depth()
          ? "Right-drag orbits, the wheel approaches; F, D, A, T and Y change the view"
          : "Right-drag pans, the wheel zooms, H shows every key";
  if (const float x = area.max.x - 10 - size_of(more).x; x > last_item().max.x + 24)
    draw_text({x, last_item().min.y}, more, dim_colour);
  ImGui::End();
}

}  // namespace boids::viewer::ui
