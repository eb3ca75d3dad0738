#include "server/directory/placement.hpp"

#include "server/directory/launch.hpp"

namespace boids::directory {

Result<ClusterState> Placement::read_state() {
  auto records = TRY(registry_.records());
  ClusterState state = ClusterState::of(std::move(records.reports),
                                        parse_summaries(records.summaries), records.owners);
  for (const v1::SessionInfo& summary : state.sessions) {
    if (is_damaged(summary) && reported_as_damaged_.insert(summary.name()).second)
      report_damage(archive_, summary.name(), store::Archive::Part::summary);
  }
  return state;
}

Result<store::Registry::Owner> Placement::locate(const std::string& name, IfLapsed if_lapsed) {
  using enum store::Registry::Owner::Kind;
  const auto owner = TRY(registry_.owner_of(name));
  if (owner.kind != nobody && (owner.kind != lapsed || if_lapsed == IfLapsed::leave)) return owner;
  ClusterState all = TRY(read_state());
  const v1::SessionInfo* const summary = all.find(name);
  return registry_.assign(name, summary != nullptr ? all.place(*summary) : "");
}

Result<> Placement::reassign(const std::vector<std::string>& orphans) {
  ClusterState all = TRY(read_state());
  for (const std::string& name : orphans) {
    const v1::SessionInfo* const summary = all.find(name);
    const bool runs_on = summary != nullptr && summary->asleep() && summary->policy().run_on();
    const auto owner = registry_.assign(name, runs_on ? all.place(*summary) : "");
    if (!owner && !owner.failed_with(Error::Code::not_found)) return owner.error();
  }
  return Done{};
}

}  // namespace boids::directory
