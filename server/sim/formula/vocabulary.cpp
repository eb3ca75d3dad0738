// Words are a public interface: add them, never rename them. A user's variable hides a word of the
// same name, so a new word breaks no stored formula.
#include "server/sim/formula/vocabulary.hpp"

#include <vector>

namespace boids::sim::formula {

std::span<const WordInfo> vocabulary() {
  using enum Word;
  using enum WordInfo::Kind;
  constexpr std::string_view alike = "nn>n vv>v";
  constexpr std::string_view each_axis = "n>n v>v";
  constexpr std::string_view pair_on_each_axis = "nn>n vn>v nv>v vv>v";
  // clang-format off
  static const std::vector<WordInfo> table{
    {add, infix, "+", alike},
    {subtract, infix, "-", alike},
    {multiply, infix, "*", pair_on_each_axis},
    {divide, infix, "/", "nn>n vn>v vv>v"},
    {less, infix, "<", "nn>n"},
    {at_most, infix, "<=", "nn>n"},
    {greater, infix, ">", "nn>n"},
    {at_least, infix, ">=", "nn>n"},
    {equal, infix, "==", "nn>n"},
    {unequal, infix, "!=", "nn>n"},
    {both, infix, "and", "nn>n"},
    {either, infix, "or", "nn>n"},
    {negate, prefix, "-", each_axis},
    {opposite, prefix, "not", "n>n"},

    {position, name, "position", ">v", "Where the boid is"},
    {velocity, name, "velocity", ">v", "How far it moves in a tick, and which way"},
    {speed, name, "speed", ">n", "The length of its velocity"},
    {heading, name, "heading", ">v", "Its direction, with length 1"},
    {id, name, "id", ">n", "Its number; the first boid has 0"},
    {species, name, "species", ">n", "The number of its species; the first has 0"},
    {trait, name, "trait", ">n", "Its own random number from 0 to 1, which lasts for life"},
    {tick, name, "tick", ">n", "The time; 60 are a second"},
    {players, name, "players", ">n", "How many people and bots are playing the world's game"},
    {centre, name, "centre", ">v", "The middle of the world"},
    {size, name, "size", ">v", "The world's width, height and depth"},
    {pi, name, "pi", ">n", "Half a turn, in radians"},
    {age, name, "age", ">n", "The ticks since its birth"},
    {has_caught, name, "has_caught", ">n", "1 if formula.catch has caught a boid for it in this tick, and otherwise 0"},
    {to_predator, name, "to_predator", ">v", "The way to the nearest predator; with none, longer than any world"},
    {to_cursor, name, "to_cursor", ">v", "The way to the nearest player's cursor; with none, longer than any world"},
    {to_obstacle, name, "to_obstacle", ">v", "The way to the nearest obstacle's surface; with none, longer than any world"},

    {inside, of_zone, "inside(ZONE)", ">n", "1 if the boid is in the zone of that name, and otherwise 0"},
    {toward, of_zone, "toward(ZONE)", ">v", "The direction of the shortest way to the zone, round obstacles; zero inside it, or if there is no way"},
    {sum, over_neighbours, "sum(a)", each_axis, "The sum of a over the neighbours; within=20, nearest=7 and among=SPECIES, as last arguments, choose them"},
    {mean, over_neighbours, "mean(a)", each_axis, "The mean of a over the neighbours; zero if there are none"},
    {count, over_neighbours, "count(condition)", "n>n >n", "How many neighbours meet the condition; count() counts all"},
    {min_of, over_neighbours, "min_of(a)", each_axis, "The least a among the neighbours; zero if there are none"},
    {max_of, over_neighbours, "max_of(a)", each_axis, "The greatest a among the neighbours; zero if there are none"},
    {at_min, over_neighbours, "at_min(key, a)", "nn>n nv>v", "The a of the neighbour whose key is least, as in at_min(distance, offset)"},
    {at_max, over_neighbours, "at_max(key, a)", "nn>n nv>v", "The a of the neighbour whose key is greatest"},
    {offset, of_neighbour, "offset", ">v", "Inside a sum or the like: the way from the boid to the neighbour"},
    {distance, of_neighbour, "distance", ">n", "The length of offset"},
    {other_velocity, of_neighbour, "other.velocity", ">v", "The neighbour's velocity"},
    {other_species, of_neighbour, "other.species", ">n", "The number of the neighbour's species"},
    {other_trait, of_neighbour, "other.trait", ">n", "The neighbour's trait"},
    {other_id, of_neighbour, "other.id", ">n", "The neighbour's id; other.NAME is its value of a state variable"},

    {vec, function, "vec(x, y)", "nn>v nnn>v", "A vector; vec(x, y, z) also has a height"},
    {length, function, "length(v)", "v>n", "The length of a vector"},
    {unit, function, "unit(v)", "v>v", "The same direction with length 1; zero if v is zero"},
    {dot, function, "dot(v, w)", "vv>n", "The dot product"},
    {cross, function, "cross(v, w)", "vv>v", "The cross product; in a flat world, read its .z"},
    {rotate, function, "rotate(v, angle)", "vn>v", "Turns v from x toward y, by an angle in radians"},
    {limit, function, "limit(v, most)", "vn>v", "Shortens v if it is longer than most"},
    {choose, function, "if(condition, a, b)", "nnn>n nvv>v", "Gives a if the condition holds, and otherwise b"},
    {min, function, "min(a, b)", pair_on_each_axis, "The lesser"},
    {max, function, "max(a, b)", pair_on_each_axis, "The greater"},
    {clamp, function, "clamp(a, low, high)", "nnn>n vnn>v vvv>v", "Keeps a between low and high"},
    {abs, function, "abs(a)", each_axis, "Drops the sign"},
    {floor, function, "floor(a)", each_axis, "Rounds down to a whole number"},
    {mod, function, "mod(a, b)", "nn>n vn>v vv>v", "The remainder of a / b, with the sign of b"},
    {sqrt, function, "sqrt(x)", "n>n", "The square root"},
    {exp, function, "exp(x)", "n>n", "e to the power x"},
    {log, function, "log(x)", "n>n", "The natural logarithm"},
    {pow, function, "pow(x, y)", "nn>n", "x to the power y"},
    {sin, function, "sin(angle)", "n>n", "The sine of an angle in radians"},
    {cos, function, "cos(angle)", "n>n", "The cosine"},
    {atan2, function, "atan2(y, x)", "nn>n", "The angle of vec(x, y), from -pi to pi"},
    {random, function, "random()", ">n", "A number from 0 to 1, new for each boid, tick and call, and for each neighbour"},
    {normal, function, "normal()", ">n", "A normal random number with mean 0 and standard deviation 1, drawn as random() is", 4},
    {flow, function, "flow(point)", "v>v", "A smooth random current, of strength about 1, with eddies about 1 wide", 20},
  };
  // clang-format on
  return table;
}

}  // namespace boids::sim::formula
