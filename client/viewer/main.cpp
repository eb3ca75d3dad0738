#include "client/sdk/credentials.hpp"
#include "client/viewer/display.hpp"
#include "client/viewer/viewer.hpp"
#include "common/cli/command_line.hpp"
#include "common/core/exit_code.hpp"
#include "common/core/files.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

Result<int> run(int argc, char** argv) {
  Options options;
  options.client.name = sdk::default_member_name();
  std::string url;
  sdk::Credentials credentials;
  const cli::Program program("boids-viewer",
                             "Shows a flock from a boids-server, and lets you steer it.");
  program.text({"url", "URL",
                "An invite's link, or ws://HOST:PORT/SESSION (default: BOIDS_URL, or 127.0.0.1)"},
               url);
  program.text({"--name", "NAME", "Who the other members see (default: your login name)"},
               options.client.name);
  program.text(
      {"--token", "T", "Default: the link's, BOIDS_TOKEN, or the admin's of your own server"},
      credentials.token);
  program.text(
      {"--ca", "FILE.pem", "For wss://, trust this authority (default: BOIDS_CA, or the system's)"},
      credentials.ca_file);
  const cli::Option screenshot =
      program.text({"--screenshot", "FILE.png", "Save the window, and exit"}, options.screenshot);
  program
      .number({"--after", "SECONDS", "When to take the screenshot (default: 2)"},
              options.after_seconds, 0, 1e6)
      .needs(screenshot);
  program.examples({"boids-viewer", "boids-viewer 192.168.1.20/class#K7QM-X2PD --name Ada",
                    "boids-viewer --screenshot flock.png --after 10"});
  if (const auto code = program.parse(argc, argv)) return *code;

  const auto parsed = sdk::chosen_url(url, "");
  if (!parsed) return program.wrong_usage(parsed.error().message);
  options.client.url = *parsed;
  if (auto applied = credentials.apply(options.client); !applied) return applied.error();
  if (!options.screenshot.empty()) {
    if (!lower_case(options.screenshot).ends_with(".png"))
      return program.wrong_usage("--screenshot must end in .png");
    if (const auto writable = OutputFile::open(options.screenshot); !writable)
      return writable.error();
  }
  const auto display = connect_to_display();
  if (!display) return display.error();
  sf::err().rdbuf(
      nullptr);  // SFML chatters about harmless things, such as a missing vertical sync.
  if (const auto done = Viewer(options).run(); !done) return done.error();
  return exit_done;
}

}  // namespace
}  // namespace boids::viewer

int main(int argc, char** argv) {
  return boids::cli::exit_code_of("boids-viewer", [&] { return boids::viewer::run(argc, argv); });
}
