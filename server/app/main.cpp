#include "common/cli/command_line.hpp"
#include "server/app/modes.hpp"

namespace boids::app {
namespace {

Result<> run(const Options& options) {
  switch (options.mode) {
    case Options::Mode::simulate:
      return simulate(options);
    case Options::Mode::sweep:
      return sweep(options);
    case Options::Mode::measure:
      return measure_tracks(options);
    case Options::Mode::scenarios:
      return print_scenarios(options);
    case Options::Mode::parameters:
      return print_parameters();
    case Options::Mode::new_admin_token:
      return replace_admin_token(options);
    case Options::Mode::migrate:
      return migrate(options);
    case Options::Mode::serve:
      break;
  }
  return serve(options);
}

}  // namespace
}  // namespace boids::app

int main(int argc, char** argv) {
  using namespace boids;
  return cli::exit_code_of("boids-server", [&]() -> Result<int> {
    app::Options options;
    const auto code = TRY(app::parse_options(argc, cli::hide_secrets(argc, argv), options));
    if (code) return *code;
    TRY(app::run(options));
    return cli::exit_done;
  });
}
