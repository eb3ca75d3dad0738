#include <algorithm>
#include <csignal>
#include <cstdio>

#include "client/viewer/app/application.hpp"
#include "client/viewer/arguments.hpp"
#include "client/viewer/preferences/preferences.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

/// A picture that was only remembered may have gone since. The window says so, and does without.
Result<> check_pictures(const Arguments& arguments, const Preferences& preferences) {
  for (const auto& [key, path] : {std::pair("background", preferences.background.picture),
                                  std::pair("shape", preferences.shape.picture)}) {
    const bool is_needed = !arguments.video.path.empty() ||
                           std::ranges::count(arguments.preferred, key, &cli::Pair::key) != 0;
    if (is_needed && !path.empty()) TRY(read_picture(path));
  }
  return Done{};
}

Result<> show_window(const Options& options, const Preferences& preferences,
                     const std::string& preference_file, std::optional<recording::Player> player) {
  const auto desktop =
      TRY(Desktop::connect(". Run it on a desktop, or follow the flock with 'boidsctl watch'"));
  return Application(options, preferences, preference_file, *desktop).run(std::move(player));
}

/// SFML writes a picture only to a file whose name ends in .png. So the window is saved to a
/// temporary one, which is copied to the output.
Result<> take_screenshot(Options options, const Preferences& preferences,
                         std::optional<recording::Player> player) {
  constexpr std::size_t max_picture_bytes = std::size_t{2} << 30U;
  const auto output = TRY(OutputFile::open(options.screenshot, {"PNG", ".png"}));
  if (output->is_terminal()) return Error{"a screenshot is not text; send it to a file or a pipe"};
  const auto picture = TRY(TemporaryFile::create(".png"));
  options.screenshot = picture->path();
  TRY(show_window(options, preferences, "", std::move(player)));
  const std::string png = TRY(read_file(picture->path(), max_picture_bytes));
  if (png.empty()) return Done{};  // The window was closed first.
  output->write(png);
  return output->commit();
}

Result<int> run(int argc, char** argv) {
  Arguments arguments;
  const Options& options = arguments.options;
  const cli::Program program("boids-viewer",
                             "Shows a flock from a boids-server, and lets you steer it.");
  arguments.declare(program);
  if (const auto code = program.parse(argc, argv)) return *code;
  if (const auto settled = arguments.settle(); !settled)
    return program.wrong_usage(settled.error().message);
  // A window is of use even when nothing reads its log any more.
  std::signal(SIGPIPE, SIG_IGN);
  // SFML chatters about harmless things, such as a missing vertical sync.
  sf::err().rdbuf(nullptr);

  std::optional<recording::Player> player;
  if (arguments.names_a_file()) {
    player = TRY(recording::Player::open(
        recording::EntryReader::open(arguments.url), printable(options.recording),
        arguments.video.path.empty() ? recording::Timing::as_recorded : recording::Timing::film));
  }
  Preferences defaults;
  defaults.cursors = !options.kiosk;  // A public screen shows strangers' names only if asked to.
  const auto loaded = load_preferences(preference_path(), defaults);
  if (!loaded)
    std::fprintf(stderr, "preferences are not remembered: %s\n", loaded.error().message.c_str());
  Preferences preferences = loaded ? *loaded : defaults;
  if (const auto applied = arguments.apply_to(preferences); !applied)
    return program.wrong_usage(applied.error().message);
  TRY(check_pictures(arguments, preferences));

  if (!arguments.video.path.empty()) {
    const auto desktop =
        TRY(Desktop::connect(". With no screen, put xvfb-run -a before the command"));
    TRY(render_video(*player, arguments.video, options, preferences));
  } else if (!options.screenshot.empty()) {
    TRY(take_screenshot(options, preferences, std::move(player)));
  } else {
    TRY(show_window(options, preferences, loaded ? preference_path() : "", std::move(player)));
  }
  return cli::exit_done;
}

}  // namespace
}  // namespace boids::viewer

int main(int argc, char** argv) {
  return boids::cli::exit_code_of("boids-viewer", [&] {
    return boids::viewer::run(argc, boids::cli::hide_secrets(argc, argv));
  });
}
