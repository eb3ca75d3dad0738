#include "client/viewer/ui/things/thing_box.hpp"

#include "client/viewer/input/handles.hpp"
#include "client/viewer/ui/things/zone_options.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float handle_radius = 7;

/// A ring, where there is no box or pair of ends to show what is selected.
void draw_ring(ImDrawList& list, Vec2 centre, float radius) {
  list.AddCircle(im(centre), radius, im(highlight_colour.faded(0.8F)), 96, 1.5F);
}

void draw_handle(ImDrawList& list, Vec2 at, const std::string& name) {
  const bool is_near = length(vec(ImGui::GetMousePos()) - at) < 2 * handle_radius;
  const float radius = handle_radius + (is_near ? 1.5F : 0);
  list.AddCircleFilled(im(at), radius + 1.5F, im(palette::outside.faded(0.6F)), 24);
  list.AddCircleFilled(im(at), radius, im(palette::white), 24);
  list.AddCircleFilled(im(at), radius - 2, im(accent_colour), 24);
  const Vec2 reach{handle_radius, handle_radius};
  list_control("handle", name, {at - reach, at + reach});
}

Vec2 kept_in(const Rect& world, Vec2 corner, Vec2 size) {
  constexpr Vec2 inset{8, 8};
  return greatest(least(corner, world.max - inset - size), world.min + inset).xy();
}

}  // namespace

void ThingBox::show_handles(const Camera& camera, float pixels_to_a_point) {
  const v1::Thing& thing = *selection_.thing();
  const auto point = [&](Vec3 at) { return camera.to_screen(at) * (1 / pixels_to_a_point); };
  const Vec3 at = camera.space().position_of(wire::from_wire(thing.at()));
  const std::vector<Handle> handles = handles_of(thing, camera);
  Path taken{point(at)};
  for (const Vec2 corner : extent_of(thing).corners()) taken.push_back(point({corner, at.z}));
  std::erase_if(taken, [](Vec2 each) { return each.x < -1e5F; });  // Behind the camera.
  beside_ = taken.empty() ? Rect{} : bounds_of({taken});

  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const auto is_ahead = [&](const Handle& each) { return camera.scale_at(each.at) > 0; };
  if (handles.empty()) draw_ring(list, point(at), 22);
  if (handles.size() == 1 && is_ahead(handles[0]) && !is_upright(thing, remote_.replica()))
    draw_ring(list, point(at), length(point(handles[0].at) - point(at)));
  if (has_outline(thing) && std::ranges::all_of(handles, is_ahead)) {
    for (const Handle& handle : handles) list.PathLineTo(im(point(handle.at)));
    list.PathStroke(im(highlight_colour.faded(0.6F)), ImDrawFlags_Closed, 1.0F);
  }
  const Disabled locked(!remote_.replica().may_edit());
  for (const Handle& handle : handles) draw_handle(list, point(handle.at), handle.name);
}

/// Clear of the thing if there is room on any side of it, and otherwise at the right.
Vec2 ThingBox::place_in(const Rect& world, Vec2 size) const {
  constexpr float clearance = 30;
  const Vec2 centred = beside_.middle() - size * 0.5F;
  for (const Vec2 wanted : {Vec2{beside_.max.x + clearance, centred.y},
                            Vec2{beside_.min.x - clearance - size.x, centred.y},
                            Vec2{centred.x, beside_.max.y + clearance},
                            Vec2{centred.x, beside_.min.y - clearance - size.y}}) {
    const Vec2 at = kept_in(world, wanted, size);
    if (!Rect{beside_.min - size, beside_.max}.contains(at, 2 * handle_radius)) return at;
  }
  return kept_in(world, {world.max.x, centred.y}, size);
}

Rect ThingBox::show(const Rect& world, const sdk::Scene& scene) {
  const v1::Thing thing = *selection_.thing();
  const int frame = ImGui::GetFrameCount();
  const bool was_shown =
      std::exchange(last_shown_, {thing.id(), frame}) == std::pair(thing.id(), frame - 1);
  // It does not run from the pointer: after a predator, or as one of its sliders grows the thing.
  const bool stays =
      was_shown && (remote_.replica().traits_of(thing.kind()).moves() || ImGui::IsAnyItemActive() ||
                    area_.contains(vec(ImGui::GetMousePos())));
  const Vec2 size{std::min(world.size().x - 16, 252.0F), card_.height()};
  const Vec2 corner = stays ? kept_in(world, area_.min, size) : place_in(world, size);
  area_ = card_.show("thing", corner, size.x, [&] {
    const sdk::Replica& replica = remote_.replica();
    const Disabled offline(!remote_.client().connected());
    ImGui::PushID(static_cast<int>(thing.id()));
    show_title(thing, scene);
    if (is_zone(thing)) show_zone(thing.zone());
    {
      const Disabled locked(!replica.may_edit());
      if (thing.has_radius() && !has_outline(thing)) show_size(thing);
      if (thing.has_strength() && !is_zone(thing)) show_strength(thing);
    }
    ImGui::PopID();
    if (!replica.may_edit()) {
      text(replica.rights().why_not_edit(), warning_colour);
    } else if (is_zone(thing) && !replica.may_change_rules()) {
      text(replica.rights().why_not_rules(), warning_colour);
    }
  });
  if (!ImGui::IsAnyMouseDown()) selection_.finish();
  return area_;
}

