#include "server/session/protocol/describe.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "common/core/text.hpp"
#include "common/core/version.hpp"
#include "common/wire/measures.hpp"
#include "common/wire/messages.hpp"
#include "server/session/protocol/games.hpp"
#include "server/session/protocol/panels.hpp"
#include "server/sim/edits/things.hpp"
#include "server/sim/interpreter/looks.hpp"
#include "server/sim/parameters/formulas.hpp"
#include "server/sim/parameters/model_table.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::session {
namespace {

// The protocol's enumerations list the same things in the same order, after UNSPECIFIED.
static_assert(v1::Parameter::TYPE_FORMULA == static_cast<int>(sim::Parameter::Type::formula) + 1);
static_assert(v1::Species::SHAPE_FISH == static_cast<int>(sim::Shape::fish) + 1);

v1::Parameter parameter_to_wire(const sim::Parameter& parameter) {
  v1::Parameter result;
  result.set_key(parameter.key);
  result.set_type(static_cast<v1::Parameter::Type>(static_cast<int>(parameter.type()) + 1));
  result.set_group(parameter.group);
  result.set_unit(parameter.unit);
  result.set_help(parameter.help);
  result.set_min(parameter.range.min);
  result.set_max(parameter.range.max);
  result.set_usual_max(parameter.range.usual_max);
  for (const std::string& choice : parameter.choices) result.add_choices(choice);
  *result.mutable_default_value() = value_to_wire(parameter.default_value);
  result.set_per_species(parameter.per_species());
  result.set_per_zone(parameter.per_zone());
  for (const std::string& model : sim::models_using(parameter)) result.add_models(model);
  result.set_usual(parameter.is_usual);
  result.set_switch_key(parameter.switch_key);
  add_presentation(parameter, result);
  return result;
}

/// Whether the change touched the thing, or a setting that fills in what the thing lacks.
bool has_touched(const sim::Change& change, const sim::Thing& thing) {
  const ThingKindInfo& kind = kind_info(thing.kind);
  const auto has = [&](std::string_view key) { return change.settings.contains(std::string(key)); };
  return change.things.contains(thing.id) || (!kind.is_upright() && has("world.depth")) ||
         (kind.radius && !thing.radius && (kind.two_ended || !thing.outline) &&
          has(kind.radius->parameter)) ||
         (kind.strength && !thing.strength && has(kind.strength->parameter));
}

void write_member(const Peer& peer, v1::Member& out) {
  out.set_id(peer.member_id);
  out.set_name(peer.name());
  out.set_role(peer.present_role());
  out.set_demoted(peer.is_demoted);
  out.set_renamed(peer.is_renamed);
  if (out.id() != 0) out.set_colour(sim::player_colours.at(sim::colour_of_member(out.id())));
}

}  // namespace

v1::Value value_to_wire(const sim::Value& value) {
  v1::Value result;
  if (const auto* number = std::get_if<double>(&value)) result.set_number(*number);
  if (const auto* flag = std::get_if<bool>(&value)) result.set_flag(*flag);
  if (const auto* text = std::get_if<std::string>(&value)) result.set_text(*text);
  return result;
}

v1::Setting to_wire(const sim::Assignment& assignment) {
  v1::Setting result;
  result.set_key(assignment.key);
  *result.mutable_value() = value_to_wire(assignment.value);
  return result;
}

v1::Thing to_wire(const sim::Thing& thing) {
  v1::Thing result;
  result.set_id(thing.id);
  result.set_kind(wire::to_wire(thing.kind));
  *result.mutable_at() = wire::to_wire(thing.at);
  if (kind_info(thing.kind).two_ended) *result.mutable_to() = wire::to_wire(thing.to);
  if (thing.radius) result.set_radius(*thing.radius);
  if (thing.strength) result.set_strength(*thing.strength);
  if (thing.rate) result.set_rate(*thing.rate);
  if (thing.kind != ThingKind::zone) {
    if (thing.outline) *result.mutable_via() = wire::to_wire((*thing.outline).front());
    return result;
  }
  v1::Zone& zone = *result.mutable_zone();
  zone.set_name(thing.name);
  zone.set_does(wire::to_wire(thing.does));
  zone.set_species(thing.species);
  zone.set_team(thing.team);
  for (std::size_t i = 0; thing.outline && i < (*thing.outline).size(); ++i)
    *zone.add_outline() = wire::to_wire((*thing.outline)[i]);
  return result;
}

