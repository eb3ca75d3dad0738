#include "server/directory/launch.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/net/address.hpp"
#include "common/wire/messages.hpp"
#include "server/session/storage/recovery.hpp"

namespace boids::directory {

namespace {

Result<> stored_as(const std::string& name, const Result<>& saved) {
  return saved || saved.error().field == "name"
             ? saved
             : saved.error().at("cannot store the session " + name);
}

}  // namespace

v1::SessionInfo summary_of(const std::string& name, const session::State& state) {
  return session::summary_of(name, state.stage, state.control.policy);
}

Result<std::vector<v1::SessionInfo>> parse_summaries(
    const Result<std::vector<std::string>>& stored) {
  if (!stored) return stored.error();
  std::vector<v1::SessionInfo> all;
  for (const std::string& bytes : *stored) {
    if (!wire::parse(bytes, all.emplace_back()) || !net::check_session_name(all.back().name()))
      return Error{"the stored list of sessions is damaged"};
  }
  std::ranges::sort(all, {}, [](const v1::SessionInfo& each) { return each.name(); });
  return all;
}

Result<> create_state(store::Archive& archive, const std::string& name,
                      const session::State& state) {
  return stored_as(name, archive.create(name, summary_of(name, state).SerializeAsString(),
                                        checkpoint_of(state, true)));
}

Result<session::State> load_state(store::Archive& archive, const std::string& name) {
  const auto content = archive.load(name);
  auto state = content ? session::recover(*content) : content.error();
  if (state) return state;
  return Error::unavailable("cannot load the session " + name + ": " + state.error().message);
}

Result<session::State> launch_main(store::Archive& archive, bool is_stored, const Launch& launch,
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
  const auto saved =
      is_stored ? stored_as(main_session,
                            archive.save(main_session,
                                         summary_of(main_session, state).SerializeAsString(),
                                         checkpoint_of(state, true), 0))
                : create_state(archive, main_session, state);
  if (!saved) return saved.error();
  spdlog::info("{}: started {} with seed {}{}", main_session, launch.scenario.name,
               launch.scenario.seed,
               is_stored ? "; 'boidsctl restore' brings back the world that was there" : "");
  return state;
}

}  // namespace boids::directory