void ThingBox::show_title(const v1::Thing& thing, const sdk::Scene& scene) {
  constexpr float button_width = 66;
  const float room = free_width() - button_width;
  const float button_x = ImGui::GetCursorPosX() + room;
  const std::string name = is_zone(thing) ? thing.zone().name() : std::to_string(thing.id());
  label(
      fitted(as_sentence(remote_.replica().traits_of(thing.kind()).name() + " " + name), room - 6),
      highlight_colour);
  ImGui::SameLine(button_x);
  {
    const Disabled locked(!remote_.replica().may_edit());
    if (single_button("Delete", button_width, "Remove it (Delete or Backspace)"))
      selection_.remove();
  }
  if (!is_zone(thing)) return;
  const auto& all = scene.readings.zones();
  const auto found = std::ranges::find(all, thing.id(), &v1::ZoneReading::id);
  const v1::ZoneReading& own = found != all.end() ? *found : v1::ZoneReading::default_instance();
  text(grouped(own.inside()) + " in, " + grouped(own.entered()) + " entered", dim_colour);
}

void ThingBox::show_zone(const v1::Zone& zone) {
  const sdk::Replica& replica = remote_.replica();
  {
    const Disabled locked(!replica.may_edit());
    v1::Move move;
    if (v1::Zone::Does does = zone.does(); does_combo(does, free_width())) move.set_does(does);
    if (std::string species = zone.species();
        replica.layout.species_size() > 1 || !species.empty()) {
      ImGui::SetNextItemWidth(-FLT_MIN);
      species_combo(species, replica.layout);
      tooltip("Whom the zone acts on and counts");
      if (species != zone.species()) move.set_species(species);
    }
    if (!replica.game.teams().empty()) {
      std::vector<std::string> names{"No team"};
      for (const v1::Team& team : replica.game.teams()) names.push_back(team.name());
      ImGui::SetNextItemWidth(-FLT_MIN);
      if (const auto team =
              combo("##team", names[zone.team() < names.size() ? zone.team() : 0], names))
        move.set_team(static_cast<std::uint32_t>(*team));
      tooltip("Whose zone it is in the game");
    }
    if (move.ByteSizeLong() > 0) selection_.change(move);
  }
  const Disabled locked(!replica.may_change_rules());
  const auto show_setting = [&](const std::string& name) {
    const std::string key = zone_key(zone, name);
    const v1::Parameter* const described = replica.parameter_of(key);
    const v1::Value* const value = remote_.value(key);
    if (described == nullptr || value == nullptr) return;
    v1::Parameter parameter = *described;
    parameter.set_key(name);
    controls_.show_number(remote_, parameter, key, *value, free_width());
  };
  if (zone.does() != v1::Zone::DOES_COUNT) show_setting("strength");
  if (zone.does() == v1::Zone::DOES_EMIT) show_setting("rate");
}

void ThingBox::show_size(const v1::Thing& thing) {
  const Space space = remote_.replica().space();
  const double side = std::max(space.width, space.height);
  const float factor = thing.has_to() ? 2 : 1;
  v1::Parameter size;
  size.set_key(thing.has_to() ? "thickness" : "radius");
  size.set_type(v1::Parameter::TYPE_REAL);
  size.set_shown_factor(1);
  size.set_max(side);
  size.mutable_slider()->set_low(side / 2000);
  size.mutable_slider()->set_high(thing.has_to() ? side / 8 : side / 2);
  size.mutable_slider()->set_power(2);
  show_number(size, factor * thing.radius(), [factor](float number) {
    v1::Move move;
    move.set_radius(number / factor);
    return move;
  });
}

void ThingBox::show_strength(const v1::Thing& thing) {
  const sdk::Replica& replica = remote_.replica();
  const v1::Parameter* const usual =
      replica.parameter_of(replica.traits_of(thing.kind()).name() + ".strength");
  if (usual == nullptr) return;
  v1::Parameter strength = *usual;
  strength.set_key("strength");
  show_number(strength, thing.strength(), [](float number) {
    v1::Move move;
    move.set_strength(number);
    return move;
  });
}

void ThingBox::show_number(const v1::Parameter& parameter, float number,
                           const std::function<v1::Move(float)>& move_to) {
  v1::Value value;
  value.set_number(number);
  const auto input =
      controls_.number_row(remote_, parameter, parameter.key(), value, "", free_width());
  if (!input) return;
  if (!input->value.has_number())
    return remote_.feed().warn(name_of(parameter) + " must be a number, not " +
                               in_quotes(input->value.text()));
  const v1::Move move = move_to(static_cast<float>(input->value.number()));
  input->is_dragged ? selection_.adjust(move) : selection_.change(move);
}

}  // namespace boids::viewer::ui
