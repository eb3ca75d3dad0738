#include "client/viewer/live/live_screen.hpp"

#include "client/viewer/app/window.hpp"
#include "client/viewer/ui/bars.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

constexpr std::size_t inspect_tab = 5;
constexpr int noticeable_silence_seconds = 2;

}  // namespace

LiveScreen::LiveScreen(ScreenContext& shared, const sdk::Client::Options& client)
    : WorldScreen(shared),
      remote_(shared.loop, client, shared.feed, shared.options.delay),
      follower_(remote_) {}

Time LiveScreen::update(Time now, bool is_seen) {
  const sdk::Client& client = remote_.client();
  remote_.update(now);
  if (zones_.is_busy()) last_busy_ = now;
  if (client.connected() && !std::exchange(is_remembered_, true))
    context.preferences.visited(client.url().text());
  if (!is_seen) remote_.set_cursor(std::nullopt);
  if (!is_seen && !remote_.is_recording()) {
    // Nobody is looking, so the server need not send the flock, nor this window decode it.
    v1::View nothing;
    nothing.set_budget(1);
    remote_.set_view(nothing);
  }
  if (const double seconds = to_seconds(now - counted_at_); seconds >= 1) {
    const std::uint64_t bytes = client.bytes_received();
    bytes_per_second_ = static_cast<double>(bytes - std::min(bytes, counted_bytes_)) / seconds;
    // A server answers our questions about its clock even while its world is paused.
    silent_seconds_ = client.connected() && bytes == counted_bytes_ ? silent_seconds_ + 1 : 0;
    if (silent_seconds_ == noticeable_silence_seconds) last_busy_ = now;
    counted_bytes_ = bytes;
    counted_at_ = now;
  }
  return std::max(remote_.last_news() + context.options.delay.value_or(Duration()), last_busy_);
}

v1::View LiveScreen::wanted_view(Time now) {
  const Rect seen = camera.seen();
  v1::View view = view_predictor_.view(seen.min, seen.max, camera.scale(), now);
  view.set_budget(budget.boids());
  // A scripted camera may cut to any place at any time.
  if (camera.follows_flock() || (camera.is_directed() && scene().total_boids <= budget.boids())) {
    view.clear_min();
    view.clear_max();
  }
  if (!camera.perspective()) return view;
  // Some boids are nearer than what the camera looks at, and banking needs their turns to show
  // through the rounding.
  const float for_banking = 1.5F / std::max(scene().readings.mean_speed(), 1e-6F);
  view.set_pixels_per_unit(std::clamp(for_banking, 1.3F * camera.scale(), 8 * camera.scale()));
  return view;
}

Marks LiveScreen::act(Time now) {
  if (replica().session.empty()) return {};
  if (is_playing()) follower_.drop();
  if (!is_playing() && shared_view_.update(now)) last_busy_ = now;
  follower_.update(scene(), camera);
  if (follower_.shown() && std::exchange(shown_pick_, follower_.turn()) != follower_.turn())
    tab = inspect_tab;
  Marks marks = is_in_game() ? act_in_game(now) : act_with_tools(now);
  marks.inspection = follower_.shown();
  marks.game.player = replica().own_player();
  marks.game.is_host = replica().is_admin() && !context.options.hide_ui;
  marks.game.invitation =
      invites_.for_board(is_in_game() && (replica().is_admin() || context.options.kiosk));
  remote_.set_view(wanted_view(now));
  if (!marks.previews.empty() || controller_.is_pressed()) last_busy_ = now;
  return marks;
}

Marks LiveScreen::act_with_tools(Time now) {
  game_input_.let_go();
  remote_.set_steering(std::nullopt);
  controller_.update(scene(), now);
  return {.previews = controller_.previews(),
          .cursor = controller_.cursor(),
          .brush_radius = controller_.brush_radius(),
          .is_editing = controller_.is_editing(),
          .selected = controller_.is_editing() ? selection_.id() : 0,
          .game = {.is_aside = true}};
}

Marks LiveScreen::act_in_game(Time now) {
  controller_.let_go();
  game_input_.update(scene(), now);
  return {.previews = game_input_.previews(), .game = {.hint = game_input_.hint(now)}};
}

void LiveScreen::show_game_controls(const Rect& world) {
  if (game_controls_.show(world, shows_controls(), context.preferences, covered)) toggle_controls();
}

