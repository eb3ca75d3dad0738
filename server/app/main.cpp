#include "common/core/exit_code.hpp"
#include "server/app/modes.hpp"

int main(int argc, char** argv) {
  using namespace boids;
  return cli::exit_code_of("boids-server", [&]() -> Result<int> {
    app::Options options;
    if (const auto code = app::parse_options(argc, argv, options)) return *code;
    const auto done =
        options.mode == app::Options::Mode::simulate ? app::simulate(options) : app::serve(options);
    if (!done) return done.error();
    return exit_done;
  });
}
