#include "server/directory/launch.hpp"

#include <utility>

#include <spdlog/spdlog.h>

#include "server/session/recovery.hpp"

namespace boids::directory {

Result<> save_state(session::Archive& archive, const std::string& name,
                    const session::State& state) {
  const auto saved =
      archive.save(name, summary_of(name, state.stage, state.control.policy).SerializeAsString(),
                   checkpoint_of(state, true));
  return saved ? saved : saved.error().at("cannot store the session " + name);
}

Result<session::State> load_state(session::Archive& archive, const std::string& name) {
  const auto content = archive.load(name);
  auto state = content ? session::recover(*content) : content.error();
  if (state) return state;
  return Error{"cannot load the session " + name + ": " + state.error().message, "",
               Error::Code::unavailable};
}

Result<session::State> launch_main(session::Archive& archive, bool is_stored, const Launch& launch,
                                   const session::WorldLimits& limits) {
  session::State state;
  if (is_stored) {
    auto stored = load_state(archive, main_session);
    if (!stored) return stored;
    state = std::move(*stored);
    if (!launch.fresh && (launch.flags.empty() || launch.flags == state.launch)) {
      const sim::World& world = *state.stage.world;
      spdlog::info(
          "{}: resumed {} at tick {}{}; to start afresh, use --fresh or 'boidsctl reset SCENARIO'",
          main_session, world.scenario.name, world.tick, state.stage.paused ? ", paused" : "");
      return state;
    }
    state.replaced = state.stage;
  }
  if (auto within = check_limits(launch.scenario, limits); !within)
    return within.error().at(launch.scenario.name);
  state.stage = session::Stage::start(launch.scenario, false);
  state.control.touched = false;
  state.launch = launch.flags;
  if (auto saved = save_state(archive, main_session, state); !saved) return saved.error();
  spdlog::info("{}: started {} with seed {}{}", main_session, launch.scenario.name,
               launch.scenario.seed,
               is_stored ? "; 'boidsctl restore' brings back the world that was there" : "");
  return state;
}

}  // namespace boids::directory
