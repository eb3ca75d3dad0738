#include <algorithm>
#include <csignal>
#include <cstdio>

#include "client/viewer/app/application.hpp"
#include "client/viewer/arguments.hpp"
#include "client/viewer/preferences/preference_file.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

/// SFML writes a picture only to a file whose name ends in .png. So the window is saved to a
/// temporary one, which is copied to the output.
struct Screenshot {
  std::unique_ptr<OutputFile> output;
  std::unique_ptr<TemporaryFile> picture;

  static Result<Screenshot> open(const std::string& path) {
    auto output = TRY(OutputFile::open(path));
    if (output->is_terminal())
      return Error{"a screenshot is not text; send it to a file or a pipe"};
    auto picture = TRY(TemporaryFile::create(".png"));
    return Screenshot{std::move(output), std::move(picture)};
  }

  Result<> deliver() const {
    constexpr std::size_t max_picture_bytes = std::size_t{2} << 30U;
    const auto png = TRY(read_file(picture->path(), max_picture_bytes));
    if (png.empty()) return Done{};  // The window was closed first.
    output->write(png);
    return output->commit();
  }
};

/// A picture that was only remembered may have gone since. The window says so, and does without.
Result<> check_picture(const Arguments& arguments, const Preferences& preferences) {
  const bool is_needed =
      !arguments.video.path.empty() ||
      std::ranges::count(arguments.preferred, "background", &cli::Pair::key) != 0;
  if (!is_needed || preferences.background.picture.empty()) return Done{};
  const auto picture = read_picture(preferences.background.picture);
  return picture ? Result<>(Done{}) : picture.error();
}

Result<> show_window(Options options, const Preferences& preferences, bool remembers,
                     std::optional<recording::Player> player) {
  std::optional<Screenshot> screenshot;
  if (!options.screenshot.empty()) {
    auto opened = TRY(Screenshot::open(options.screenshot));
    screenshot = std::move(opened);
    options.screenshot = screenshot->picture->path();
  }
  const auto desktop =
      TRY(Desktop::connect(". Run it on a desktop, or follow the flock with 'boidsctl watch'"));
  const Result<> done =
      Application(options, preferences, remembers && !screenshot ? preference_path() : "", *desktop)
          .run(std::move(player));
  return done && screenshot ? screenshot->deliver() : done;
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
    auto opened = TRY(recording::Player::open(recording::EntryReader::open(arguments.url),
                                              printable(options.recording)));
    player = std::move(opened);
  }
  const auto loaded = load_preferences(preference_path());
  if (!loaded)
    std::fprintf(stderr, "preferences are not remembered: %s\n", loaded.error().message.c_str());
  Preferences preferences = loaded ? *loaded : Preferences();
  if (const auto applied = arguments.apply_to(preferences); !applied)
    return program.wrong_usage(applied.error().message);
  TRY(check_picture(arguments, preferences));

  if (arguments.video.path.empty()) {
    const auto shown =
        show_window(options, preferences, static_cast<bool>(loaded), std::move(player));
    return shown ? Result<int>(cli::exit_done) : shown.error();
  }
  TRY(Desktop::connect(". With no screen, put xvfb-run -a before the command"));
  const auto rendered = render_video(*player, arguments.video, options, preferences);
  return rendered ? Result<int>(cli::exit_done) : rendered.error();
}

}  // namespace
}  // namespace boids::viewer

int main(int argc, char** argv) {
  return boids::cli::exit_code_of("boids-viewer", [&] { return boids::viewer::run(argc, argv); });
}