Result<ThingKind> kind_from_wire(v1::Thing::Kind kind) {
  if (const auto known = wire::from_wire(kind)) return *known;
  return Error{"kind " + std::to_string(kind) + " is not a kind of thing", "kind"};
}

Result<Does> does_from_wire(v1::Zone::Does does) {
  if (v1::Zone::Does_IsValid(does)) return wire::from_wire(does);
  return Error{std::to_string(does) + " is nothing that a zone does", "does"};
}

Result<sim::Thing> from_wire(const v1::Thing& given) {
  sim::Thing thing{.kind = TRY(kind_from_wire(given.kind())),
                   .at = wire::from_wire(given.at()),
                   .to = wire::from_wire(given.to()),
                   .id = given.id()};
  if (given.has_radius()) thing.radius = given.radius();
  if (given.has_strength()) thing.strength = given.strength();
  if (given.has_rate()) thing.rate = given.rate();
  const v1::Zone& zone = given.zone();
  thing.name = zone.name();
  thing.does = TRY(does_from_wire(zone.does()));
  thing.species = zone.species();
  thing.team = zone.team();
  const auto is_odd = [](const v1::Path& path) { return path.xy_size() % 2 != 0; };
  if (is_odd(given.via()) || std::ranges::any_of(zone.outline(), is_odd))
    return Error{"a path needs an x and a y for each corner", "xy"};
  if (thing.kind == ThingKind::zone ? given.has_via() : given.has_zone())
    return Error{"only a zone has 'zone', and only a wall has 'via'", "kind"};
  if (!given.via().xy().empty()) thing.outline = sim::SharedOutline({wire::from_wire(given.via())});
  if (!zone.outline().empty()) sim::set_outline(thing, wire::outline_of(zone));
  return thing;
}

v1::Member to_wire(const Peer& peer) {
  v1::Member result;
  write_member(peer, result);
  return result;
}

void write_members(const Members& members, google::protobuf::RepeatedPtrField<v1::Member>& out) {
  for (const auto& member : members) write_member(*member, *out.Add());
}

std::optional<sim::Value> value_from_wire(const v1::Value& value) {
  if (value.has_number()) return value.number();
  if (value.has_flag()) return value.flag();
  if (value.has_text()) return value.text();
  return std::nullopt;
}

Result<sim::Assignment> from_wire(const v1::Setting& setting) {
  if (const auto value = value_from_wire(setting.value()))
    return sim::Assignment{setting.key(), *value};
  return Error{"the setting " + in_quotes(setting.key()) + " has no value", setting.key()};
}

Result<std::vector<sim::Assignment>> from_wire(const SettingList& settings) {
  std::vector<sim::Assignment> assignments;
  for (const v1::Setting& setting : settings) assignments.push_back(TRY(from_wire(setting)));
  return assignments;
}

const google::protobuf::RepeatedPtrField<v1::Parameter>& described_parameters() {
  static const auto parameters = [] {
    google::protobuf::RepeatedPtrField<v1::Parameter> all;
    for (const sim::Parameter& parameter : sim::parameters())
      *all.Add() = parameter_to_wire(parameter);
    return all;
  }();
  return parameters;
}

