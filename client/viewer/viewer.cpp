#include "client/viewer/viewer.hpp"

#include <algorithm>
#include <utility>

#include <imgui.h>

#include "client/viewer/overlay.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

constexpr Duration frame_interval = Duration(std::chrono::seconds(1)) / 60;
/// The network's share of a frame even when drawing takes all of it.
constexpr Duration least_network_time = std::chrono::milliseconds(1);

sf::VideoMode first_size() {
  const sf::VideoMode desktop = sf::VideoMode::getDesktopMode();
  return {std::min(1280U, desktop.width), std::min(720U, desktop.height)};
}

Vec2 pixel(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

}  // namespace

Viewer::Viewer(Options options)
    : options_(std::move(options)),
      remote_(loop_, options_.client),
      window_(first_size(), "Boids - " + options_.client.url.text()),
      gui_(window_),
      hand_(remote_, camera_) {
  // SFML 2.5 centres a window wrongly, and can leave part of it off the screen.
  const sf::VideoMode desktop = sf::VideoMode::getDesktopMode();
  window_.setPosition(
      sf::Vector2i((sf::Vector2u(desktop.width, desktop.height) - window_.getSize()) / 2U));
  window_.setKeyRepeatEnabled(false);
  loop_.on_stop_signal([this] { closing_ = true; });
}

Result<> Viewer::run() {
  const Time start = Clock::now();
  Time last = start;
  Time due = start;
  while (!closing_) {
    const Time now = Clock::now();
    draw_frame(now, now - std::exchange(last, now));
    if (!options_.screenshot.empty() &&
        to_seconds(now - start) >= options_.after_seconds.value_or(2)) {
      return save_screenshot();
    }
    window_.display();
    due = std::max(due + frame_interval, Clock::now() + least_network_time);
    loop_.run_until(due);
  }
  return Done{};
}

void Viewer::draw_frame(Time now, Duration since_last) {
  const sdk::Scene& scene = remote_.scene_at(now);
  for (sf::Event event{}; gui_.next_event(event);) handle(event, scene);
  hand_.update(now, panel_.species());
  remote_.update(now);

  const Vec2 size{static_cast<float>(window_.getSize().x), static_cast<float>(window_.getSize().y)};
  const float left = panel_shown_ ? std::min(Panel::width, size.x) : 0;
  if (!remote_.replica().session.empty())
    camera_.frame(remote_.replica().space(), {left, 0}, {size.x - left, size.y});
  if (!remote_.replica().session.empty())
    remote_.set_view(
        lookout_.view(camera_.to_world({left, 0}), camera_.to_world(size), camera_.scale(), now));
  window_.setView(sf::View(sf::FloatRect(0, 0, size.x, size.y)));
  painter_.paint(window_, camera_, remote_.replica(), scene,
                 panel_.colour_by_heading(remote_.replica()));

  gui_.begin_frame(static_cast<float>(to_seconds(since_last)));
  if (panel_shown_) panel_.show(remote_, camera_, scene);
  show_cursors(remote_.replica(), scene, camera_);
  show_overlay(remote_, left, now);
  gui_.draw();
}

void Viewer::handle(const sf::Event& event, const sdk::Scene& scene) {
  // By position, because ImGui's own answer is a frame old, and a click can come with the move.
  const auto on_world = [this](int x) {
    return (!panel_shown_ || static_cast<float>(x) >= Panel::width) &&
           !ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup);
  };
  switch (event.type) {
    case sf::Event::Closed:
      closing_ = true;
      break;
    case sf::Event::MouseButtonPressed:
      if (on_world(event.mouseButton.x))
        hand_.press(event.mouseButton.button, pixel(event.mouseButton.x, event.mouseButton.y));
      break;
    case sf::Event::MouseMoved:
      hand_.move(pixel(event.mouseMove.x, event.mouseMove.y));
      hand_.hover(on_world(event.mouseMove.x));
      break;
    case sf::Event::MouseLeft:
      hand_.hover(false);
      break;
    case sf::Event::LostFocus:  // The releases will go to another window.
      hand_.set_cursor_mode(v1::Cursor::MODE_UNSPECIFIED);
      hand_.stop_piloting();
      break;
    case sf::Event::KeyReleased:
      release_key(event.key.code);
      break;
    case sf::Event::MouseButtonReleased:
      hand_.release(event.mouseButton.button, scene);
      break;
    case sf::Event::MouseWheelScrolled: {
      const auto& wheel = event.mouseWheelScroll;
      if (wheel.wheel == sf::Mouse::VerticalWheel && on_world(wheel.x))
        hand_.scroll(wheel.delta, pixel(wheel.x, wheel.y));
      break;
    }
    case sf::Event::KeyPressed:
      if (!ImGui::GetIO().WantTextInput && !event.key.alt) press_key(event.key.code, scene);
      break;
    default:
      break;
  }
}

void Viewer::release_key(sf::Keyboard::Key key) {
  if (key == sf::Keyboard::S || key == sf::Keyboard::L)
    hand_.set_cursor_mode(v1::Cursor::MODE_UNSPECIFIED);
  if (key == sf::Keyboard::P) hand_.stop_piloting();
}

void Viewer::press_key(sf::Keyboard::Key key, const sdk::Scene& scene) {
  if (key == sf::Keyboard::S) hand_.set_cursor_mode(v1::Cursor::MODE_SCARE);
  if (key == sf::Keyboard::L) hand_.set_cursor_mode(v1::Cursor::MODE_LURE);
  if (key == sf::Keyboard::P) hand_.pilot_nearest_leader(scene);
  if (key == sf::Keyboard::Space) remote_.toggle_pause();
  if (key == sf::Keyboard::F) camera_.fit();
  if (key == sf::Keyboard::Tab) panel_shown_ = !panel_shown_;
}

Result<> Viewer::save_screenshot() {
  sf::Texture texture;
  texture.create(window_.getSize().x, window_.getSize().y);
  texture.update(window_);
  if (texture.copyToImage().saveToFile(options_.screenshot)) return Done{};
  return Error{"cannot write " + printable(options_.screenshot)};
}

}  // namespace boids::viewer
