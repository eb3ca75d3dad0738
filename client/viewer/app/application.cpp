#include "client/viewer/app/application.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "client/viewer/live/live_screen.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "client/viewer/replay/replay_screen.hpp"
#include "client/viewer/ui/widgets.hpp"

namespace boids::viewer {
namespace {

constexpr Duration frame_interval = Duration(std::chrono::seconds(1)) / 60;
/// The network's share of a frame even when drawing takes all of it.
constexpr Duration least_network_time = std::chrono::milliseconds(1);
/// Frames go on for this long after a change, for the last snapshots to play out.
constexpr Duration redraw_after_change = std::chrono::milliseconds(700);
/// SFML cannot wait for input with a time limit, so an idle window looks this often.
constexpr Duration idle_interval = std::chrono::milliseconds(33);

}  // namespace

Application::Application(Options options, Preferences preferences, std::string preference_file,
                         Desktop& desktop)
    : options_(std::move(options)),
      preferences_(std::move(preferences)),
      saved_(preferences_),
      preference_file_(std::move(preference_file)),
      window_(desktop, options_.window, {preferences_.width, preferences_.height}),
      gui_(window_),
      context_{options_,     loop_,    window_.target(), desktop,
               preferences_, painter_, speaker_,         feed_} {
  gui_.set_scale(wanted_scale());
  if (options_.kiosk) window_.target().setMouseCursorVisible(false);
  loop_.on_stop_signal([this] { closing_ = true; });
}

Result<> Application::enter(const net::Url& url) {
  auto client = TRY(options_.client_for(url, preferences_.name));
  client.plays = client.plays && preferences_.plays;
  feed_ = {};
  screen_ = std::make_unique<LiveScreen>(context_, client);
  join_.reset();
  return Done{};
}

Result<> Application::run(std::optional<recording::Player> player) {
  if (player) screen_ = std::make_unique<ReplayScreen>(context_, std::move(*player));
  if (!options_.url && !player) join_.emplace(loop_, options_, preferences_);
  TRY(options_.url ? enter(*options_.url) : Done{});
  const Time start = last_change_ = Clock::now();
  bool was_idle = true;
  for (Time due = start; !closing_; loop_.run_until(due)) {
    const Time now = Clock::now();
    take_events(now);
    const bool is_last = !options_.screenshot.empty() &&
                         to_seconds(now - start) >= options_.after_seconds.value_or(2);
    // Not while a slider is held, and not at every step of a resize.
    if (now >= saved_at_ + std::chrono::seconds(2) && !ImGui::IsAnyMouseDown()) remember(now);
    take_news(now);
    if (!needs_frame(now) && !is_last) {
      speaker_.hush(now);
      context_.frame_time.reset();
      was_idle = true;
      due = now + idle_interval;
      continue;
    }
    if (!std::exchange(was_idle, false)) context_.frame_time = now - last_frame_;
    draw_frame(now);
    if (is_last) return window_.save_picture(options_.screenshot);
    window_.target().display();
    if (ui::is_listing_controls()) ui::write_control_list(window_.corner(), gui_.scale());
    due = std::max(due + frame_interval, Clock::now() + least_network_time);
  }
  remember(Clock::now());
  return Done{};
}

void Application::take_events(Time now) {
  events_.clear();
  for (sf::Event event{}; gui_.next_event(event);) {
    last_change_ = now;
    const bool is_key = event.type == sf::Event::KeyPressed;
    if (is_key && event.key.control && event.key.code == sf::Keyboard::Q) closing_ = true;
    if (options_.kiosk) continue;
    events_.push_back(event);
    if (is_key) press(event.key);
    if (event.type == sf::Event::Resized && !preferences_.fullscreen && !options_.window) {
      preferences_.width = event.size.width;
      preferences_.height = event.size.height;
    }
  }
}

void Application::press(const sf::Event::KeyEvent& key) {
  using Keys = sf::Keyboard;
  if (key.code == Keys::F11) preferences_.fullscreen = !preferences_.fullscreen;
  if (key.code == Keys::F12) wants_screenshot_ = true;
  if (!key.control) return;
  const bool larger = key.code == Keys::Equal || key.code == Keys::Add;
  if (larger || key.code == Keys::Hyphen || key.code == Keys::Subtract) {
    const float tenths = std::round(preferences_.ui_scale * 10) + (larger ? 1.0F : -1.0F);
    std::ignore = preferences_.set("ui_scale", std::to_string(tenths / 10));
  }
}

void Application::take_news(Time now) {
  if (window_.desktop().take_exposure()) last_change_ = now;
  if (window_.desktop().is_asked_to_close()) closing_ = true;
  const bool is_seen = !window_.desktop().is_minimised();
  if (screen_) last_change_ = std::max(last_change_, screen_->update(now, is_seen));
  if (join_ && std::exchange(join_news_, join_->news()) != join_news_) last_change_ = now;
  if (const double seconds = to_seconds(now - counting_since_); seconds >= 1) {
    context_.frames_per_second = std::exchange(frames_, 0) / seconds;
    counting_since_ = now;
  }
}

bool Application::needs_frame(Time now) const {
  // ImGui must see each press and release, or it would think a button still down.
  if (!events_.empty() || gui_.is_moving_focus()) return true;
  return !window_.desktop().is_minimised() &&
         (now < last_change_ + redraw_after_change || ImGui::IsAnyMouseDown() ||
          (shows_timed_text_ && now > last_frame_ + std::chrono::seconds(1)));
}

/// Larger on a tall window, but never so large that the controls would not fit.
float Application::wanted_scale() const {
  const Vec2 size = window_.size();
  const float usual = std::max(std::floor(size.y / 216) / 4, 1.0F);
  const float largest = std::min(size.x / ui::Layout::smallest.x, size.y / ui::Layout::smallest.y);
  return std::clamp(std::floor(20 * std::min(usual * preferences_.ui_scale + 0.001F, largest)) / 20,
                    0.3F, 4.0F);
}

void Application::draw_frame(Time now) {
  window_.set_fullscreen(preferences_.fullscreen);
  window_.set_title(screen_ ? "Boids - " + screen_->title() : "Boids");
  // Not during a drag, or the slider that sets the scale would move away from the mouse.
  if (!ImGui::IsAnyMouseDown() && events_.empty()) gui_.set_scale(wanted_scale());
  context_.pixels_to_a_point = gui_.scale();
  // ImGui's wish for text lags, which alone would lose the key that comes straight after Enter.
  context_.is_modal = ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup) ||
                      (ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive());
  window_.target().setView(sf::View(sf::FloatRect(0, 0, window_.size().x, window_.size().y)));