v1::Layout layout_of(const sim::World& world) {
  const sim::Settings& settings = world.settings();
  v1::Layout layout;
  layout.set_width(settings.width);
  layout.set_height(settings.height);
  if (settings.space().has_depth()) layout.set_depth(settings.depth);
  const auto write = [](AxisSet axes, v1::Axes& out) {
    out.set_x(axes.x);
    out.set_y(axes.y);
    out.set_z(axes.z);
  };
  const AxisSet wraps = settings.space().wraps;
  const AxisSet soft = settings.axes_with(sim::Edges::margin);
  const AxisSet solid{!wraps.x && !soft.x, !wraps.y && !soft.y, !wraps.z && !soft.z};
  layout.set_wraps(wraps == AxisSet(true));
  if (wraps.any() && !layout.wraps()) write(wraps, *layout.mutable_wrapped_axes());
  layout.set_boid_radius(settings.boid_radius);
  layout.set_solid_edges(solid.x && solid.y);
  if (solid.x != solid.y) write(solid, *layout.mutable_solid_axes());
  layout.set_home_radius(settings.home_radius);
  layout.set_margin_width(settings.view_margin && (soft.x || soft.y) ? settings.margin_width : 0);
  layout.set_scenario(world.scenario.name);
  layout.set_seed(world.scenario.seed);
  for (std::size_t i = 0; const sim::Species& species : settings.species) {
    v1::Species& out = *layout.add_species();
    out.set_name(species.name);
    out.set_colour(species.colour.rgb);
    out.set_shape(static_cast<v1::Species::Shape>(static_cast<int>(species.shape) + 1));
    for (const sim::Colour shade : sim::shades_of(settings, i++)) out.add_shades(shade.rgb);
  }
  for (const std::string& name : sim::variables_in(world)) layout.add_variables(name);
  return layout;
}

v1::Update describe(const sim::World& world) {
  v1::Update state;
  *state.mutable_layout() = layout_of(world);
  for (const sim::Assignment& each : sim::list_settings(world.settings()))
    *state.add_settings() = to_wire(each);
  for (const sim::Thing& thing : world.scenario.things) {
    if (!kind_info(thing.kind).moves)
      *state.add_things() = to_wire(sim::with_defaults(thing, world.settings()));
  }
  return state;
}

void describe(const sim::Change& change, const sim::World& world, v1::Update& update) {
  if (change.empty()) return;
  std::set<std::string> keys;
  for (const auto& [key, before] : change.settings) {
    keys.insert(key);
    // The bare key has a value while all species agree on it.
    if (key.starts_with("species.")) keys.insert(key.substr(key.find('.', 8) + 1));
  }
  if (!keys.empty()) {
    for (const sim::Assignment& each : sim::list_settings(world.settings())) {
      if (keys.erase(each.key) != 0) *update.add_settings() = to_wire(each);
    }
  }
  for (const std::string& key : keys) update.add_dropped_keys(key);

  std::set<std::uint32_t> gone;
  for (const auto& [id, before] : change.things) {
    if (before && !kind_info(before->kind).moves) gone.insert(id);
  }
  for (const sim::Thing& thing : world.scenario.things) {
    if (kind_info(thing.kind).moves || !has_touched(change, thing)) continue;
    gone.erase(thing.id);
    *update.add_things() = to_wire(sim::with_defaults(thing, world.settings()));
  }
  update.mutable_dropped_things()->Add(gone.begin(), gone.end());
}

v1::Bookmarks describe(const Bookmarks& bookmarks) {
  v1::Bookmarks all;
  for (const Bookmark& bookmark : bookmarks) {
    v1::Bookmark& out = *all.add_bookmarks();
    out.set_name(bookmark.name);
    out.set_created(bookmark.created);
    out.set_fault(printable(bookmark.fault));
    if (!bookmark.stage) continue;
    const sim::World& world = *bookmark.stage->world;
    out.set_scenario(world.scenario.name);
    out.set_tick(world.tick);
    out.set_boids(static_cast<std::uint32_t>(world.boid_count()));
  }
  return all;
}

v1::ScenarioValues describe_values(const sim::Settings& settings) {
  v1::ScenarioValues values;
  for (const sim::Species& species : settings.species) values.add_species(species.name);
  for (const sim::Parameter& parameter : sim::parameters()) {
    const int settings_before = values.settings_size();
    for (std::size_t i = 0; i < parameter.value_count(settings); ++i) {
      if (sim::Value value = parameter.get(settings, i); value != parameter.default_value)
        *values.add_settings() =
            to_wire(sim::Assignment{sim::key_of(parameter, settings, i), std::move(value)});
    }
    if (values.settings_size() > settings_before) add_slider(parameter, settings, values);
  }
  return values;
}