void LiveScreen::show_controls(const ui::Layout& layout) {
  Preferences& preferences = context.preferences;
  const ui::BarAction action = ui::show_top_bar(layout.top, remote_, scene(), preferences);
  if (action == ui::BarAction::leave) left_for = remote_.client().url();
  if (action == ui::BarAction::fit) fit();
  if (action == ui::BarAction::record) toggle_recording();
  if (action == ui::BarAction::help) shows_help = true;
  if (action == ui::BarAction::formulas) editor_.toggle();
  if (!layout.editor.empty()) editor_.show(layout.editor);
  ui::show_toolbar(layout.tools, remote_, controller_);
  ui::show_hint(layout.bottom, replica(), controller_);
  if (!replica().session.empty()) show_editing(layout.world);
  if (layout.panel.empty()) return;
  const bool has_world = !replica().session.empty();
  const auto with_world = [&](const std::function<void()>& show) {
    return has_world ? show : [] {};
  };
  ui::show_panel(layout.panel,
                 {{"Rules", with_world([&] { rules_.show(remote_, editor_, gallery_); })},
                  {"World", with_world([&] { world_.show(remote_, gallery_, file_chooser); })},
                  {"People", with_world([&] { people_.show(remote_, invites_, shared_view_); })},
                  {"Look", [&] { ui::show_look_tab(preferences, replica(), file_chooser); }},
                  {"Plots", [&] { ui::show_plots_tab(history, replica()); }},
                  {"Inspect", [&] { ui::show_inspect_tab(follower_, replica(), preferences); }}},
                 tab);
}

void LiveScreen::show_editing(const Rect& world) {
  if (controller_.chosen() == Tool::zone) covered.push_back(zone_options_.show(world));
  if (controller_.chosen() != Tool::move || selection_.thing() == nullptr) return;
  thing_box_.show_handles(camera, context.pixels_to_a_point);
  if (!controller_.is_dragging()) covered.push_back(thing_box_.show(world, scene()));
}

void LiveScreen::show_dialogs() {
  gallery_.show(remote_);
  game_controls_.show_players();
  invites_.show_card();
}

WorldScreen::Banner LiveScreen::banner() const {
  const sdk::Client& client = remote_.client();
  if (!client.connected()) {
    std::string outlook = client.gave_up() ? "\n" : "\nTrying again… ";
    if (client.gave_up() || (replica().session.empty() && !context.options.hide_ui))
      outlook += "Click the arrow at the top left to join again, or elsewhere.";
    const bool failed = !client.trouble().empty();
    return {trouble_in_plain_words(client) + (failed ? outlook : ""), failed};
  }
  if (silent_seconds_ >= noticeable_silence_seconds && client.bytes_received() == counted_bytes_)
    return {"The server has gone quiet. Waiting for it…", true};
  if (replica().pace.frozen())
    return {"The server has lost touch with its cluster. The flock flies on when it is back.",
            true};
  const std::string pause = replica().pace.paused() ? "Paused. " : "";
  if (shared_view_.is_presenting())
    return {pause + "Everyone is asked to follow your view. Press J to stop leading"};
  if (const v1::Member* const presenter = shared_view_.presenter(); presenter != nullptr) {
    const std::string name = printable(presenter->name());
    return {pause + (shared_view_.is_following()
                         ? "You follow " + name + "'s view. Press Esc to look away"
                         : "Press J to follow " + name + " again")};
  }
  if (const auto kind = info(controller_.tool()).places;
      kind && !(replica().traits_of(*kind).moves() ? context.preferences.predators
                                                   : context.preferences.things))
    return {pause + "What this tool places is hidden in your window. The Look tab shows it"};
  if (replica().pace.paused()) return {"Paused"};
  if (replica().pace.overloaded())
    return {"The server is overloaded, so the world runs in slow motion"};
  return {replica().rights().why_not_edit()};
}

std::optional<ui::Traffic> LiveScreen::traffic() const {
  if (!remote_.client().connected()) return std::nullopt;
  return ui::Traffic{remote_.clock().round_trip().value_or(Duration()), bytes_per_second_};
}

std::pair<std::string, ui::Shortcuts> LiveScreen::shortcuts() const {
  if (is_in_game()) {
    return {"Game",
            {{"Mouse", "Your creature goes there"},
             {"Arrows", "Steer"},
             {"W A S D", "Steer"},
             {"1, 2, 3", "Wall, light, predator"},
             {"Click, drag", "Place the piece"},
             {"Enter", "Start a round"},
             {"R", "Record to a file"},
             {"Q", "Show the join card"}}};
  }
  ui::Shortcuts all;
  for (const ToolInfo& tool : tools()) all.emplace_back(std::string{tool.key}, tool.name);
  all.insert(all.end(), {{"1 to 8, 0", "Spawn one species, or all"},
                         {"Right-click", "Remove a placed thing"},
                         {"Delete", "Remove the selected one"},
                         {"Ctrl Z, Y", "Undo, redo"},
                         {"N, Esc", "Follow a boid, let go of it"},
                         {".", "Run one tick"},
                         {"K", "Add this view as a cue"},
                         {"X", "Write a formula"},
                         {"R", "Record to a file"},
                         {"Q", "Show the join card"},
                         {"J", "Follow me, or follow again"}});
  return {"Tools", all};
}

