#include "client/viewer/arguments.hpp"

#include <algorithm>
#include <filesystem>

#include "client/viewer/app/window.hpp"
#include "client/viewer/video/frame_sink.hpp"
#include "common/cli/credential_flags.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

constexpr double usual_delay_ms = 300;

/// The numbers between the separators. Empty if any is not one.
std::vector<float> numbers_in(std::string_view text, std::string_view separators) {
  std::vector<float> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    const auto number = parse_float(trimmed(text.substr(start, end - start)));
    if (!number || !(std::abs(*number) <= 1e6F)) return {};
    numbers.push_back(*number);
    start = end + 1;
  }
  return numbers;
}

Result<> read_view(const std::string& text, Options& options) {
  const std::vector<float> all = numbers_in(text, ",");
  if (all.size() == 4) options.view = {{all[0], all[1]}, {all[0] + all[2], all[1] + all[3]}};
  if (all.size() == 4 && all[2] >= 0.01F && all[3] >= 0.01F && !options.view->empty())
    return Done{};
  return Error{"must be the left, top, width and height, such as 0,0,960,1080, not " +
               in_quotes(text)};
}

Result<> read_window(const std::string& text, Options& options) {
  const std::vector<float> all = numbers_in(text, "x+");
  const auto is_side = [](float side) {
    return side >= VideoOptions::smallest_side && side <= Window::largest_side;
  };
  if ((all.size() != 2 && all.size() != 4) || !is_side(all[0]) || !is_side(all[1])) {
    return Error{"must be such as 1280x720 or 1920x1080+1920+0, with sides from " +
                 std::to_string(Window::smallest_side) + " to " +
                 std::to_string(Window::largest_side) + " (for a video, from " +
                 std::to_string(VideoOptions::smallest_side) + "), not " + in_quotes(text)};
  }
  options.window = {static_cast<unsigned>(all[0]), static_cast<unsigned>(all[1])};
  if (all.size() == 4)
    options.window->corner = {static_cast<int>(all[2]), static_cast<int>(all[3])};
  return Done{};
}

bool can_hold_a_png(const std::string& path) {
  const auto destination = Destination::of(path);
  return lower_case(path).ends_with(".png") || (destination && destination->descriptor);
}

}  // namespace

void Arguments::declare(const cli::Program& program) {
  program.text({"source", "URL|FILE",
                "An invite's link, ws://HOST:PORT/SESSION, or a recording (default: BOIDS_URL, or "
                "ask in the window)"},
               url);
  program.text({"--name", "NAME",
                "Your name, as the other members see it (default: as last typed, or your login)"},
               name);
  cli::add_credential_flags(program, options.credentials.token, options.credentials.ca_file);
  std::vector<std::string> preferences{"background=black", "background=white",
                                       "background=transparent"};
  for (const Preference& each : preference_table()) {
    cli::add_settings(preferences, each.key,
                      std::holds_alternative<bool Preferences::*>(each.field),
                      each.key == "background" ? Background::skies : each.choices);
  }
  program
      .pairs({"--prefer", "KEY=VALUE", "A preference for this run, such as trails=2 or mute=true"},
             preferred)
      .suggests(std::move(preferences));
  program.option(
      {"--window", "WxH[+X+Y]",
       "The size of the window or the video. With +X+Y, the window is put there and has no frame"},
      [this](const std::string& text) { return read_window(text, options); });
  program.option(
      {"--view", "X,Y,W,H", "Show only this part of the world, in step with other screens"},
      [this](const std::string& text) { return read_view(text, options); });
  program.number({"--delay", "MS",
                  "Show the world this many milliseconds late, to keep in step with other screens "
                  "(default with --view: 300)"},
                 delay_ms, 50, 1500);
  program.flag("--hide-ui", "Show only the world, until Tab is pressed", options.hide_ui);
  program.flag(
      "--kiosk",
      "For a public screen: show only the world, and ignore every click and key but Ctrl+Q",
      options.kiosk);
  const cli::Option film = program.text(
      {"--video", "FILE|FOLDER/",
       "Turn the recording into .mp4, .mov, .webm or .gif, or into PNG files, and exit"},
      video.path);
  program
      .number({"--fps", "N", "The video's frames a second (default: 30)"}, video.frames_per_second,
              0.01, 1000)
      .needs(film);
  program
      .number({"--seconds", "S", "The video's length (default: up to the end)"},
              video.excerpt.seconds, 0.001, 1e8)
      .needs(film);
  program
      .number({"--start", "SECONDS", "Where the video begins; a second is 60 ticks"},
              video.excerpt.start, 0, 1e8)
      .needs(film);
  program
      .number({"--shutter", "FRACTION",
               "Blur the motion of this share of each frame; a film camera has 0.5 (default: 0)"},
              video.shutter, 0, 1)
      .needs(film);
  const cli::Option screenshot =
      program.text({"--screenshot", "FILE.png", "Save the window, and exit"}, options.screenshot);
  program
      .number({"--after", "SECONDS", "When to take the screenshot (default: 2)"},
              options.after_seconds, 0, 1e6)
      .needs(screenshot);
  program.examples(
      {"boids-viewer", "boids-viewer 192.168.1.20/class#K7QM-X2PD --name Ada",
       "boids-viewer flock.boids",
       "boids-viewer flock.boids --video flock.mp4 --window 1920x1080 --fps 60",
       "boids-viewer flock.boids --video flock.mov --start 2 --seconds 5 --shutter 0.5 --prefer "
       "background=transparent",
       "boids-viewer localhost --kiosk --prefer background=black --prefer border=false",
       "boids-viewer localhost --view 0,0,960,1080 --hide-ui --prefer fullscreen=true",
       "boids-viewer localhost --screenshot flock.png --after 10"});
}

