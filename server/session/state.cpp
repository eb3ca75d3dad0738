#include "server/session/state.hpp"

#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"

namespace boids::session {

Stage Stage::start(sim::Scenario scenario, bool paused) {
  auto world = std::make_shared<const sim::World>(sim::start_world(std::move(scenario)));
  return {world, std::make_shared<const sim::Scenario>(world->scenario), paused};
}

Result<Bookmark> find_bookmark(const Bookmarks& all, const std::string& name) {
  std::vector<std::string> names;
  for (const Bookmark& each : all) {
    if (each.name == name) return each;
    names.push_back(each.name);
  }
  return Error{"there is no bookmark " + in_quotes(name) + did_you_mean(name, names), "name",
               Error::Code::not_found};
}

v1::SessionInfo summary_of(const std::string& name, const Stage& stage, const v1::Policy& policy) {
  v1::SessionInfo info;
  info.set_name(name);
  info.set_scenario(stage.world->scenario.name);
  info.set_tick(stage.world->tick);
  info.set_boids(static_cast<std::uint32_t>(stage.world->boid_count()));
  info.set_paused(stage.paused);
  *info.mutable_policy() = policy;
  return info;
}

}  // namespace boids::session
