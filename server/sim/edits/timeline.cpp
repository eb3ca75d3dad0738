#include "server/sim/edits/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/core/blending/colours.hpp"
#include "common/core/blending/glide.hpp"
#include "common/core/text.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/parameters/formulas.hpp"

namespace boids::sim {
namespace {

/// The species or zones whose values a key names, from the first to before the second.
std::pair<std::size_t, std::size_t> owners_of(const Target& target, const Settings& settings) {
  if (target.owner) return {*target.owner, *target.owner + 1};
  return {0, target.parameter->value_count(settings)};
}

Value value_after(const Glide& glide, std::uint32_t ticks, const Parameter& parameter,
                  const Settings& settings) {
  if (ticks == 0) return glide.from;
  if (ticks == glide.over) return glide.to.value;
  const double part = glide_progress(ticks, glide.over, glide.eases);
  if (!parameter.is_number()) {
    const auto rgb = [](const Value& text) {
      return parse_colour(std::get<std::string>(text))->rgb;
    };
    return colour_text({blended_colour(rgb(glide.from), rgb(glide.to.value), part)});
  }
  const double from = number_meant(glide.to.key, glide.from, settings);
  const double to = number_meant(glide.to.key, glide.to.value, settings);
  // Dividing last keeps an even glide exact wherever its value is a whole number.
  const double way = glide.eases ? (to - from) * part : (to - from) * ticks / glide.over;
  const double number = std::clamp(from + way, std::min(from, to), std::max(from, to));
  // Rounding down keeps the species' counts within any total that holds at both ends.
  return parameter.type() == Parameter::Type::integer ? std::floor(number) : number;
}

/// Returns the settings that changed, unless they were refused.
std::optional<Change> play(World& world, const Cue& cue, const SizeCheck& allows,
                           TimelineStep& step) {
  const auto next = assigned(world.settings(), cue.set);
  const Result<> allowed = !next ? next.error() : allows ? allows(world, *next) : Done{};
  if (!allowed) {
    step.refusal = allowed.error();
    return std::nullopt;
  }
  auto before_cues = std::exchange(world.before_cues, {});  // This is no edit.
  Change change = set_over(world, cue.set, cue.over, cue.eases).take();
  world.before_cues = std::move(before_cues);
  Change settings{.settings = change.settings};
  step.change += std::move(change);
  return settings;
}

void move_glides_on(World& world, const SizeCheck& allows, TimelineStep& step) {
  std::vector<Glide> going_on;
  std::vector<Assignment> values;
  for (Glide& glide : std::exchange(world.glides, {})) {
    const Target target = *resolve(world.settings(), glide.to.key);
    const Parameter& parameter = *target.parameter;
    const Value last = value_after(glide, glide.done, parameter, world.settings());
    // Spawning, erasing and placing change a count too, and so end its glide.
    if (parameter.type() == Parameter::Type::integer &&
        parameter.get(world.settings(), target.owner.value_or(0)) != last)
      continue;
    if (const Value next = value_after(glide, ++glide.done, parameter, world.settings());
        next != last)
      values.push_back({glide.to.key, next});
    if (glide.done < glide.over) going_on.push_back(std::move(glide));
  }
  if (!values.empty() && !play(world, {.set = values}, allows, step)) {
    // Only a count can be refused. It stays as it is, which ends its glide.
    std::erase_if(values, [](const Assignment& each) { return each.key.ends_with("count"); });
    play(world, {.set = values}, allows, step);
  }
  world.glides = std::move(going_on);
}

}  // namespace

bool can_glide(const Parameter& parameter) {
  return parameter.is_number() || parameter.type() == Parameter::Type::colour;
}

bool sets(const Cue& cue, const std::string& key, const Settings& settings) {
  const Target target = *resolve(settings, key);
  return std::ranges::any_of(cue.set, [&](const Assignment& each) {
    const Target own = *resolve(settings, each.key);
    return own.parameter == target.parameter &&
           (!own.owner || !target.owner || own.owner == target.owner);
  });
}

Result<> check_cued_values(std::span<const Cue> cues, std::size_t more) {
  for (const Cue& cue : cues) more += cue.set.size();
  if (more <= max_cued_values) return Done{};
  return Error::over_limit("cues may set at most " + counted(max_cued_values, "value") + " in all");
}

Result<> add_cue(Scenario& scenario, Cue cue, formula::Names* names) {
  if (cue.set.empty()) return Error{"a cue must set something", "set"};
  if (cue.tick > max_cue_tick || cue.over > max_glide_ticks)
    return Error{"a cue's tick or glide is out of range", "tick"};
  TRY(check_cued_values(scenario.cues, cue.set.size()));
  if (names != nullptr) add_declared(cue.set, names->variables);
  // Each value is checked alone. Whether they fit together is known only when the cue comes.
  const auto checked = [&](const Assignment& each) -> Result<Value> {
    const Parameter& parameter = *TRY(resolve(scenario.settings, each.key)).parameter;
    if (parameter.type() != Parameter::Type::formula || parameter.key == "formula.start")
      return parameter.check(each.value, each.key);
    return checked_formula(parameter, each.value, each.key, names);
  };
  for (Assignment& each : cue.set) {
    const auto value = checked(each);
    if (!value) return Error{value.error().message, each.key, value.error().code};
    each.value = *value;
  }
  const auto place = std::ranges::upper_bound(scenario.cues, cue.tick, {}, &Cue::tick);
  scenario.cues.insert(place, std::move(cue));
  return Done{};
}

Result<Change> set_over(World& world, std::span<const Assignment> assignments, std::uint32_t over,
                        bool eases) {
  if (over == 0) return set(world, assignments);
  const auto goal = TRY(assigned(world.settings(), assignments));
  std::vector<Assignment> at_once;
  Change change;
  for (const Assignment& each : assignments) {
    const Target target = *resolve(goal, each.key);
    const Parameter& parameter = *target.parameter;
    if (!can_glide(parameter)) {
      at_once.push_back(each);
      continue;
    }
    take_from_timeline(world, {&each, 1});
    for (auto [owner, end] = owners_of(target, goal); owner < end; ++owner) {
      Glide glide{{key_of(parameter, goal, owner), parameter.get(goal, owner)},
                  parameter.get(world.settings(), owner),
                  over,
                  0,
                  eases};
      if (glide.from == glide.to.value) continue;
      change.settings[glide.to.key] = glide.from;
      world.glides.push_back(std::move(glide));
    }
  }
  change += set(world, at_once).take();
  return change;
}

double number_meant(const std::string& key, const Value& value, const Settings& settings) {
  const double number = std::get<double>(value);
  if (number >= 0) return number;
  if (key == "view.x") return settings.width / 2;
  if (key == "view.y") return settings.height / 2;
  return key == "view.z" ? settings.depth / 2 : number;
}

void take_from_timeline(World& world, std::span<const Assignment> assignments) {
  if (world.glides.empty() && world.before_cues.empty()) return;
  for (const Assignment& each : assignments) {
    const Target target = *resolve(world.settings(), each.key);
    for (auto [owner, end] = owners_of(target, world.settings()); owner < end; ++owner) {
      const std::string key = key_of(*target.parameter, world.settings(), owner);
      std::erase_if(world.glides, [&](const Glide& glide) { return glide.to.key == key; });
      world.before_cues.erase(key);
    }
  }
}

Change forget_keys(World& world, const std::string& prefix) {
  const auto is_its_own = [&](const Assignment& each) { return each.key.starts_with(prefix); };
  std::erase_if(world.glides, [&](const Glide& glide) { return is_its_own(glide.to); });
  std::vector<Cue>& cues = world.scenario.cues;
  Change change{.cues = cues};
  for (Cue& cue : cues) std::erase_if(cue.set, is_its_own);
  std::erase_if(cues, [](const Cue& cue) { return cue.set.empty(); });
  return cues == change.cues ? Change() : change;
}

Result<> check(const Glide& glide, const Settings& settings) {
  const auto target = TRY(resolve(settings, glide.to.key));
  const Parameter& parameter = *target.parameter;
  const auto is_allowed = [&](const Value& value) {
    const auto checked = parameter.check(value, glide.to.key);
    return checked && *checked == value;
  };
  if (can_glide(parameter) && parameter.has_owners() == target.owner.has_value() &&
      is_allowed(glide.from) && is_allowed(glide.to.value) && glide.done < glide.over)
    return Done{};
  return Error{"the glide of " + glide.to.key + " is out of range"};
}

bool is_due(const Cue& cue, const World& world) {
  const std::uint32_t loop = world.settings().timeline_loop;
  const std::uint64_t now = world.tick - world.game.round_began;
  return cue.tick <= now && (loop == 0 ? now - cue.tick : (now - cue.tick) % loop) == 0;
}

TimelineStep play_timeline(World& world, const SizeCheck& allows) {
  TimelineStep step;
  if (!world.glides.empty()) move_glides_on(world, allows, step);
  // They are chosen first, since one of them may change the loop.
  std::vector<const Cue*> due;
  for (const Cue& cue : world.scenario.cues) {
    if (is_due(cue, world)) due.push_back(&cue);
  }
  for (const Cue* const cue : due) {
    const auto played = play(world, *cue, allows, step);
    if (!played) continue;
    step.cue = cue->tick;
    for (const auto& [key, value] : played->settings) world.before_cues.try_emplace(key, *value);
  }
  return step;
}

Result<> check_cued_formulas(const World& world, const Settings& after) {
  formula::Names names = names_in(after);
  for (const auto& [key, value] : world.before_cues) {
    // What a reset gives back, unless this edit takes its place.
    const auto target = resolve(after, key);
    if (target && target->parameter->per_species() && target->owner &&
        after.species.size() == world.flocks.size() &&
        after.species[*target->owner].formula_start !=
            world.settings().species[*target->owner].formula_start)
      continue;
    add_declared(std::array{Assignment{key, value}}, names.variables);
  }
  for (const Cue& cue : world.scenario.cues) {
    add_declared(cue.set, names.variables);
    for (const Assignment& each : cue.set) {
      const auto target = resolve(after, each.key);  // Its species may be the one that goes.
      const formula::Output* const output =
          target ? formula::output_of(target->parameter->key) : nullptr;
      if (output == nullptr || output->occasion == formula::Occasion::start ||
          parse_formula(value_text(each.value), *output, &names))
        continue;
      return Error{"that would break " + each.key + " in the cue at tick " +
                   std::to_string(cue.tick) + "; change both in a scenario file"};
    }
  }
  return Done{};
}

std::vector<std::string> variables_ever(const Scenario& scenario) {
  std::vector<std::string> variables = names_in(scenario.settings).variables;
  for (const Cue& cue : scenario.cues) add_declared(cue.set, variables);
  return variables;
}

Scenario starting_scenario(const World& world) {
  std::vector<Assignment> values;
  values.reserve(world.before_cues.size());
  for (const auto& [key, value] : world.before_cues) values.push_back({key, value});
  World start{.scenario = world.scenario,
              .next_thing_id = world.next_thing_id,
              .predators = world.predators,
              .leaders = world.leaders};
  for (const Piece& piece : world.game.pieces) replace_thing(start, piece.thing, std::nullopt);
  auto settings = assigned(start.settings(), values);
  // Edits may have left no room for the old counts.
  if (values.empty() || !settings) return std::move(start.scenario);
  start.scenario.settings = settings.take();
  if (start.settings().depth != world.settings().depth) follow_depth(start, world.settings().depth);
  for (const ThingKindInfo& kind : thing_kinds) {
    if (world.before_cues.contains(std::string(kind.count_parameter)))
      match_count(start, kind.kind);
  }
  return std::move(start.scenario);
}

}  // namespace boids::sim
