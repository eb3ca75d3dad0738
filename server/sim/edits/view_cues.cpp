#include "server/sim/edits/view_cues.hpp"

#include <algorithm>
#include <utility>

#include "server/sim/edits/timeline.hpp"

namespace boids::sim {
namespace {

bool moves_camera(const Assignment& each) {
  return each.key.starts_with("view.") && each.key != "view.look" && each.key != "view.margin";
}

bool is_ever_scripted(const Scenario& scenario) {
  return scenario.settings.viewpoint == Viewpoint::scripted ||
         std::ranges::any_of(scenario.cues, [](const Cue& cue) {
           return std::ranges::count(cue.set, Assignment{"view.camera", "scripted"}) != 0;
         });
}

std::vector<Assignment> assignments_for(const Shot& shot, bool has_depth) {
  std::vector<Assignment> all{{"view.camera", "scripted"}};
  const auto add = [&](const char* key, double value, double lowest) {
    all.push_back({key, std::clamp(value, lowest, parameter_named(key).range.max)});
  };
  const auto add_in_range = [&](const char* key, double value) {
    add(key, value, parameter_named(key).range.min);
  };
  // A place below 0 would mean the middle.
  add("view.x", shot.at.x, 0);
  add("view.y", shot.at.y, 0);
  if (has_depth && shot.at.z) add("view.z", *shot.at.z, 0);
  add_in_range("view.turn", shot.turn);
  if (has_depth) add_in_range("view.tilt", shot.tilt);
  add_in_range("view.zoom", shot.zoom);
  return all;
}

}  // namespace

std::string advice_on_camera(const Scenario& scenario, std::span<const Glide> glides) {
  if (is_ever_scripted(scenario)) return "";
  for (const std::string key : {"view.x", "view.y", "view.z", "view.turn", "view.tilt"}) {
    const Parameter& parameter = parameter_named(key);
    const auto is_its = [&](const Assignment& each) { return each.key == key; };
    if (parameter.get(scenario.settings, 0) != parameter.default_value ||
        std::ranges::any_of(glides, is_its, &Glide::to) ||
        std::ranges::any_of(scenario.cues,
                            [&](const Cue& cue) { return std::ranges::any_of(cue.set, is_its); }))
      return key + " moves only the scripted camera; set view.camera=scripted";
  }
  return "";
}

std::uint64_t tick_on_timeline(const World& world) {
  const std::uint64_t now = world.tick - world.game.round_began;
  const std::uint32_t loop = world.settings().timeline_loop;
  return loop == 0 ? now : now % loop;
}

Result<Change> cue_view(World& world, const Shot& shot) {
  const std::uint64_t now = tick_on_timeline(world);
  Scenario next{.settings = world.settings()};
  std::uint64_t start = 0;
  // With no shot to come from, this one holds from the start.
  bool holds = !is_ever_scripted(world.scenario);
  for (Cue cue : world.scenario.cues) {
    const std::uint64_t end = cue.tick + cue.over;
    const bool is_only_camera = std::ranges::all_of(cue.set, moves_camera);
    if (is_only_camera && end == now) {
      start = std::max(start, cue.tick);
      if (cue.tick == 0 && std::erase(next.cues, Cue{0, 0, cue.set}) > 0) holds = true;
      continue;
    }
    if (end <= now && std::ranges::any_of(cue.set, moves_camera)) start = std::max(start, end);
    if (is_only_camera && cue.tick < now && end > now) {
      cue.tick = now;
      cue.over = static_cast<std::uint32_t>(end - now);
    }
    next.cues.push_back(std::move(cue));
  }
  std::ranges::stable_sort(next.cues, {}, &Cue::tick);
  const auto over =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(now - start, max_glide_ticks));
  const std::vector<Assignment> values = assignments_for(shot, world.settings().depth > 0);
  if (over > 0 && holds) TRY(add_cue(next, {0, 0, values}));
  TRY(add_cue(next, {now - over, over, values, over > 0}));
  return Change{.cues = std::exchange(world.scenario.cues, std::move(next.cues))};
}

}  // namespace boids::sim
