#include "server/gateway/decoding/decoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/core/text.hpp"
#include "common/tracing/tracing.hpp"
#include "common/wire/messages.hpp"
#include "server/scenario/builtin.hpp"
#include "server/scenario/scenario_file.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/sim/edits/timeline.hpp"

namespace boids::gateway {
namespace {

Decoded command(session::Command value) { return {std::move(value)}; }
Decoded edit(session::Edit value) { return command(std::move(value)); }
Decoded read(session::Read value) { return {std::move(value)}; }

Decoded hosting(HostingRequest value) { return {std::move(value)}; }

Result<Point> point(const v1::Point& wire_point, const std::string& field) {
  const Point at = wire::from_wire(wire_point);
  if (is_finite(wire::vector_of(wire_point))) return at;
  return Error{
      field + " must be " + (at.z ? "three" : "two") + " finite numbers, not " + point_text(at),
      field};
}

Result<std::vector<sim::Assignment>> assignments_of(const session::SettingList& settings) {
  if (settings.size() > Decoder::max_settings) {
    return Error{"a request may hold at most " + counted(Decoder::max_settings, "setting"),
                 "settings", Error::Code::limit};
  }
  return session::from_wire(settings);
}

Result<Decoded> checked(const v1::Set& set) {
  if (set.settings().empty()) return Error{"set needs at least one setting", "settings"};
  if (set.over_ticks() > sim::max_glide_ticks) {
    return Error{"a glide takes at most " + counted(sim::max_glide_ticks, "tick") + ", not " +
                     std::to_string(set.over_ticks()),
                 "over_ticks", Error::Code::limit};
  }
  auto assignments = TRY(assignments_of(set.settings()));
  return edit(session::Set{std::move(assignments), set.over_ticks(), set.suit_model(), set.ease()});
}

Result<Decoded> checked(const v1::CueView& view) {
  if (!view.has_at()) return Error{"cue_view needs a point", "at"};
  if (!is_finite(Vec3{view.turn(), view.tilt(), view.zoom()}) || view.zoom() <= 0)
    return Error{"turn, tilt and zoom must be finite, and zoom above 0", "zoom"};
  return edit(
      session::CueView{{TRY(point(view.at(), "at")), view.turn(), view.tilt(), view.zoom()}});
}

Result<Decoded> checked(const v1::Spawn& spawn) {
  const auto at = TRY(point(spawn.at(), "at"));
  return edit(session::Spawn{spawn.count(), spawn.has_at() ? std::optional(at) : std::nullopt,
                             spawn.species()});
}

Result<Decoded> checked(const v1::Erase& erase) {
  if (!erase.has_at()) return Error{"erase needs a point", "at"};
  return edit(session::Erase{TRY(point(erase.at(), "at")), erase.radius()});
}

Result<sim::Drawing> traced(const v1::Drawing& drawing) {
  if (!drawing.has_text() && !drawing.has_picture())
    return Error{"a drawing needs a text or a picture", "drawing"};
  return sim::Drawing{
      TRY(drawing.has_text() ? tracing::trace_text(drawing.text())
                             : tracing::trace_picture(drawing.picture())),
      drawing.has_box() ? std::optional(wire::from_wire(drawing.box())) : std::nullopt};
}

Result<Decoded> checked(const v1::Place& place) {
  const v1::Thing& given = place.thing();
  session::Place result{TRY(session::from_wire(given))};
  TRY(point(given.at(), "at"));
  TRY(point(given.to(), "to"));
  if (given.has_to() != kind_info(result.thing.kind).two_ended)
    return Error{"a wall needs its other end in 'to', and no other thing has one", "to"};
  result.thing.scattered = !given.has_at() && given.zone().outline().empty();
  if (!place.has_drawing()) return edit(std::move(result));
  if (result.thing.kind != ThingKind::zone || result.thing.outline)
    return Error{"a drawing is only for a zone that has no outline", "drawing"};
  result.drawing = TRY(traced(place.drawing()));
  return edit(std::move(result));
}

Result<Decoded> checked(const v1::Move& move) {
  const auto kind = TRY(session::kind_from_wire(move.kind()));
  sim::Alteration how;
  if (move.has_to()) how.to = TRY(point(move.to(), "to"));
  if (move.has_end()) how.end = TRY(point(move.end(), "end"));
  if (move.has_radius()) how.radius = move.radius();
  if (move.has_strength()) how.strength = move.strength();
  if (move.has_box()) how.box = wire::from_wire(move.box());
  if (move.does() != v1::Zone::DOES_UNSPECIFIED)
    how.does = TRY(session::does_from_wire(move.does()));
  if (move.has_species()) how.species = move.species();
  if (move.has_team()) how.team = move.team();
  if (int{move.has_to()} + int{move.has_box()} + int{move.has_drawing()} > 1)
    return Error{"a point to go to, a box and a drawing each say where a zone is, so give only one",
                 "to"};
  if (move.has_drawing()) how.drawing = TRY(traced(move.drawing()));
  if (!how.to && !how.end && !how.radius && !how.strength && !how.box && !how.drawing &&
      !how.does && !how.species && !how.team)
    return Error{"move needs a point to go to, or something else to change", "to"};
  return edit(session::Move{kind, move.id(), std::move(how)});
}

Result<Decoded> checked(const v1::Remove& remove) {
  const auto kind = TRY(session::kind_from_wire(remove.kind()));
  if (!remove.has_id() && !remove.all()) return Error{"remove needs an id, or all", "id"};
  return edit(session::Remove{kind, remove.has_id() ? std::optional(remove.id()) : std::nullopt});
}

Result<Decoded> checked(const v1::GetStatus& get) {
  auto chosen =
      TRY(sim::chosen_measures(std::vector(get.measures().begin(), get.measures().end())));
  std::erase_if(chosen, [](const sim::Measure* each) { return !each->on_request; });
  return read(session::GetStatus{std::move(chosen)});
}

Result<sim::Scenario> scenario_of(const v1::Reset& reset, std::vector<std::string>& warnings) {
  if (reset.has_builtin()) return scenario::load_builtin(reset.builtin());
  if (reset.file().content().size() > wire::max_scenario_bytes) {
    return Error{"a scenario file is at most " + counted(wire::max_scenario_bytes, "byte"), "file",
                 Error::Code::limit};
  }
  scenario::Pictures pictures;
  for (const auto& each : reset.file().pictures()) pictures[each.first] = each.second;
  return scenario::parse_scenario(reset.file().content(), reset.file().name(), &warnings, pictures);
}

Result<Decoded> checked(const v1::Configure& configure) {
  if (!configure.has_lock() && !configure.has_run_on() && !configure.has_return_after_minutes() &&
      !configure.has_speed() && !configure.has_player_boids())
    return Error{"configure needs something to change"};
  if (!v1::Policy::Lock_IsValid(configure.lock()))
    return Error{std::to_string(configure.lock()) + " is not a lock", "lock"};
  const double minutes = configure.return_after_minutes();
  if (!(minutes >= 0 && minutes <= wire::max_return_minutes)) {
    return Error{"the minutes until the return must be from 0 to " +
                     number_text(wire::max_return_minutes) + ", not " + number_text(minutes),
                 "return_after_minutes"};
  }
  const double speed = configure.speed();
  if (configure.has_speed() && !(speed >= wire::slowest_speed && speed <= wire::fastest_speed)) {
    return Error{"the speed must be from " + number_text(wire::slowest_speed) + " to " +
                     number_text(wire::fastest_speed) + ", not " + number_text(speed),
                 "speed"};
  }
  session::Configure result;
  if (configure.has_speed()) result.speed = speed;
  if (configure.has_player_boids()) result.player_boids = configure.player_boids();
  if (configure.has_lock()) result.lock = configure.lock();
  if (configure.has_run_on()) result.run_on = configure.run_on();
  if (configure.has_return_after_minutes()) result.return_after_minutes = minutes;
  return command(result);
}

/// `whose` is such as "a bookmark's".
Result<std::string> checked_name(const std::string& given, const std::string& whose) {
  std::string name(trimmed(given));
  if (!name.empty() && name == printable(name, wire::max_name_bytes)) return name;
  return Error{whose + " name is one line of 1 to " + counted(wire::max_name_bytes, "byte") +
                   ", not " + in_quotes(given),
               "name"};
}

template <class Command>
Result<Decoded> for_bookmark(const std::string& given) {
  return command(Command{TRY(checked_name(given, "a bookmark's"))});
}

Result<Decoded> checked(const v1::Rename& rename) {
  return command(session::Rename{rename.member(), TRY(checked_name(rename.name(), "a member's"))});
}

Result<Decoded> checked(const v1::PlacePiece& piece) {
  const ThingKind kind = TRY(session::kind_from_wire(piece.kind()));
  if (!piece.has_at() || piece.has_to() != kind_info(kind).two_ended)
    return Error{"a piece needs a point in 'at', and a wall, but no other piece, also one in 'to'",
                 "at"};
  const Point at = TRY(point(piece.at(), "at"));
  const Point to = TRY(point(piece.to(), "to"));
  return edit(session::PlacePiece{{kind, at, to}});
}

Result<Decoded> checked(const v1::Present& present) {
  if (!present.has_outlook()) return command(session::Present{});
  v1::Outlook outlook = present.outlook();
  outlook.DiscardUnknownFields();
  outlook.set_camera(printable(outlook.camera(), wire::max_name_bytes));
  TRY(point(outlook.at(), "at"));
  if (!is_finite(Vec3{outlook.zoom(), outlook.yaw(), outlook.pitch()}) || outlook.zoom() < 0)
    return Error{"an outlook's zoom and angles must be finite, and its zoom not below 0",
                 "outlook"};
  return command(session::Present{outlook, present.summons()});
}

Result<Decoded> checked(const v1::ListThings& list) {
  if (list.kind() == v1::Thing::KIND_UNSPECIFIED) return read(session::ListThings{});
  return read(session::ListThings{TRY(session::kind_from_wire(list.kind()))});
}

Result<Decoded> checked(const v1::AddSpecies& add) {
  auto assignments = TRY(assignments_of(add.settings()));
  return edit(session::AddSpecies{add.name(), std::move(assignments)});
}

Result<session::Reset> decode_reset(const v1::Reset& reset) {
  auto assignments = TRY(assignments_of(reset.settings()));
  session::Reset result{.assignments = std::move(assignments), .paused = reset.paused()};
  if (reset.has_seed()) result.seed = reset.seed();
  if (reset.scenario_case() != v1::Reset::SCENARIO_NOT_SET) {
    result.scenario = TRY(scenario_of(reset, result.warnings));
  }
  return result;
}

}  // namespace

Result<sim::Cursor> decode_cursor(const v1::Cursor& given) {
  if (!given.has_at()) return Error{"a cursor needs a point", "at"};
  const auto at = TRY(point(given.at(), "at"));
  if (!v1::Cursor::Mode_IsValid(given.mode()))
    return Error{std::to_string(given.mode()) + " is not a cursor mode", "mode"};
  sim::Cursor cursor{.at = at, .leader = given.leader()};
  if (given.mode() != v1::Cursor::MODE_UNSPECIFIED)
    cursor.mode = static_cast<sim::CursorMode>(given.mode() - 1);
  return cursor;
}

Result<PointingInput> decode_input(const v1::Input& input) {
  PointingInput result;
  if (input.has_cursor()) result.cursor = TRY(decode_cursor(input.cursor()));
  if (input.has_pushes())
    result.pushes =
        std::make_shared<const sim::VectorsById>(TRY(decode_vectors(input.pushes(), "pushes")));
  if (!input.has_steering()) return result;
  const Point way = TRY(point(input.steering(), "steering"));
  const float longest =
      std::max({1.0F, std::abs(way.x), std::abs(way.y), std::abs(way.z.value_or(0))});
  result.steering = {way.x / longest, way.y / longest,
                     way.z ? std::optional(*way.z / longest) : std::nullopt};
  return result;
}

Result<std::optional<stream::View>> decode_view(const v1::View* view) {
  if (view == nullptr) return std::optional<stream::View>();
  stream::View result;
  if (view->has_min() || view->has_max()) {
    const Vec3 min = wire::vector_of(view->min());
    const Vec3 max = wire::vector_of(view->max());
    if (!is_finite(min) || !is_finite(max) || min.x > max.x || min.y > max.y)
      return Error{"a view's corners must be finite, with min above and left of max", "view"};
    result.window = {min.x, min.y, max.x, max.y};
    if (view->min().has_z()) result.window.floor = min.z;
    if (view->max().has_z()) result.window.ceiling = max.z;
    if (result.window.floor > result.window.ceiling)
      return Error{"a view's min must not have a greater z than its max", "view"};
  }
  if (!(view->pixels_per_unit() >= 0) || std::isinf(view->pixels_per_unit()))
    return Error{"a view's pixels_per_unit must be a positive number, not " +
                     number_text(view->pixels_per_unit()),
                 "view"};
  if (view->pixels_per_unit() > 0) result.pixels_per_unit = view->pixels_per_unit();
  if (view->budget() > 0) result.budget = std::min(view->budget(), wire::max_snapshot_boids);
  return std::optional(result);
}

// With no default case, so that a new request does not compile until it is decoded.
Result<Decoded> Decoder::decode(const v1::Request& request, std::uint64_t boid_limit) {
  switch (request.kind_case()) {
    case v1::Request::kSet:
      return checked(request.set());
    case v1::Request::kSpawn:
      return checked(request.spawn());
    case v1::Request::kErase:
      return checked(request.erase());
    case v1::Request::kPlace:
      return checked(request.place());
    case v1::Request::kMove:
      return checked(request.move());
    case v1::Request::kRemove:
      return checked(request.remove());
    case v1::Request::kClear:
      return edit(session::Clear{});
    case v1::Request::kUndo:
    case v1::Request::kRedo:
      return command(session::Undo{request.kind_case()});
    case v1::Request::kAddBookmark:
      return for_bookmark<session::AddBookmark>(request.add_bookmark().name());
    case v1::Request::kRestoreBookmark:
      return for_bookmark<session::RestoreBookmark>(request.restore_bookmark().name());
    case v1::Request::kRemoveBookmark:
      return for_bookmark<session::RemoveBookmark>(request.remove_bookmark().name());
    case v1::Request::kDemote:
      return command(session::Demote{request.demote().member(), request.demote().demoted()});
    case v1::Request::kPresent:
      return checked(request.present());
    case v1::Request::kRename:
      return checked(request.rename());
    case v1::Request::kStartRound:
      return edit(session::StartRound{});
    case v1::Request::kStopRound:
      return edit(session::StopRound{});
    case v1::Request::kPlacePiece:
      return checked(request.place_piece());
    case v1::Request::kRemovePlayer:
      return edit(session::RemovePlayer{request.remove_player().player()});
    case v1::Request::kGetGame:
      return read(session::GetGame{});
    case v1::Request::kObserve:
      return read(request.observe());
    case v1::Request::kPause:
      return command(session::Pause{});
    case v1::Request::kResume:
      return command(session::Resume{});
    case v1::Request::kStep:
      return command(TRY(decode_step(request.step())));
    case v1::Request::kReset:
      return edit(TRY(decode_reset(request.reset())));
    case v1::Request::kImportBoids:
      return add_chunk(request.import_boids(), boid_limit);
    case v1::Request::kEditBoids:
      return add_chunk(request.edit_boids(), boid_limit);
    case v1::Request::kRestore:
      return command(session::Restore{});
    case v1::Request::kConfigure:
      return checked(request.configure());
    case v1::Request::kAddSpecies:
      return checked(request.add_species());
    case v1::Request::kCueView:
      return checked(request.cue_view());
    case v1::Request::kRemoveSpecies:
      return edit(session::RemoveSpecies{request.remove_species().name()});
    case v1::Request::kGetStatus:
      return checked(request.get_status());
    case v1::Request::kGetState:
      return read(session::GetState{});
    case v1::Request::kGetSettings:
      return read(session::GetSettings{request.get_settings().key()});
    case v1::Request::kListThings:
      return checked(request.list_things());
    case v1::Request::kExportBoids:
      return read(session::Export{request.export_boids().offset()});
    case v1::Request::kListScenarios:
      return Decoded(request.list_scenarios());
    case v1::Request::kGetTime:
      return Decoded(request.get_time());
    case v1::Request::kGetScenario:
      return read(session::GetScenario{request.get_scenario().builtin()});
    case v1::Request::kGetFormulaHelp:
      return read(session::GetFormulaHelp{});
    case v1::Request::kInspect:
      return read(session::Inspect{
          request.inspect().has_id() ? std::optional(request.inspect().id()) : std::nullopt,
          request.inspect().forces()});
    case v1::Request::kListSessions:
      return hosting(request.list_sessions());
    case v1::Request::kGetCluster:
      return hosting(request.get_cluster());
    case v1::Request::kCreateSession:
      return hosting(CreateSession{request.create_session().name(),
                                   TRY(decode_reset(request.create_session().start()))});
    case v1::Request::kCopySession:
      return hosting(request.copy_session());
    case v1::Request::kDeleteSession:
      return hosting(request.delete_session());
    case v1::Request::kKick:
      return hosting(request.kick());
    case v1::Request::kCreateToken:
      return hosting(request.create_token());
    case v1::Request::kListTokens:
      return hosting(request.list_tokens());
    case v1::Request::kRevokeToken:
      return hosting(request.revoke_token());
    case v1::Request::KIND_NOT_SET:
      break;
  }
  return Error{"the request is empty, or of a kind that this server does not know", "kind"};
}

}  // namespace boids::gateway