  if (const auto prepared = painter_.prepare(preferences_); !prepared) {
    std::fprintf(stderr, "%s\n", prepared.error().message.c_str());
    feed_.warn("Your picture cannot be shown: " + prepared.error().message);
  }

  gui_.begin_frame(static_cast<float>(to_seconds(now - std::exchange(last_frame_, now))));
  if (screen_) {
    shows_timed_text_ = screen_->show(events_, now);
  } else {
    show_join_screen();
  }
  gui_.draw();
  ++frames_;

  if (std::exchange(wants_screenshot_, false)) {
    const std::string path = new_file_name(".png");
    const auto saved = window_.save_picture(path);
    saved ? feed_.tell("Saved " + path) : feed_.warn(saved.error().message);
    last_change_ = Clock::now();
  }
  if (screen_ && screen_->left_for) {
    join_.emplace(loop_, options_, preferences_);
    join_->visit(*screen_->left_for);
    screen_.reset();
  }
}

void Application::show_join_screen() {
  painter_.paint_backdrop(window_.target(), preferences_);
  speaker_.hush(last_frame_);
  shows_timed_text_ = false;
  const auto chosen = join_->show();
  if (const auto entered = chosen ? enter(*chosen) : Done{}; !entered)
    join_->refuse(entered.error());
}

void Application::remember(Time now) {
  if (preferences_ == saved_) return;
  saved_at_ = now;
  const auto saved =
      save_preferences(preference_file_, std::exchange(saved_, preferences_), preferences_);
  if (saved) return;
  std::fprintf(stderr, "preferences are not remembered: %s\n", saved.error().message.c_str());
  preference_file_.clear();
}

}  // namespace boids::viewer
