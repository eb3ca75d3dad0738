#include "client/ctl/reset_arguments.hpp"

#include <limits>

#include "client/ctl/verbs.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {

void ResetArguments::declare(const cli::Command& verb, const std::string& scenario_name,
                             const std::string& scenario_help) {
  verb.text({scenario_name, "NAME|FILE", scenario_help}, scenario).suggests(cli::Topic::scenarios);
  verb.whole({"--seed", "N", "The same seed gives the same run"}, seed, 0,
             std::numeric_limits<std::int64_t>::max());
  verb.pairs({"--set", "KEY=VALUE", "Change a parameter; may be repeated"}, settings)
      .suggests(cli::Topic::settings);
  verb.flag("--paused", "Start paused, at tick 0", paused);
}

Result<> ResetArguments::write(v1::Reset& out) const {
  if (looks_like_a_path(scenario)) {
    const auto content = TRY(read_file(scenario, wire::max_scenario_bytes));
    out.mutable_file()->set_name(printable(input_name(scenario)));
    out.mutable_file()->set_content(content);
  } else if (!scenario.empty()) {
    out.set_builtin(printable(scenario));
  }
  if (seed) out.set_seed(*seed);
  add_settings(settings, *out.mutable_settings());
  out.set_paused(paused);
  return Done{};
}

}  // namespace boids::ctl