bool Arguments::names_a_file() const {
  std::error_code missing;
  return url.find("://") == std::string::npos &&
         (url == standard_stream || url.ends_with(".boids") || url.starts_with('/') ||
          url.starts_with("./") || url.starts_with("../") ||
          std::filesystem::is_regular_file(url, missing));
}

Result<> Arguments::settle() {
  if (options.credentials.ca_file == standard_stream)
    return Error{"--ca cannot be -, since the viewer reads it for each session that it joins"};
  if (!options.screenshot.empty() && !can_hold_a_png(options.screenshot))
    return Error{"--screenshot must end in .png, or be - for standard output"};
  if (video.path.empty()) {
    if (options.window &&
        std::min(options.window->width, options.window->height) < Window::smallest_side)
      return Error{"--window must have sides from " + std::to_string(Window::smallest_side) +
                   " to " + std::to_string(Window::largest_side) + ", except with --video"};
  } else if (!names_a_file() || url.ends_with(".toml")) {
    return Error{
        "--video needs a recording; 'boids-server simulate --record' or 'boidsctl record' makes "
        "one"};
  } else if (!options.screenshot.empty()) {
    return Error{"give --video or --screenshot, not both"};
  }
  if (options.view || delay_ms)
    options.delay = from_seconds(delay_ms.value_or(usual_delay_ms) / 1000);
  options.hide_ui = options.hide_ui || options.kiosk;
  if (names_a_file()) {
    options.recording = input_name(url);
  } else if (options.kiosk ||
             !(url + environment("BOIDS_URL") + environment("BOIDS_SESSION")).empty()) {
    options.url = TRY(sdk::chosen_url(url, ""));
  }
  return Done{};
}

Result<> Arguments::apply_to(Preferences& preferences) const {
  if (!name.empty()) preferences.name = name;
  if (options.kiosk) {
    preferences.fullscreen = true;
    preferences.stats = false;
  }
  if (options.window) preferences.fullscreen = false;
  if (!options.screenshot.empty()) preferences.mute = true;
  // A remembered look would hide the background that is asked for.
  if (std::ranges::count(preferred, "background", &cli::Pair::key) != 0 && preferences.is_scenic())
    preferences.look = static_cast<std::size_t>(Look::standard);
  for (const cli::Pair& pair : preferred) {
    TRY(preferences.set(pair.key, pair.value).at("--prefer"));
  }
  const bool is_transparent = preferences.background.is_transparent;
  if (!video.path.empty()) return FrameSink::check(video.path, {{}, video.rate(), is_transparent});
  if (is_transparent && std::ranges::count(preferred, "background", &cli::Pair::key) != 0)
    return Error{
        "a window or a screenshot cannot have a transparent background; it is for --video"};
  return Done{};
}

}  // namespace boids::viewer
