#include "server/session/protocol/panels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include <fmt/format.h>

#include "common/core/text.hpp"
#include "common/wire/request_table.hpp"

namespace boids::session {
namespace {

constexpr std::string_view radians = "radians";
constexpr double degrees_per_radian = 180 / std::numbers::pi;

/// Most sliders are cubic, so that one serves 0.002 as well as 2. Short counts, shares, and numbers
/// whose `values` lie well inside the range are even. The end leaves room above every value.
v1::Slider slider_for(const sim::Parameter& parameter, const std::vector<double>& values) {
  const auto [min, max, usual_max] = parameter.range;
  double high = usual_max;
  for (const double value : values)
    high = std::max(high, parse_double(fmt::format("{:.2g}", 1.5 * std::abs(value))).value_or(0));
  high = std::min(high, max);
  const double origin = std::max(min, 0.0);
  const bool is_even =
      (parameter.type() == sim::Parameter::Type::integer && high - origin <= 64) ||
      (parameter.unit == "%" && high <= 100) ||
      std::min(std::ranges::min(values), std::get<double>(parameter.default_value)) - origin >=
          (high - origin) / 4;
  v1::Slider slider;
  slider.set_low(min == -max ? -high : origin);
  slider.set_high(high);
  slider.set_power(is_even ? 1 : 3);
  return slider;
}

v1::Slider usual_slider(const sim::Parameter& parameter) {
  return slider_for(parameter, {std::get<double>(parameter.default_value)});
}

v1::Rights rights_of(v1::Role role, const v1::Policy& policy, bool has_game) {
  v1::Rights rights;
  rights.set_role(role);
  if (role == v1::ROLE_ADMIN) return rights;
  const std::string reason = wire::lock_info(policy.lock()).reason;
  if (wire::rules_of(v1::Request::kSet).is_barred_by(policy.lock()))
    rights.set_why_not_rules(reason);
  if (wire::rules_of(v1::Request::kSpawn).is_barred_by(policy.lock()))
    rights.set_why_not_edit(reason);
  if (has_game && policy.lock() != v1::Policy::LOCK_ALL) {
    rights.set_why_not_rules("In a game, only an admin can change the world.");
    rights.set_why_not_edit(rights.why_not_rules());
  }
  if (policy.lock() == v1::Policy::LOCK_ALL) rights.set_why_not_play(reason);
  rights.set_max_boids(policy.player_boids());
  return rights;
}

}  // namespace

void add_presentation(const sim::Parameter& parameter, v1::Parameter& out) {
  if (!parameter.is_number()) return;
  const bool is_angle = parameter.unit.starts_with(radians);
  out.set_shown_unit(is_angle ? "degrees" + parameter.unit.substr(radians.size()) : parameter.unit);
  out.set_shown_factor(is_angle ? degrees_per_radian : 1);
  *out.mutable_slider() = usual_slider(parameter);
}

void add_slider(const sim::Parameter& parameter, const sim::Settings& scenario,
                v1::ScenarioValues& out) {
  if (!parameter.is_number()) return;
  std::vector<double> values(parameter.value_count(scenario));
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = std::get<double>(parameter.get(scenario, i));
  v1::Slider slider = slider_for(parameter, values);
  const v1::Slider usual = usual_slider(parameter);
  if (slider.high() == usual.high() && slider.power() == usual.power()) return;
  slider.set_key(parameter.key);
  *out.add_sliders() = std::move(slider);
}

std::string caption_of(std::span<const sim::Assignment> assignments,
                       const sim::Settings& settings) {
  std::vector<sim::Assignment> shown(assignments.begin(), assignments.end());
  for (auto& [key, value] : shown) {
    const auto target = sim::resolve(settings, key);
    if (!target) continue;
    const sim::Parameter& parameter = *target->parameter;
    const bool is_angle = parameter.unit.starts_with(radians);
    const bool is_lone_switch =
        shown.size() == 1 &&
        std::ranges::count(sim::parameters(), parameter.key, &sim::Parameter::switch_key) != 0;
    if (!is_angle && !is_lone_switch) continue;
    const auto checked = parameter.check(value, key);  // It may have come as text.
    if (!checked) continue;
    if (is_lone_switch)
      return "turned " + key.substr(0, key.rfind('.')) +
             (std::get<bool>(*checked) ? " on" : " off");
    value = fmt::format("{:.4g}°", std::get<double>(*checked) * degrees_per_radian);
  }
  return "set " + sim::describe(shown);
}

void add_rights(v1::Update& state) {
  for (const v1::Role role : {v1::ROLE_ADMIN, v1::ROLE_PLAY})
    *state.add_rights() = rights_of(role, state.policy(), state.has_game());
  for (const bool is_demoted : {false, true}) {
    const char* const reason =
        is_demoted ? "An admin has made you a watcher." : "Your invite is only for watching.";
    v1::Rights& watcher = *state.add_rights();
    watcher.set_role(v1::ROLE_WATCH);
    watcher.set_demoted(is_demoted);
    watcher.set_why_not_rules(reason);
    watcher.set_why_not_edit(reason);
    watcher.set_why_not_play(reason);
  }
}

}  // namespace boids::session
