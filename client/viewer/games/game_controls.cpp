#include "client/viewer/games/game_controls.hpp"

#include "client/viewer/games/standings.hpp"
#include "client/viewer/ui/icons.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float floating_gap = 8;
constexpr float floating_padding = 5;

void begin_floating(const char* id, const Rect& area) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 8);
  ImGui::SetNextWindowBgAlpha(0.85F);
  begin_pane(id, area, {floating_padding, floating_padding});
  ImGui::PopStyleVar();
}

/// Keeps the next button on this one's line. The second half of a double click is no press, since
/// another button may have come under the pointer.
bool in_row(bool is_pressed) {
  ImGui::SameLine();
  return is_pressed && !is_repeated_click();
}

}  // namespace

bool GameControls::show(const Rect& world, bool has_panel, Preferences& preferences,
                        std::vector<Rect>& covered) {
  const sdk::Replica& replica = remote_.replica();
  const Vec2 end = world.max - Vec2{floating_gap, floating_gap};
  const Rect bar{end - Vec2{bar_width_, ImGui::GetFrameHeight() + 2 * floating_padding}, end};
  covered.push_back(bar);
  begin_floating("game", bar);
  {
    const Disabled offline(!remote_.client().connected());
    if (replica.is_admin() && is_between_rounds(replica.game)) show_start(has_panel);
    if (replica.is_admin() && !has_panel) show_host_buttons();
    if (replica.may_play()) {
      if (single_button(remote_.plays() ? "Just watch###plays" : "Play###plays", 0)) {
        preferences.plays = !remote_.plays();
        remote_.set_plays(preferences.plays);
      }
      ImGui::SameLine();
    }
  }
  if (!has_panel) {
    if (icon_button(preferences.mute ? Icon::muted : Icon::sound, "Sound on or off (M)"))
      preferences.mute = !preferences.mute;
    ImGui::SameLine();
  }
  const bool toggles = has_panel ? accent_button("Back to the game")
                                 : button("Panel", 0, "Show the tools and the panel (Tab)");
  bar_width_ = last_item().max.x + floating_padding - ImGui::GetWindowPos().x;
  ImGui::End();
  if (input_.may_place() && !has_panel) covered.push_back(show_pieces(world, bar));
  return toggles;
}

void GameControls::show_start(bool has_panel) {
  const bool is_over = remote_.replica().game.phase() == v1::Game::PHASE_RESULTS;
  const bool starts =
      accent_button(is_over ? "Play again" : "Start", {is_over || has_panel ? 0.0F : 110, 0});
  tooltip(std::string("Count down to a round, for everyone") + (has_panel ? "" : " (Enter)"));
  if (in_row(starts)) remote_.ask(v1::Request::kStartRound);
}

void GameControls::show_host_buttons() {
  const v1::Game& game = remote_.replica().game;
  if (!is_between_rounds(game)) {
    if (in_row(button("Stop", 0, "End the round now"))) remote_.ask(v1::Request::kStopRound);
  } else {
    if (game.phase() == v1::Game::PHASE_RESULTS && in_row(button("Lobby")))
      remote_.ask(v1::Request::kStopRound);
    if (in_row(button("Other game"))) {
      gallery_.is_open = true;
      gallery_.first_group = "Games";
    }
    if (game.has_results() && in_row(button("Save results", 0, "Write them to a CSV file"))) {
      chooser_.open({"Save the results", {".csv"}, "results.csv", [this](const std::string& path) {
                       return remote_.save(
                           v1::Request::kGetGame, path, csv_format,
                           [](const v1::Reply& reply) { return reply.game().csv(); });
                     }});
    }
  }
  if (in_row(button("Players", 0, "Rename or remove a player"))) lists_players_ = true;
}

Rect GameControls::show_pieces(const Rect& world, const Rect& bar) {
  constexpr Vec2 face{88, 54};
  constexpr Vec2 size{3 * face.x + 12 + 2 * floating_padding, face.y + 22 + 2 * floating_padding};
  // In the middle, or to the left of the bar, or else above it.
  const float left = std::min(world.middle().x - size.x / 2, bar.min.x - floating_gap - size.x);
  const Vec2 corner = left >= world.min.x + floating_gap
                          ? Vec2{left, bar.max.y - size.y}
                          : Vec2{world.middle().x - size.x / 2, bar.min.y - floating_gap - size.y};
  const Rect area{corner, corner + size};
  begin_floating("pieces", area);
  for (char key = '1'; const Tool piece : GameInput::pieces) {
    const std::string& name = info(piece).name;
    if (blank_button(name.c_str(), face, input_.piece == piece ? accent_colour : button_colour))
      input_.piece = piece;
    const Rect own = last_item();
    draw_icon(piece, own.middle() - Vec2{0, 9});
    draw_text(own.middle() + Vec2{-size_of(name).x / 2, 8}, name);
    draw_text({own.max.x - 12, own.min.y + 3}, {key++}, dim_colour, Font::small);
    ImGui::SameLine();
  }
  const std::string count = std::to_string(remote_.replica().own_player()->pieces_size()) + " of " +
                            grouped(remote_.replica().game.pieces(), "piece") + " placed";
  draw_text({area.middle().x - size_of(count).x / 2, area.max.y - 22}, count);
  ImGui::End();
  return area;
}

void GameControls::show_players() {
  const sdk::Replica& replica = remote_.replica();
  if (!replica.has_game()) lists_players_ = false;
  if (!lists_players_) renamed_ = 0;
  show_dialog("players", {480, 420}, lists_players_, [&] {
    if (dialog_title("Players", "Close")) lists_players_ = false;
    ImGui::BeginChild("rows");
    bool is_empty = true;
    for (const auto& [id, player] : replica.players) {
      if (player.member() == 0) continue;
      is_empty = false;
      // There may be hundreds, so only the visible rows are laid out.
      const ImVec2 row{1, ImGui::GetFrameHeight()};
      ImGui::IsRectVisible(row) ? show_player(player) : ImGui::Dummy(row);
    }
    if (is_empty) text("Only bots are playing.", dim_colour);
    ImGui::EndChild();
  });
}

void GameControls::show_player(const v1::Player& player) {
  constexpr float button_width = 76;
  const float right = ImGui::GetCursorPosX() + free_width();
  const float room = free_width() - 2 * button_width - 12;
  v1::Request request;
  ImGui::PushID(static_cast<int>(player.id()));
  if (renamed_ == player.id()) {
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) focus_next_item();
    ImGui::SetNextItemWidth(room);
    if (text_box("##name", new_name_, "A new name", 64, ImGuiInputTextFlags_AutoSelectAll)) {
      request.mutable_rename()->set_member(player.member());
      request.mutable_rename()->set_name(printable(new_name_));
      renamed_ = 0;
    }
  } else {
    swatch(Colour::of(player.colour()),
           fitted(player.name(), room - 80) + (player.away() ? " (away)" : ""));
  }
  ImGui::SameLine(right - 2 * button_width - 6);
  if (button("Rename", button_width, "Type a name, and press Enter")) {
    renamed_ = player.id();
    new_name_ = player.name();
  }
  ImGui::SameLine();
  {
    const Disabled oneself(player.member() == remote_.replica().you.id());
    if (single_button("Remove", button_width, "Take the player out. The member can only watch"))
      request.mutable_remove_player()->set_player(player.id());
  }
  ImGui::PopID();
  if (request.kind_case() != v1::Request::KIND_NOT_SET) remote_.ask(request);
}

}  // namespace boids::viewer::ui
