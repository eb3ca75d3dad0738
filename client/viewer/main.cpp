#include <algorithm>
#include <csignal>
#include <cstdio>
#include <filesystem>

#include "client/viewer/app/application.hpp"
#include "client/viewer/preferences/preference_file.hpp"
#include "common/cli/command_line.hpp"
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
    return side >= Window::smallest_side && side <= Window::largest_side;
  };
  if ((all.size() != 2 && all.size() != 4) || !is_side(all[0]) || !is_side(all[1])) {
    return Error{"must be such as 1280x720 or 1920x1080+1920+0, with sides from " +
                 std::to_string(Window::smallest_side) + " to " +
                 std::to_string(Window::largest_side) + ", not " + in_quotes(text)};
  }
  options.window = {static_cast<unsigned>(all[0]), static_cast<unsigned>(all[1])};
  if (all.size() == 4)
    options.window->corner = {static_cast<int>(all[2]), static_cast<int>(all[3])};
  return Done{};
}

bool names_a_file(const std::string& text) {
  std::error_code missing;
  return text.find("://") == std::string::npos &&
         (text == standard_stream || text.ends_with(".boids") || text.starts_with('/') ||
          text.starts_with("./") || text.starts_with("../") ||
          std::filesystem::is_regular_file(text, missing));
}

/// What the command line says that still needs checking or merging.
struct Arguments {
  std::string url;
  std::string name;
  std::vector<cli::Pair> preferred;
  std::optional<double> delay_ms;
};

void declare(const cli::Program& program, Arguments& arguments, Options& options) {
  program.text({"source", "URL|FILE",
                "An invite's link, ws://HOST:PORT/SESSION, or a recording (default: BOIDS_URL, or "
                "ask in the window)"},
               arguments.url);
  program.text(
      {"--name", "NAME", "Who the other members see (default: as last typed, or your login)"},
      arguments.name);
  cli::add_credential_flags(program, options.credentials.token, options.credentials.ca_file);
  program.pairs(
      {"--prefer", "KEY=VALUE", "A preference for this run, such as trails=2 or mute=true"},
      arguments.preferred);
  program.option({"--window", "WxH[+X+Y]", "The window's size; with a place too, it has no frame"},
                 [&options](const std::string& text) { return read_window(text, options); });
  program.option(
      {"--view", "X,Y,W,H", "Show only this part of the world, in step with other screens"},
      [&options](const std::string& text) { return read_view(text, options); });
  program.number(
      {"--delay", "MS", "Show the world this late, in step with other screens (with --view: 300)"},
      arguments.delay_ms, 50, 1500);
  program.flag("--hide-ui", "Show only the world, until Tab is pressed", options.hide_ui);
  const cli::Option screenshot =
      program.text({"--screenshot", "FILE.png", "Save the window, and exit"}, options.screenshot);
  program
      .number({"--after", "SECONDS", "When to take the screenshot (default: 2)"},
              options.after_seconds, 0, 1e6)
      .needs(screenshot);
  program.examples({"boids-viewer", "boids-viewer 192.168.1.20/class#K7QM-X2PD --name Ada",
                    "boids-viewer flock.boids",
                    "boids-viewer localhost --view 0,0,960,1080 --hide-ui --prefer fullscreen=true",
                    "boids-viewer localhost --screenshot flock.png --after 10"});
}

/// SFML writes a picture only to a file whose name ends in .png. So the window is saved to a
/// temporary one, which is copied to the output.
struct Screenshot {
  std::unique_ptr<OutputFile> output;
  std::unique_ptr<TemporaryFile> picture;

  static Result<Screenshot> open(const std::string& path) {
    auto output = OutputFile::open(path);
    if (!output) return output.error();
    if ((*output)->is_terminal())
      return Error{"a screenshot is not text; send it to a file or a pipe"};
    auto picture = TemporaryFile::create(".png");
    if (!picture) return picture.error();
    return Screenshot{std::move(*output), std::move(*picture)};
  }

  Result<> deliver() const {
    constexpr std::size_t max_picture_bytes = std::size_t{2} << 30U;
    const auto png = read_file(picture->path(), max_picture_bytes);
    if (!png) return png.error();
    if (png->empty()) return Done{};  // The window was closed first.
    output->write(*png);
    return output->commit();
  }
};

bool can_hold_a_png(const std::string& path) {
  const auto destination = Destination::of(path);
  return lower_case(path).ends_with(".png") || (destination && destination->descriptor);
}

Result<int> run(int argc, char** argv) {
  Options options;
  Arguments arguments;
  const cli::Program program("boids-viewer",
                             "Shows a flock from a boids-server, and lets you steer it.");
  declare(program, arguments, options);
  if (const auto code = program.parse(argc, argv)) return *code;
  if (options.credentials.ca_file == standard_stream)
    return program.wrong_usage(
        "--ca cannot be -, since the viewer reads it for each session that it joins");
  // A window is of use even when nothing reads its log any more.
  std::signal(SIGPIPE, SIG_IGN);

  std::optional<recording::Player> player;
  if (names_a_file(arguments.url)) {
    options.recording = input_name(arguments.url);
    auto opened = recording::Player::open(recording::EntryReader::open(arguments.url),
                                          printable(options.recording));
    if (!opened) return opened.error();
    player = std::move(*opened);
  } else if (!(arguments.url + environment("BOIDS_URL") + environment("BOIDS_SESSION")).empty()) {
    const auto url = sdk::chosen_url(arguments.url, "");
    if (!url) return program.wrong_usage(url.error().message);
    options.url = *url;
  }
  if (options.view || arguments.delay_ms)
    options.delay = from_seconds(arguments.delay_ms.value_or(usual_delay_ms) / 1000);
  std::optional<Screenshot> screenshot;
  if (!options.screenshot.empty()) {
    if (!can_hold_a_png(options.screenshot))
      return program.wrong_usage("--screenshot must end in .png, or be - for standard output");
    auto opened = Screenshot::open(options.screenshot);
    if (!opened) return opened.error();
    screenshot = std::move(*opened);
    options.screenshot = screenshot->picture->path();
  }

  auto loaded = load_preferences(preference_path());
  if (!loaded)
    std::fprintf(stderr, "preferences are not remembered: %s\n", loaded.error().message.c_str());
  Preferences preferences = loaded ? *loaded : Preferences();
  if (!arguments.name.empty()) preferences.name = arguments.name;
  if (options.window) preferences.fullscreen = false;
  if (!options.screenshot.empty()) preferences.mute = true;
  for (const cli::Pair& pair : arguments.preferred) {
    if (const auto set = preferences.set(pair.key, pair.value); !set)
      return program.wrong_usage("--prefer: " + set.error().message);
  }

  const auto desktop = Desktop::connect();
  if (!desktop) return desktop.error();
  // SFML chatters about harmless things, such as a missing vertical sync.
  sf::err().rdbuf(nullptr);
  const bool remembers = loaded && options.screenshot.empty();
  if (const auto done =
          Application(options, preferences, remembers ? preference_path() : "", **desktop)
              .run(std::move(player));
      !done)
    return done.error();
  if (const auto saved = screenshot ? screenshot->deliver() : Done{}; !saved) return saved.error();
  return cli::exit_done;
}

}  // namespace
}  // namespace boids::viewer

int main(int argc, char** argv) {
  return boids::cli::exit_code_of("boids-viewer", [&] { return boids::viewer::run(argc, argv); });
}