v1::Inspection describe(const sim::Inspection& inspection, const sim::World& world) {
  v1::Inspection out;
  const Space space = world.settings().space();
  wire::write_motion(inspection, space, out);
  out.set_epoch(world.epoch);
  out.set_species(static_cast<std::uint32_t>(inspection.species));
  if (inspection.field_of_view) out.set_field_of_view(*inspection.field_of_view);
  for (const sim::Inspection::Range& range : inspection.ranges) {
    v1::Inspection::Range& added = *out.add_ranges();
    added.set_rule(range.rule);
    added.set_radius(range.radius);
    added.set_all_round(range.all_round);
    if (range.nearest > 0) added.set_nearest(range.nearest);
    if (range.force) *added.mutable_force() = wire::to_wire(space.point_at(*range.force));
    if (range.neighbours) added.set_neighbours(*range.neighbours);
  }
  wire::write_named_values(inspection.variables, *out.mutable_variables());
  for (const sim::Inspection::Ray& ray : inspection.rays) {
    v1::Inspection::Ray& added = *out.add_rays();
    *added.mutable_offset() = wire::to_wire(space.point_at(ray.offset));
    added.set_hit(ray.hit);
  }
  for (const sim::Inspection::Neighbour& neighbour : inspection.neighbours) {
    v1::Inspection::Neighbour& added = *out.add_neighbours();
    added.set_id(neighbour.id);
    *added.mutable_offset() = wire::to_wire(space.point_at(neighbour.offset));
    added.mutable_ranges()->Add(neighbour.ranges.begin(), neighbour.ranges.end());
  }
  return out;
}

bool differ(const google::protobuf::MessageLite& a, const google::protobuf::MessageLite& b) {
  return a.SerializeAsString() != b.SerializeAsString();
}

v1::Update difference(const v1::Update& before, const v1::Update& after) {
  v1::Update update;
  if (differ(before.layout(), after.layout())) *update.mutable_layout() = after.layout();

  if (differ(before.pace(), after.pace())) *update.mutable_pace() = after.pace();
  if (differ(before.policy(), after.policy())) *update.mutable_policy() = after.policy();
  if (differ(before.bookmarks(), after.bookmarks()))
    *update.mutable_bookmarks() = after.bookmarks();
  if (differ(before.scenario_values(), after.scenario_values()))
    *update.mutable_scenario_values() = after.scenario_values();
  if (differ(before.presentation(), after.presentation()))
    *update.mutable_presentation() = after.presentation();
  if (update.has_policy() || before.has_game() != after.has_game())
    *update.mutable_rights() = after.rights();
  add_game_news(before, after, update);
  return update;
}

Bytes welcome(const Peer& peer, const PublishedState* session) {
  v1::ServerMessage message;
  v1::Welcome& out = *message.mutable_welcome();
  out.set_version(wire::protocol_version);
  out.set_server_version(version());
  *out.mutable_you() = to_wire(peer);
  *out.mutable_parameters() = described_parameters();
  // When a crowd joins, allocating its list anew for each welcome would be most of the work.
  static thread_local google::protobuf::RepeatedPtrField<v1::Member> members;
  if (session != nullptr) {
    out.set_session(session->session);
    v1::Update& whole = *out.mutable_state() = describe(*session->stage.world);
    whole.clear_layout();  // The rest of the state has it too.
    whole.MergeFrom(*session->state);
    members.Clear();
    write_members(*session->members, members);
    whole.mutable_members()->Swap(&members);
    whole.mutable_thing_kinds()->Add(wire::thing_traits().begin(), wire::thing_traits().end());
  }
  out.set_time_us(wire::microseconds_of(Clock::now()));
  out.set_personal_token(peer.personal_token);
  out.mutable_servers()->Add(peer.servers.begin(), peer.servers.end());
  out.set_max_message_bytes(peer.max_message_bytes);
  Bytes bytes = wire::serialised(message);
  if (session != nullptr) out.mutable_state()->mutable_members()->Swap(&members);
  return bytes;
}

void answer(const Caller& caller, v1::Reply reply) {
  v1::ServerMessage message;
  reply.set_id(caller.request_id);
  *message.mutable_reply() = std::move(reply);
  caller.peer->reply(wire::serialised(message));
}

void refuse(const Caller& caller, const Error& error) {
  v1::Reply reply;
  *reply.mutable_error() = wire::to_wire(error);
  answer(caller, std::move(reply));
}

}  // namespace boids::session
