#include "client/ctl/verbs.hpp"
#include "client/sdk/credentials.hpp"
#include "common/cli/command_line.hpp"
#include "common/cli/credential_flags.hpp"

namespace boids::ctl {
namespace {

Result<int> run(int argc, char** argv) {
  Context context;
  context.options.name = login_name();
  if (context.options.name.empty()) context.options.name = "boidsctl";
  sdk::Credentials credentials;
  std::string url;
  std::string session;

  const cli::Program program("boidsctl", "Reads and steers a flock on a running boids-server.");
  program.require_verb();
  program.text(
      {"--url", "URL", "ws://HOST:PORT/SESSION or a link (default: BOIDS_URL, or 127.0.0.1:7986)"},
      url);
  program.text({"--session", "NAME", "The session (default: the URL's, BOIDS_SESSION, or main)"},
               session);
  program.text(
      {"--name", "NAME", "Your name, as the other members see it (default: your login name)"},
      context.options.name);
  cli::add_credential_flags(program, credentials.token, credentials.ca_file);
  program.flag("--json", "Print JSON, for scripts", context.json);
  program.examples({"boidsctl status", "boidsctl set cohesion.weight=2 noise=0.3",
                    "boidsctl spawn 500 --at 300,200", "boidsctl predator add",
                    "boidsctl reset classic --seed 7 --paused && boidsctl --json step 600",
                    "boidsctl invite --short", "boidsctl --url LINK watch",
                    "boidsctl COMMAND --help"});

  Verbs verbs(program);
  add_status_verbs(verbs);
  add_world_verbs(verbs);
  add_flock_verbs(verbs);
  add_thing_verbs(verbs);
  add_species_verbs(verbs);
  add_scenario_verbs(verbs);
  add_bookmark_verbs(verbs);
  add_game_verbs(verbs);
  add_cursor_verb(verbs);
  add_osc_verb(verbs);
  add_session_verbs(verbs);
  add_access_verbs(verbs);
  add_member_verbs(verbs);
  add_recording_verbs(verbs);
  add_load_verb(verbs);
  if (const auto code = program.parse(argc, argv)) return *code;

  const auto chosen = sdk::chosen_url(url, session);
  if (!chosen) return program.wrong_usage(chosen.error().message);
  context.options.url = *chosen;
  TRY(credentials.apply(context.options));
  context.print(TRY(verbs.run_chosen(context)));
  return cli::exit_done;
}

}  // namespace
}  // namespace boids::ctl

int main(int argc, char** argv) {
  return boids::cli::exit_code_of(
      "boidsctl", [&] { return boids::ctl::run(argc, boids::cli::hide_secrets(argc, argv)); });
}
