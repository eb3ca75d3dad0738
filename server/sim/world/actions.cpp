#include "server/sim/world/actions.hpp"

#include "common/core/text.hpp"

namespace boids::sim {

void VectorsById::add(const VectorsById& more) {
  std::vector<Numbered> both;
  both.reserve(entries.size() + more.entries.size());
  std::ranges::set_union(entries, more.entries, std::back_inserter(both), {}, &Numbered::id,
                         &Numbered::id);
  entries = std::move(both);
}

Result<> check(const Actions& actions, const World& world) {
  const Space space = world.settings().space();
  const auto is_leader = [&](std::uint32_t id) {
    return std::ranges::count(world.leaders, id, &Leader::id) > 0;
  };
  const auto missing = [](const char* what, std::uint32_t id, const char* field) {
    return Error{std::string("there is no ") + what + " " + std::to_string(id), field,
                 Error::Code::not_found};
  };
  for (const Cursor& cursor : actions.cursors) {
    if (!space.contains(space.position_of(cursor.at)))
      return Error{outside_text(space, cursor.at), "cursors"};
    if (cursor.leader != 0 && !is_leader(cursor.leader))
      return missing("leader", cursor.leader, "cursors");
  }
  for (const VectorsById::Numbered& each : actions.steering.entries) {
    if (!is_leader(each.id) && std::ranges::count(world.predators, each.id, &Predator::id) == 0)
      return missing("living predator or leader", each.id, "steering");
  }
  const auto climbs = [](const VectorsById::Numbered& each) { return each.vector.z != 0; };
  for (const auto& [field, vectors] :
       {std::pair("steering", &actions.steering), std::pair("pushes", &actions.pushes)}) {
    if (!space.has_depth() && std::ranges::any_of(vectors->entries, climbs))
      return Error{std::string("a z in ") + field + " is not 0, but the world is flat", field};
  }
  return Done{};
}

void confine(Actions& actions, const Space& space) {
  if (!space.has_depth()) {
    for (Cursor& cursor : actions.cursors) cursor.at.z.reset();
    for (VectorsById::Numbered& each : actions.steering.entries) each.vector.z = 0;
    for (VectorsById::Numbered& each : actions.pushes.entries) each.vector.z = 0;
  }
  std::erase_if(actions.cursors, [&](const Cursor& cursor) {
    return !space.contains(space.position_of(cursor.at));
  });
}

}  // namespace boids::sim
