#include "client/viewer/app/window.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>
#include <utility>

#include "common/core/text.hpp"

namespace boids::viewer {

Window::Window(Desktop& desktop, const std::optional<Placement>& wanted, Placement usual)
    : desktop_(desktop) {
  const Desktop::Area screen = desktop_.whole();
  if (usual.width < smallest_side || usual.height < smallest_side) usual = {1280, 720};
  const Placement placement = wanted.value_or(
      Placement{std::min(usual.width, screen.width), std::min(usual.height, screen.height)});
  const auto centred = [](unsigned whole, unsigned part) {
    return static_cast<int>(whole - std::min(whole, part)) / 2;
  };
  const Placement::Corner corner = placement.corner.value_or(Placement::Corner{
      centred(screen.width, placement.width), centred(screen.height, placement.height)});
  window_.create(desktop_.create_window({corner.x, corner.y, placement.width, placement.height},
                                        !placement.corner));
  // Before any event is read: otherwise, on a new X server, SFML remembers that there is no atom
  // UTF8_STRING, and its next title is an X error.
  set_title("Boids");
  window_.setKeyRepeatEnabled(false);
}

Window::~Window() {
  window_.close();
  // Closing sends a last request about the window, which is an X error if Desktop has destroyed it
  // by then. Waiting for any answer on SFML's connection makes sure that it has been served.
  std::ignore = sf::Mouse::getPosition();
}

bool Window::poll(sf::Event& event) {
  using Keys = sf::Keyboard;
  if (next_event_) {
    event = *std::exchange(next_event_, std::nullopt);
  } else if (!window_.pollEvent(event)) {
    return false;
  }
  if (event.type == sf::Event::KeyReleased && event.key.code == Keys::Unknown)
    event.key.code = std::exchange(renamed_key_, Keys::Unknown);
  if (event.type != sf::Event::KeyPressed || event.key.code != Keys::Unknown) return true;
  // SFML does not say which key it was, but the character that it typed comes next.
  sf::Event next{};
  if (!window_.pollEvent(next)) return true;
  next_event_ = next;
  const bool is_foreign = next.type == sf::Event::TextEntered && next.text.unicode >= 0x80;
  if (const char us = is_foreign ? desktop_.us_character(next.text.unicode) : '\0';
      us >= 'a' && us <= 'z')
    event.key.code = renamed_key_ = static_cast<Keys::Key>(Keys::A + (us - 'a'));
  return true;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title)
    window_.setTitle(sf::String::fromUtf8(title.begin(), title.end()));
}

/// SFML's own full screen takes a new window, and always the first monitor.
void Window::set_fullscreen(bool fullscreen) {
  if (std::exchange(fullscreen_, fullscreen) == fullscreen) return;
  if (desktop_.ask_for_fullscreen(fullscreen)) return;
  const Desktop::Area screen = desktop_.whole();
  sf::IntRect place = before_fullscreen_;
  if (fullscreen) {
    before_fullscreen_ = {window_.getPosition(), sf::Vector2i(window_.getSize())};
    place = {{0, 0}, sf::Vector2i(sf::Vector2u(screen.width, screen.height))};
  }
  window_.setPosition({place.left, place.top});
  window_.setSize(sf::Vector2u(sf::Vector2i(place.width, place.height)));
}

Result<> Window::save_picture(const std::string& path) {
  sf::Texture texture;
  texture.create(window_.getSize().x, window_.getSize().y);
  texture.update(window_);
  return save_opaque(texture.copyToImage(), path);
}

std::optional<Vec2> pointer_of(const sf::Event& event) {
  if (event.type == sf::Event::MouseMoved) return vec_of(event.mouseMove);
  if (event.type == sf::Event::MouseWheelScrolled) return vec_of(event.mouseWheelScroll);
  if (event.type == sf::Event::MouseButtonPressed || event.type == sf::Event::MouseButtonReleased)
    return vec_of(event.mouseButton);
  return std::nullopt;
}

Result<> save_opaque(const sf::Image& drawn, const std::string& path) {
  const std::size_t bytes = std::size_t{4} * drawn.getSize().x * drawn.getSize().y;
  std::vector<sf::Uint8> pixels(drawn.getPixelsPtr(), drawn.getPixelsPtr() + bytes);
  for (std::size_t i = 3; i < bytes; i += 4) pixels[i] = 255;
  sf::Image image;
  image.create(drawn.getSize().x, drawn.getSize().y, pixels.data());
  if (image.saveToFile(path)) return Done{};
  return Error{"cannot write " + printable(path)};
}

std::string new_file_name(const std::string& extension) {
  const std::string stem = local_time_text(seconds_since_1970(), "boids-%Y%m%d-%H%M%S");
  std::error_code failed;
  for (int copy = 1;; ++copy) {
    std::string name = stem;
    if (copy > 1) name += "-" + std::to_string(copy);
    const auto path = std::filesystem::absolute(name + extension, failed);
    if (!std::filesystem::exists(path, failed)) return path;
  }
}

}  // namespace boids::viewer
