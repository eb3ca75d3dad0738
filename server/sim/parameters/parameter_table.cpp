// Each parameter is declared here, once. Keys are a public interface: add them, never rename them.
#include <initializer_list>

#include "common/core/boid_table.hpp"
#include "common/core/thing_kinds.hpp"
#include "server/sim/parameters/model_table.hpp"

namespace boids::sim {
namespace {

using Range = Parameter::Range;
using Table = std::vector<Parameter>;

constexpr Range no_range{};
constexpr Range world_size{1, max_world_size, 10'000};
constexpr Range distance{0, max_world_size, 400};
constexpr Range place{-1, max_world_size, 2000};
constexpr Range weight{0, 100, 5};
constexpr Range speed{0, speed_limit, 12};
constexpr Range force{0, 100, 2};

constexpr double full_turn = 6.2832;  // Rounded up, so that every spelling of 2 pi is in range.
constexpr Range angle{0, full_turn, full_turn};
constexpr Range turn{0, full_turn / 2, 1};
constexpr Range percent{0, 100, 100};
constexpr Range nearest{0, max_nearest, max_nearest};
constexpr Range ticks{0, 10'000'000, 3600};
constexpr Range formula_bytes{0, formula::max_bytes, formula::max_bytes};
constexpr Range knob{-1'000'000, 1'000'000, 5};

constexpr Range things(ThingKind kind) {
  return {0, static_cast<double>(kind_info(kind).limit), 50};
}

void add(Table& table, const char* group, std::initializer_list<Parameter> rows) {
  for (const Parameter& row : rows) table.emplace_back(row).group = group;
}

// clang-format off
// A row: key, field, default, range, unit, help and choices.

void add_flocking(Table& table) {
  add(table, "Rules", {
    {"separation.weight", &Species::separation_weight, 1.5, weight, "",
     "How hard a boid steers away from close neighbours."},
    {"separation.radius", &Species::separation_radius, 25.0, distance, "units",
     "Neighbours nearer than this are too close."},
    {"alignment.weight", &Species::alignment_weight, 1.0, weight, "",
     "How hard a boid matches its neighbours' heading."},
    {"alignment.radius", &Species::alignment_radius, 50.0, distance, "units",
     "How far a boid looks for headings to match."},
    {"cohesion.weight", &Species::cohesion_weight, 1.0, weight, "",
     "How hard a boid steers toward its neighbours."},
    {"cohesion.radius", &Species::cohesion_radius, 50.0, distance, "units",
     "How far a boid looks for company."},
    {"flee.strength", &Species::flee_strength, 0.4, force, "units/tick²",
     "The push away from the nearest predator, the same at any distance."},
    {"flee.radius", &Species::flee_radius, 100.0, distance, "units",
     "A boid flees from a predator nearer than this."},
    {"separation.enabled", &Species::separation_enabled, true, no_range, "",
     "Whether boids steer away from close neighbours. The weight is kept while it is off."},
    {"alignment.enabled", &Species::alignment_enabled, true, no_range, "",
     "Whether boids match their neighbours' heading. The weight is kept while it is off."},
    {"cohesion.enabled", &Species::cohesion_enabled, true, no_range, "",
     "Whether boids steer toward their neighbours. The weight is kept while it is off."},
    {"flee.enabled", &Species::flee_enabled, true, no_range, "",
     "Whether boids flee from predators. The strength is kept while it is off."},
  });
  add(table, "Boids", {
    {"count", &Species::count, 500.0, {0, max_boids, 20'000}, "boids",
     "How many boids a world starts with. Changing it adds or removes boids at once. With "
     "several species, they share the total."},
    {"model", &Species::model, "steering", no_range, "",
     "How a boid turns what it sees into motion: as in the textbook (steering), by simple pulls "
     "(linear), like a fish (zonal, couzin), by heading alone (vicsek), or like a starling.",
     model_names()},
    {"max_speed", &Species::max_speed, 2.0, speed, "units/tick",
     "The top speed. In the zonal, vicsek and couzin models, boids always go this fast."},
    {"min_speed", &Species::min_speed, 1.0, speed, "units/tick",
     "The lowest speed, unless the top speed is lower still."},
    {"max_force", &Species::max_force, 0.28, force, "units/tick²",
     "The most that each rule can push, before its weight. Lower gives wider turns."},
    {"max_turn", &Species::max_turn, 0.1, turn, "radians/tick",
     "The sharpest turn that a boid can make."},
    {"field_of_view", &Species::field_of_view, full_turn, angle, "radians",
     "The angle, centred on its heading, in which a boid sees other boids. At the most, it sees all round."},
    {"noise", &Species::noise, 0.0, angle, "radians",
     "Each tick turns each heading by a random angle of up to half this, in any direction."},
    {"colour", &Species::colour, "#56b4e9", no_range, "",
     "The colour of the species."},
    {"shape", &Species::shape, "arrow", no_range, "",
     "How viewers draw the species. It does not affect the flight.", {"arrow", "circle", "bird", "fish"}},
    {"boid.radius", &Settings::boid_radius, 4.0, {0.001, 1000, 20}, "units",
     "The size of a boid's body: as drawn, in collisions, against obstacles, and as vision rays see it."},
  });
  add(table, "Other boids", {
    {"avoidance.weight", &Species::avoidance_weight, 0.3, force, "units/tick²",
     "The push away from boids of other species."},
    {"avoidance.radius", &Species::avoidance_radius, 25.0, distance, "units",
     "Boids of other species nearer than this are avoided."},
    {"avoidance.enabled", &Species::avoidance_enabled, true, no_range, "",
     "Whether boids avoid other species. The weight is kept while it is off."},
    {"collision.enabled", &Settings::collision_enabled, false, no_range, "",
     "Whether two boids that touch rebound."},
    {"collision.spin", &Settings::collision_spin, 0.5, turn, "radians",
     "How far a rebound is turned aside, so that a boid does not retrace its path."},
  });
  add(table, "Lifetime", {
    {"lifetime.ticks", &Species::lifetime_ticks, 0.0, ticks, "ticks",
     "A boid expires at this age; 0 means never."},
    {"lifetime.spread", &Species::lifetime_spread, 0.0, percent, "%",
     "Each life is shortened at random by up to this much, so that not all end together."},
    {"lifetime.replace", &Species::lifetime_replace, false, no_range, "",
     "Whether boids that expire or are killed are replaced, to hold the count."},
    {"population.limit", &Species::population_limit, 0.0, {0, max_boids, 20'000}, "boids",
     "formula.birth adds no boid to a species that has this many; 0 means no limit of its own."},
  });
}

void add_neighbours(Table& table) {
  add(table, "Who counts as a neighbour", {
    {"separation.nearest", &Species::separation_nearest, 0.0, nearest, "boids",
     "A boid steers away from only this many of the nearest; 0 means all within the radius."},
    {"alignment.nearest", &Species::alignment_nearest, 0.0, nearest, "boids",
     "A boid matches only this many of the nearest; 0 means all within the radius."},
    {"cohesion.nearest", &Species::cohesion_nearest, 0.0, nearest, "boids",
     "A boid steers toward only this many of the nearest; 0 means all within the radius."},
    {"flocks_with", &Species::flocks_with, "own", no_range, "",
     "With own, a boid flocks with its species and avoids the others. With all, it flocks with every "
     "species.", {"own", "all"}},
  });
  add(table, "Starlings", {
    {"cruise.speed", &Species::cruise_speed, 2.0, speed, "units/tick",
     "The speed that a bird returns to, unless the top speed is lower."},
    {"cruise.rate", &Species::cruise_rate, 0.05, {0, 1, 0.3}, "1/tick",
     "How much of the way to the cruise speed a bird makes up each tick."},
    {"height.pull", &Species::height_pull, 0.0003, {0, 1, 0.002}, "1/tick²",
     "The pull toward the middle height, for each unit above or below it."},
    {"height.damping", &Species::height_damping, 0.02, {0, 1, 0.1}, "1/tick",
     "How much of its climbing or sinking a bird gives up each tick."},
    {"home.ramp", &Settings::home_ramp, 60.0, {0.01, max_world_size, 500}, "units",
     "How far beyond the home range a bird turns for home with its full strength."},
  });
}

void add_formulas(Table& table) {
  const char* const knob_help = "A free number for formulas to read.";
  add(table, "Formulas", {
    {"formula.push", &Species::formula_push, "", formula_bytes, "",
     "A push on each boid, on top of what its model does."},
    {"formula.speed", &Species::formula_speed, "", formula_bytes, "",
     "Each boid's own top speed."},
    {"formula.velocity", &Species::formula_velocity, "", formula_bytes, "",
     "Each boid's next velocity, in place of what its model does."},
    {"formula.start", &Species::formula_start, "", formula_bytes, "",
     "Lines such as energy = 100; that declare the state variables, and give a new boid's values."},
    {"formula.update", &Species::formula_update, "", formula_bytes, "",
     "Lines such as energy = energy - 1; that change the state variables at each tick."},
    {"formula.catch", &Species::formula_catch, "", formula_bytes, "",
     "A condition on a neighbour of any species. A boid catches the nearest that meets it, which dies."},
    {"formula.death", &Species::formula_death, "", formula_bytes, "",
     "A boid dies when this condition holds."},
    {"formula.birth", &Species::formula_birth, "", formula_bytes, "",
     "A boid has a child when this condition holds."},
    {"formula.child", &Species::formula_child, "", formula_bytes, "",
     "Lines that change a child's state variables, which start as its parent's."},
    {"formula.colour", &Species::formula_colour, "", formula_bytes, "",
     "A number from 0 to 1, which picks each boid's colour along formula.colours."},
    {"formula.colours", &Species::formula_colours, "", formula_bytes, "",
     "Two to eight colours, such as #56b4e9,#d55e00. With none, they run from blue through yellow to red."},
    {"formula.size", &Species::formula_size, "", formula_bytes, "",
     "How many times the usual size each boid is drawn."},
    {"formula.radius", &Species::formula_radius, 50.0, distance, "units",
     "How far a formula's sum looks for neighbours, unless it bounds the distance itself."},
    {"formula.nearest", &Species::formula_nearest, 0.0, nearest, "boids",
     "A formula's sum takes only this many of the nearest, unless it has within= or nearest=; 0 means all."},
    {"knob.a", &Species::knob_a, 1.0, knob, "", knob_help},
    {"knob.b", &Species::knob_b, 1.0, knob, "", knob_help},
    {"knob.c", &Species::knob_c, 1.0, knob, "", knob_help},
    {"knob.d", &Species::knob_d, 1.0, knob, "", knob_help},
  });
}

void add_hunting(Table& table) {
  add(table, "Predators", {
    {"predator.count", &Settings::predator_count, 0.0, things(ThingKind::predator), "predators",
     "How many predators a world starts with. Changing it adds or removes them at once."},
    {"predator.strategy", &Settings::predator_strategy, "nearest", no_range, "",
     "nearest chases the nearest boid. centre heads for the centre of the prey in sight, and locks "
     "onto one boid when hungry.", {"nearest", "centre"}},
    {"predator.speed", &Settings::predator_speed, 3.0, speed, "units/tick",
     "A predator's top speed."},
    {"predator.force", &Settings::predator_force, 0.08, force, "units/tick²",
     "How hard a predator can turn. Lower makes it overshoot and sweep round."},
    {"predator.sight", &Settings::predator_sight, 400.0, {0, max_world_size, 2000}, "units",
     "With the centre strategy, how far a predator sees."},
    {"predator.target_range", &Settings::predator_target_range, 100.0, distance, "units",
     "With the centre strategy, a hungry predator locks onto a boid within this range, until it gets out."},
    {"predator.kill_range", &Settings::predator_kill_range, 0.0, {0, max_world_size, 50}, "units",
     "A predator kills the boid that it chases when nearer than this; 0 means never."},
  });
  add(table, "Hunger", {
    {"hunger.enabled", &Settings::hunger_enabled, false, no_range, "",
     "Whether predators grow hungry, and die at 100%. Without hunger, they are always ready to lock on."},
    {"hunger.rate", &Settings::hunger_rate, 0.05, {0, 100, 1}, "%/tick",
     "How fast hunger rises."},
    {"hunger.meal", &Settings::hunger_meal, 25.0, percent, "%",
     "How much hunger a kill takes off."},
    {"hunger.threshold", &Settings::hunger_threshold, 25.0, percent, "%",
     "With the centre strategy, a predator locks on only when hungrier than this."},
    {"hunger.speed", &Settings::hunger_speed, 50.0, {0, 1000, 300}, "%",
     "How much faster a starving predator is than a fed one."},
    {"hunger.force", &Settings::hunger_force, 100.0, {0, 1000, 500}, "%",
     "How much harder a starving predator turns than a fed one."},
    {"restart.enabled", &Settings::restart_enabled, false, no_range, "",
     "Whether the world starts again, with new random places, after its last predator has starved."},
    {"restart.delay", &Settings::restart_delay, 300.0, ticks, "ticks",
     "The wait before that restart."},
  });
}

void add_attractions(Table& table) {
  add(table, "Lightbulbs and cursors", {
    {"lightbulb.count", &Settings::lightbulb_count, 0.0, things(ThingKind::lightbulb), "lightbulbs",
     "How many lightbulbs there are. Changing it scatters more or removes the newest."},
    {"lightbulb.radius", &Settings::lightbulb_radius, 150.0, distance, "units",
     "How far a lightbulb reaches, unless it has a radius of its own."},
    {"lightbulb.strength", &Settings::lightbulb_strength, 0.4, {-100, 100, 2}, "units/tick²",
     "A lightbulb's pull, unless it has its own. It fades to nothing at the radius, and near the bulb it becomes a swirl. Below 0 it repels."},
    {"cursor.mode", &Settings::cursor_mode, "off", no_range, "",
     "What a member's cursor does unless the member chooses: scare acts as a predator, and lure as a "
     "lightbulb.", {"off", "scare", "lure"}},
    {"lure.radius", &Settings::lure_radius, 300.0, {0, max_world_size, 2000}, "units",
     "How far a luring cursor reaches."},
    {"lure.strength", &Settings::lure_strength, 0.8, force, "units/tick²",
     "A luring cursor's pull. It fades to nothing at the radius, and near the cursor it becomes a swirl."},
  });
  add(table, "Leaders", {
    {"leader.count", &Settings::leader_count, 0.0, things(ThingKind::leader), "leaders",
     "How many leaders there are. A leader wanders until a member pilots it."},
    {"leader.speed", &Settings::leader_speed, 6.0, speed, "units/tick",
     "A piloted leader's top speed. One that wanders goes at half of it, or slower for a slow flock."},
    {"leader.lag", &Settings::leader_lag, 15.0, {1, 10'000, 120}, "ticks",
     "How far a piloted leader lags behind the cursor."},
    {"leader.radius", &Settings::leader_radius, 400.0, {0, max_world_size, 2000}, "units",
     "Boids follow the nearest leader within this distance."},
    {"leader.pull", &Settings::leader_pull, 0.2, force, "units/tick²",
     "How hard boids steer to keep up with a leader."},
  });
}

void add_obstacles(Table& table) {
  add(table, "Obstacles", {
    {"obstacle.look_ahead", &Settings::obstacle_look_ahead, 80.0, distance, "units",
     "Without vision rays, how far ahead an obstacle is noticed."},
    {"obstacle.turn", &Settings::obstacle_turn, 0.35, turn, "radians/tick",
     "The sharpest turn away from an obstacle, on top of whatever the model does."},
    {"rays.count", &Settings::rays_count, 0.0, {0, 64, 32}, "rays",
     "Vision rays, of which a boid takes the clearest when its way is blocked; 0 turns them off."},
    {"rays.spread", &Settings::rays_spread, 3.0, angle, "radians",
     "The angle between the outermost rays."},
    {"rays.length", &Settings::rays_length, 60.0, distance, "units",
     "How far a ray reaches."},
    {"rays.see_boids", &Settings::rays_see_boids, false, no_range, "",
     "Whether rays also stop at other boids."},
  });
}

void add_zones(Table& table) {
  add(table, "Zones", {
    {"zone.strength", &ZoneSettings::strength, 1.0, {-10, 10, 2}, "",
     "How firmly a zone gathers or leads. 0 lets go, and below 0 it bursts. Other zones are on while it is above 0."},
    {"zone.rate", &ZoneSettings::rate, 60.0, {0, 10'000, 600}, "boids/second",
     "How many boids an emitting zone gives birth to."},
  });
}

void add_game(Table& table) {
  add(table, "Game", {
    {"game.seconds", &Settings::game_seconds, 0.0, {0, 3600, 300}, "seconds",
     "The length of the next round; 0 means no game. In a game, only admins can edit the world."},
    {"game.creature", &Settings::game_creature, "none", no_range, "",
     "What each player steers. A hawk catches, a dog only scares, and a leader draws followers, who take its colour.",
     {"none", "hawk", "dog", "leader"}},
    {"game.score", &Settings::game_score, "catches", no_range, "",
     "What counts: boids caught, followers, boids in the team's own zones, or boids kept out of the absorbing zones.",
     {"catches", "followers", "in_zone", "kept_out"}},
    {"game.teams", &Settings::game_teams, 0.0, {0, max_teams, max_teams}, "teams",
     "With 0 everyone plays alone, and with 1 all play together. A newcomer joins the smallest team."},
    {"game.bots", &Settings::game_bots, 0.0, {0, 200, 16}, "players",
     "Bots make the players up to this many, and give way to people."},
    {"game.skill", &Settings::game_skill, 0.8, {0, 1, 1}, "",
     "The share of its choices that a bot makes well. It makes the others at random."},
    {"game.repeat", &Settings::game_repeat, false, no_range, "",
     "Whether rounds start by themselves, for a screen that nobody attends."},
    {"game.interval", &Settings::game_interval, 10.0, {1, 3600, 60}, "seconds",
     "With game.repeat, how long the results last, and then the lobby."},
    {"game.speed", &Settings::game_speed, 5.0, speed, "units/tick",
     "A creature's top speed."},
    {"game.force", &Settings::game_force, 0.5, force, "units/tick²",
     "How hard a creature can turn, speed up and brake."},
    {"game.reach", &Settings::game_reach, 20.0, {0, max_world_size, 200}, "units",
     "How near a hawk must come to catch a boid, or a leader to win one. Followers stay while within leader.radius."},
    {"game.rest", &Settings::game_rest, 15.0, {1, 3600, 120}, "ticks",
     "How long a hawk takes over a catch before it can make another."},
    {"game.pieces", &Settings::game_pieces, 0.0, {0, 10, 10}, "things",
     "How many walls, lightbulbs and predators each player may have placed at once. One more replaces its oldest."},
    {"game.piece_seconds", &Settings::game_piece_seconds, 15.0, {1, 3600, 60}, "seconds",
     "How long a piece lasts."},
    {"game.wall", &Settings::game_wall, 200.0, {1, max_world_size, 1000}, "units",
     "The length of the longest wall that a player can place."},
  });
}

void add_world(Table& table) {
  const std::vector<std::string> axis_edges{"same", "wrap", "bounce", "margin", "walls"};
  add(table, "World", {
    {"world.width", &Settings::width, 1600.0, world_size, "units",
     "How wide the world is."},
    {"world.height", &Settings::height, 900.0, world_size, "units",
     "How far it is from the top of the map to the bottom."},
    {"world.depth", &Settings::depth, 0.0, {0, max_world_size, 2000}, "units",
     "How far it is from the ground to the ceiling; 0 means flat."},
    {"world.edges", &Settings::edges, "wrap", no_range, "",
     "wrap joins opposite edges, bounce reflects, margin pushes boids back in, and walls are steered "
     "round like obstacles.", {"wrap", "bounce", "margin", "walls"}},
    {"world.edges_x", &Settings::edges_x, "same", no_range, "",
     "The left and right edges; same means as world.edges says.", axis_edges},
    {"world.edges_y", &Settings::edges_y, "same", no_range, "",
     "The edges at the top and the bottom of the map; same means as world.edges says.", axis_edges},
    {"world.edges_z", &Settings::edges_z, "same", no_range, "",
     "The ground and the ceiling; same means as world.edges says.", axis_edges},
    {"margin.width", &Settings::margin_width, 100.0, {0.01, max_world_size, 500}, "units",
     "How far inside the edge the push begins. A boid can overshoot the edge by as much."},
    {"margin.push", &Settings::margin_push, 0.3, force, "units/tick²",
     "The inward push at the edge. It grows evenly from nothing where the margin begins."},
    {"spawn.radius", &Settings::spawn_radius, 0.0, distance, "units",
     "Boids start within this distance of the centre; 0 means everywhere."},
    {"home.radius", &Settings::home_radius, 0.0, {0, max_world_size, 1000}, "units",
     "Further than this from the centre, a boid is pulled back; 0 means no home range."},
    {"home.pull", &Settings::home_pull, 0.15, force, "units/tick²",
     "The pull back to the home range."},
    {"measure.cell", &Settings::flock_cell, 30.0, {0.01, max_world_size, 200}, "units",
     "The size of the grid cells by which flocks are counted. It does not affect the flight."},
    {"measure.radius", &Settings::measure_radius, 0.0, distance, "units",
     "The radius for the measures neighbours and clusters; 0 means the first species' alignment radius. "
     "It does not affect the flight."},
  });
  add(table, "Timeline", {
    {"timeline.loop", &Settings::timeline_loop, 0.0, ticks, "ticks",
     "The scenario's cues come again after this long; 0 means that each comes once."},
  });
  add(table, "Suggested view", {
    {"view.look", &Settings::look, "standard", no_range, "",
     "The look for members who have chosen none. dusk draws dark birds on a bright sky, and underwater "
     "silver fish in blue water.", {"standard", "dusk", "underwater"}},
    {"view.camera", &Settings::viewpoint, "orbit", no_range, "",
     "Where members who have chosen no camera watch from. orbit shows the whole world, above looks down, follow "
     "and ground keep to the flock, ride to one boid, and scripted goes by the values below. Of these, a "
     "flat world has only follow and scripted.",
     {"orbit", "follow", "ground", "above", "ride", "scripted"}},
    {"view.zoom", &Settings::view_zoom, 1.0, {0.25, 500, 4}, "×",
     "How much nearer that camera starts. Below 1 it shows what is round the world too."},
    {"view.x", &Settings::view_x, -1.0, place, "units",
     "The point that the scripted camera looks at. Below 0 means the middle of the world."},
    {"view.y", &Settings::view_y, -1.0, place, "units", "The same along y."},
    {"view.z", &Settings::view_z, -1.0, place, "units", "Its height, in a world with depth."},
    {"view.turn", &Settings::view_turn, 0.0, {-628.32, 628.32, full_turn}, "radians",
     "The way that the scripted camera faces, clockwise from the top of the map."},
    {"view.tilt", &Settings::view_tilt, 0.5, {-full_turn / 4, full_turn / 4, full_turn / 4}, "radians",
     "How far it looks down, in a world with depth. It goes no lower than the ground."},
    {"view.margin", &Settings::view_margin, false, no_range, "",
     "Whether a line shows where the margin of a flat world begins."},
  });
}

// clang-format on

/// What a panel needs in order to put the usual things first, and a switch on each rule.
void add_hints(Table& table) {
  for (Parameter& row : table) {
    for (const char* key : {"count", "model", "max_speed", "noise"}) row.is_usual |= row.key == key;
    for (const std::string rule : {"separation", "alignment", "cohesion", "flee", "avoidance"}) {
      if (row.key.starts_with(rule + ".") && row.type() == Parameter::Type::real)
        row.switch_key = rule + ".enabled";
    }
  }
}

}  // namespace

std::span<const Parameter> parameters() {
  static const Table table = [] {
    Table rows;
    add_flocking(rows);
    add_neighbours(rows);
    add_formulas(rows);
    add_hunting(rows);
    add_attractions(rows);
    add_obstacles(rows);
    add_world(rows);
    add_game(rows);
    add_zones(rows);  // Last, since formulas number the others and cannot read these.
    add_hints(rows);
    return rows;
  }();
  return table;
}

}  // namespace boids::sim