bool LiveScreen::take_key(sf::Keyboard::Key key, bool is_down) {
  return is_in_game() && game_input_.take_key(key, is_down);
}

void LiveScreen::on_key(sf::Keyboard::Key key) {
  if (key == sf::Keyboard::Space) remote_.toggle_pause();
  if (key == sf::Keyboard::R) toggle_recording();
  if (key == sf::Keyboard::Q) invites_.open_card();
  if (is_in_game()) {
    if (key == sf::Keyboard::Enter && replica().is_admin() && is_between_rounds(replica().game))
      remote_.ask(v1::Request::kStartRound);
    return;
  }
  for (const ToolInfo& tool : tools()) {
    if (key == sf::Keyboard::A + (tool.key - 'A')) controller_.choose(tool.tool);
  }
  if (key == sf::Keyboard::Z) zone_options_.prompt();
  if ((key == sf::Keyboard::Delete || key == sf::Keyboard::Backspace) && controller_.is_editing()) {
    replica().may_edit() ? selection_.remove()
                         : context.feed.warn(replica().rights().why_not_edit());
  }
  if (key == sf::Keyboard::K) {
    v1::Request request;
    *request.mutable_cue_view() = camera.as_cue();
    remote_.ask(request);
  }
  if (key == sf::Keyboard::X) editor_.toggle();
  if (key == sf::Keyboard::N) follower_.pick(std::nullopt);
  if (key == sf::Keyboard::J) toggle_shared_view();
  if (key == sf::Keyboard::Escape) {
    shared_view_.look_away();
    controller_.let_go();
    selection_.drop();
    follower_.drop();
  }
}

void LiveScreen::on_key_with_control(const sf::Event::KeyEvent& key) {
  if ((key.code == sf::Keyboard::Z || key.code == sf::Keyboard::Y) && !controller_.is_pressed())
    remote_.ask(key.code == sf::Keyboard::Y || key.shift ? v1::Request::kRedo : v1::Request::kUndo);
}

void LiveScreen::on_camera_moved() {
  follower_.follows = false;
  shared_view_.look_away();
}

void LiveScreen::toggle_shared_view() {
  if (shared_view_.presenter() != nullptr) return shared_view_.follow();
  if (!replica().is_admin())
    return context.feed.warn("There is nobody to follow. Only an admin can start Follow me");
  shared_view_.is_presenting() ? shared_view_.stop() : shared_view_.summon();
}

void LiveScreen::toggle_recording() {
  if (remote_.is_recording()) {
    remote_.stop_recording();
  } else {
    remote_.start_recording(new_file_name(".boids"));
  }
}

void LiveScreen::on_character(char32_t character) {
  if (character == '.') remote_.step();
  if (character == '[' || character == ']')
    remote_.set_speed(ui::next_speed(wire::speed_of(replica().policy), character == ']' ? 1 : -1));
  const int number = static_cast<int>(character) - '0';
  if (is_in_game() && number >= 1 && number <= std::ssize(GameInput::pieces))
    game_input_.piece = GameInput::pieces[static_cast<std::size_t>(number - 1)];
  if (is_in_game() || number < 0 || number > replica().layout.species_size()) return;
  controller_.choose(Tool::spawn);
  controller_.species = number == 0 ? "" : replica().layout.species(number - 1).name();
}

void LiveScreen::on_mouse(const sf::Event& event, Vec2 pixel, bool over_world) {
  if (is_in_game()) {
    game_input_.on_mouse(event, pixel, over_world);
  } else if (event.type == sf::Event::MouseMoved) {
    controller_.move(pixel, over_world, scene());
    if (controller_.is_dragging()) thing_box_.forget_place();  // A drag may end within this frame.
  } else if (event.type == sf::Event::MouseButtonPressed) {
    if (!controller_.is_pressed()) remote_.begin_gesture();
    if (over_world) controller_.press(event.mouseButton.button == sf::Mouse::Left, pixel, scene());
  } else if (event.type == sf::Event::MouseButtonReleased) {
    controller_.release(event.mouseButton.button == sf::Mouse::Left, scene());
  } else if (event.type == sf::Event::LostFocus) {
    controller_.let_go();  // The release will go to another window.
  } else {
    controller_.leave();
  }
}

}  // namespace boids::viewer
