// What each word means, in steps on plain numbers.
#include <limits>
#include <numbers>

#include "server/sim/interpreter/distance_bounds.hpp"
#include "server/sim/interpreter/exact_ids.hpp"
#include "server/sim/interpreter/flow.hpp"
#include "server/sim/interpreter/graph.hpp"
#include "server/sim/kernel/pair_batch.hpp"
#include "server/sim/parameters/parameters.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::sim::formula {
namespace {

class Lowering {
 public:
  Lowering(Graph& graph, std::uint32_t output, std::span<const std::string> declared, Setup setup)
      : graph_(graph),
        bounds_(graph),
        exact_(graph),
        declared_(declared),
        has_depth_(setup.has_depth),
        has_large_ids_(setup.has_large_ids),
        output_(output) {}

  Lowered lower(const Tree& tree) {
    const Output& output = outputs[output_];
    auto line = tree.lines.begin();
    for (const Tree::Node& node : tree.nodes) {
      std::array<Axes, 3> arguments{};
      for (std::size_t i = 0; i < node.arguments.size(); ++i)
        arguments[i] = values_[node.arguments[i]];
      values_.push_back(value_of(node, arguments[0], arguments[1], arguments[2]));
      if (output.occasion == Occasion::start && line->node + 1 == values_.size())
        values_.back() = unless_given(line++->name, values_.back());
    }
    if (output.occasion == Occasion::hunt) return {prey(values_[*tree.result])};
    if (tree.result) return {values_[*tree.result]};
    Lowered lowered;
    for (const Tree::Line& each : tree.lines) {
      if (std::ranges::count(declared_, each.name) == 0) continue;
      const Graph::Id value = lowered.variables[each.name] = values_[each.node][0];
      if (has_large_ids_) lowered.variables[rest_of(each.name)] = exact_.rest_of(value);
    }
    return lowered;
  }

 private:
  Axes value_of(const Tree::Node& node, const Axes& a, const Axes& b, const Axes& c) {
    // clang-format off
    switch (node.word) {
      case Word::number:         return constant(node.number);
      case Word::parameter:      return input(Op::parameter, Level::uniform, node.index);
      case Word::component:      return number(a[node.index]);

      case Word::line:           return a;
      case Word::variable:       return std::ranges::count(declared_, node.name) > 0 ? variable(Op::variable, Level::boid, node.name) : zero;
      case Word::other_variable: return variable(Op::other_variable, Level::pair, node.name);
      case Word::add:            return add(a, b);
      case Word::subtract:       return subtract(a, b);
      case Word::multiply:       return times(a, b);
      case Word::divide:         return over(a, b);
      case Word::negate:         return subtract(zero, a);
      case Word::less:           return each(Op::less, a, b);
      case Word::at_most:        return each(Op::at_most, a, b);
      case Word::greater:        return each(Op::less, b, a);
      case Word::at_least:       return each(Op::at_most, b, a);
      case Word::equal:          return each(Op::equal, a, b);
      case Word::unequal:        return subtract(one, each(Op::equal, a, b));
      case Word::both:           return select(a, truth(b), zero);
      case Word::either:         return select(a, one, truth(b));
      case Word::opposite:       return each(Op::equal, a, zero);

      case Word::position:       return vector_input(Op::position, Level::boid);
      case Word::velocity:       return velocity();
      case Word::speed:          return length(velocity());
      case Word::heading:        return unit(velocity());
      case Word::id:             return id(Op::id, Level::boid);
      case Word::species:        return input(Op::species, Level::uniform);
      case Word::trait:          return input(Op::trait, Level::boid);
      case Word::tick:           return input(Op::tick, Level::uniform);
      case Word::players:        return input(Op::players, Level::uniform);
      case Word::centre:         return times(vector_input(Op::size, Level::uniform), constant(0.5));
      case Word::size:           return vector_input(Op::size, Level::uniform);
      case Word::pi:             return constant(std::numbers::pi);

      case Word::age:            return input(Op::age, Level::boid);
      case Word::has_caught:     return input(Op::has_caught, Level::boid);
      case Word::to_predator:    return vector_input(Op::to_predator, Level::boid);
      case Word::to_cursor:      return vector_input(Op::to_cursor, Level::boid);
      case Word::to_obstacle:    return vector_input(Op::to_obstacle, Level::boid);
      case Word::inside:         return of_zone(Op::inside, node, 0);
      case Word::toward:         return {of_zone(Op::toward, node, 0)[0], of_zone(Op::toward, node, 1)[0], Graph::zero};
      case Word::min_of:         return at_least_key(node, a, a);
      case Word::max_of:         return at_least_key(node, subtract(zero, a), a);
      case Word::at_min:         return at_least_key(node, a, b);
      case Word::at_max:         return at_least_key(node, subtract(zero, a), b);
      case Word::sum:
      case Word::mean:           return over_neighbours(node, a);
      case Word::count:          return over_neighbours(node, node.arguments.empty() ? one : truth(a));
      case Word::offset:         return offset();
      case Word::distance:       return length(offset());
      case Word::other_velocity: return vector_input(Op::other_velocity, Level::pair);
      case Word::other_species:  return input(Op::other_species, Level::pair);
      case Word::other_trait:    return input(Op::other_trait, Level::pair);

      case Word::other_id:       return id(Op::other_id, Level::pair);
      case Word::vec:            return {a[0], b[0], c[0]};
      case Word::length:         return length(a);
      case Word::unit:           return unit(a);
      case Word::dot:            return dot(a, b);
      case Word::cross:          return cross(a, b);
      case Word::rotate:         return rotate(a, in_turns(b));
      case Word::limit:          return limit(a, each(Op::max, b, zero));
      case Word::choose:         return select(a, b, c);
      case Word::min:            return each(Op::min, a, b);
      case Word::max:            return each(Op::max, a, b);
      case Word::clamp:          return each(Op::min, each(Op::max, a, b), c);
      case Word::abs:            return each(Op::abs, a);
      case Word::floor:          return each(Op::floor, a);
      case Word::mod:            return mod(a, b);
      case Word::sqrt:           return each(Op::sqrt, a);
      case Word::exp:            return each(Op::exp2, number(graph_.scaled(a[0], graph_.constant(std::numbers::log2e))));
      case Word::log:            return times(each(Op::log2, a), constant(std::numbers::ln2));
      case Word::pow:            return power(a, b);
      case Word::sin:            return sine(in_turns(a));
      case Word::cos:            return cosine(in_turns(a));
      case Word::atan2:          return each(Op::atan2, a, b);
      case Word::random:         return random(node);
      case Word::normal:         return normal(node);
      case Word::flow:           return flow(a);
    }
    // clang-format on
    return zero;
  }

  static constexpr Axes zero{Graph::zero, Graph::zero, Graph::zero};
  static constexpr Axes one{Graph::one, Graph::one, Graph::one};

  static Axes number(Graph::Id id) { return {id, id, id}; }
  Axes constant(double value) { return number(graph_.constant(value)); }
  Axes constant(Vec3 value) {
    return {graph_.constant(value.x), graph_.constant(value.y), graph_.constant(value.z)};
  }
  Axes input(Op op, Level level, std::uint32_t index = 0) {
    return number(graph_.input(op, level, index));
  }
  Axes vector_input(Op op, Level level) {
    return {graph_.input(op, level, 0), graph_.input(op, level, 1),
            has_depth_ ? graph_.input(op, level, 2) : Graph::zero};
  }
  Axes of_zone(Op op, const Tree::Node& node, std::uint32_t axis) {
    return input(op, Level::boid, graph_.index_of(node.name) * landmark_axes + axis);
  }
  Axes id(Op op, Level level) {
    const Graph::Id value = graph_.input(op, level, whole_id);
    if (!has_large_ids_) return number(value);
    const Graph::Id high = graph_.input(op, level, high_part);
    return number(exact_.with_parts(value, high, graph_.input(op, level, low_part)));
  }
  Axes variable(Op op, Level level, const std::string& name) {
    const Graph::Id value = graph_.input(op, level, graph_.index_of(name));
    if (!has_large_ids_) return number(value);
    return number(exact_.with_rest(value, graph_.input(op, level, graph_.index_of(rest_of(name)))));
  }
  /// formula.start leaves alone a value that the boid has already.
  Axes unless_given(const std::string& name, const Axes& value) {
    const Axes present = variable(Op::variable, Level::boid, name);
    return select(number(graph_.apply(Op::equal, present[0], present[0])), present, value);
  }
  Axes velocity() { return vector_input(Op::velocity, Level::boid); }
  Axes offset() { return vector_input(Op::geometry, Level::pair); }
  Axes squared_distance() { return input(Op::geometry, Level::pair, PairBatch::squared); }

  Axes each(Op op, const Axes& a, const Axes& b = zero, const Axes& c = zero) {
    return {exact_.apply(op, a[0], b[0], c[0]), exact_.apply(op, a[1], b[1], c[1]),
            exact_.apply(op, a[2], b[2], c[2])};
  }
  Axes add(const Axes& a, const Axes& b) { return each(Op::add, a, b); }
  Axes subtract(const Axes& a, const Axes& b) { return each(Op::subtract, a, b); }
  Axes times(const Axes& a, const Axes& b) { return each(Op::multiply, a, b); }
  Axes over(const Axes& a, const Axes& b) { return each(Op::divide, a, b); }
  Axes select(const Axes& condition, const Axes& yes, const Axes& no) {
    return each(Op::select, condition, yes, no);
  }
  Axes truth(const Axes& a) { return select(a, one, zero); }
  Axes mod(const Axes& a, const Axes& b) {
    return subtract(a, times(b, each(Op::floor, over(a, b))));
  }

  Graph::Id radius_of(const Tree::Node& node, const Axes& term) {
    if (node.within) return values_[*node.within][0];
    const auto parameter = std::ranges::find(parameters(), "formula.radius", &Parameter::key);
    const Graph::Id usual =
        node.nearest > 0
            ? graph_.constant(DistanceBounds::far)
            : graph_.input(Op::parameter, Level::uniform,
                           static_cast<std::uint32_t>(parameter - parameters().begin()));
    const Graph::Id radius = bounds_.or_else(bounds_.bound_of(term), usual);
    // A neighbour whose term is 0 still counts toward a mean, or may be the least.
    const bool ignores_zeros = node.word == Word::sum || node.word == Word::count;
    return ignores_zeros ? radius : bounds_.greater(radius, usual);
  }

  Choice choice_of(const Tree::Node& node) {
    Choice choice;
    if (node.within || node.nearest > 0) choice.nearest = static_cast<std::uint16_t>(node.nearest);
    if (!node.name.empty()) choice.among = graph_.index_of(node.name);
    return choice;
  }

  /// Boids that search together go as far as the widest of their radii.
  Axes is_within(Graph::Id radius) {
    if (graph_.steps()[radius].level != Level::boid) return one;
    return each(Op::less, length(offset()), number(radius));
  }

  /// A key of Op::least, which passes over the neighbours that do not meet the condition.
  Axes only_if(const Axes& condition, const Axes& key) {
    return select(condition, key, constant(std::numeric_limits<double>::quiet_NaN()));
  }

  Axes at_least_key(const Tree::Node& node, const Axes& key, const Axes& value) {
    const Graph::Id radius = radius_of(node, value);
    const Choice choice = choice_of(node);
    Axes result = only_if(is_within(radius), key);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Graph::Id by = result[axis];
      // Large ids that round to the same key are told apart in a second pass.
      if (const Graph::Id rest = exact_.rest_of(key[axis]); rest != Graph::zero) {
        const Graph::Id leads = graph_.apply(Op::equal, by, graph_.least(by, by, radius, choice));
        by = only_if(number(leads), number(rest))[0];
      }
      result[axis] = graph_.least(value[axis], by, radius, choice);
      if (const Graph::Id rest = exact_.rest_of(value[axis]); rest != Graph::zero)
        exact_.with_rest(result[axis], graph_.least(rest, by, radius, choice));
    }
    return result;
  }

  Axes prey(const Axes& condition) {
    const Graph::Id radius = radius_of({.word = Word::count}, condition);
    const Choice choice{0, graph_.index_of(all_species)};
    const Graph::Id key = only_if(select(is_within(radius), condition, zero), zero)[0];
    const Graph::Id index = graph_.input(Op::other_index, Level::pair);
    return {graph_.least(index, key, radius, choice),
            graph_.least(squared_distance()[0], key, radius, choice), Graph::zero};
  }
  Axes over_neighbours(const Tree::Node& node, const Axes& term) {
    const Graph::Id radius = radius_of(node, term);
    const Choice choice = choice_of(node);
    const Axes is_near = is_within(radius);
    const auto sum = [&](const Axes& of) {
      Axes sums = select(is_near, of, zero);
      for (Graph::Id& axis : sums) axis = graph_.sum(axis, radius, choice);
      return sums;
    };
    const Axes total = sum(term);
    return node.word == Word::mean ? over(total, each(Op::max, sum(one), one)) : total;
  }

  Axes dot(const Axes& a, const Axes& b) {
    if (a == b && a == offset()) return squared_distance();  // The search has worked it out.
    const auto [x, y, z] = times(a, b);
    return add(add(number(x), number(y)), number(z));
  }
  Axes cross(const Axes& a, const Axes& b) {
    return subtract(times({a[1], a[2], a[0]}, {b[2], b[0], b[1]}),
                    times({a[2], a[0], a[1]}, {b[1], b[2], b[0]}));
  }
  Axes length(const Axes& a) { return each(Op::sqrt, dot(a, a)); }
  Axes unit(const Axes& a) {
    const Axes has_direction = each(Op::less, constant(negligible_squared), dot(a, a));
    return times(a, select(has_direction, over(one, length(a)), zero));
  }
  Axes limit(const Axes& a, const Axes& most) {
    return times(a, select(each(Op::less, most, length(a)), over(most, length(a)), one));
  }

  Axes in_turns(const Axes& radians) { return times(radians, constant(std::numbers::inv_pi / 2)); }
  Axes sine(const Axes& turns) {
    return each(Op::sine, number(graph_.without_whole_turns(turns[0])));
  }
  Axes cosine(const Axes& turns) { return sine(add(turns, constant(0.25))); }
  Axes rotate(const Axes& a, const Axes& turns) {
    const Axes along = times(a, cosine(turns));
    const Axes across = times({a[1], a[0], Graph::zero}, sine(turns));
    return {subtract(along, across)[0], add(along, across)[1], a[2]};
  }

  /// Small whole powers are products, so that a square is exact and quick.
  Axes power(const Axes& base, const Axes& exponent) {
    Axes product = one;
    for (int whole = 0; whole <= 4; ++whole, product = times(product, base)) {
      if (exponent == constant(whole)) return product;
    }
    const Axes magnitude = each(Op::exp2, times(exponent, each(Op::log2, each(Op::abs, base))));
    const Axes remainder = mod(exponent, constant(2));
    const Axes if_not_even = select(each(Op::equal, remainder, one), constant(-1),
                                    constant(std::numeric_limits<double>::quiet_NaN()));
    const Axes sign = select(each(Op::less, base, zero), select(remainder, if_not_even, one), one);
    return select(exponent, times(magnitude, sign), one);
  }

  /// Box and Muller's transform.
  Axes normal(const Tree::Node& node) {
    const Axes squared = times(each(Op::log2, random(node)), constant(-2 * std::numbers::ln2));
    const Axes length = each(Op::sqrt, squared);
    return times(length, each(Op::sine, random(node, 1)));
  }

  Axes random(const Tree::Node& node, std::uint32_t draw = 0) {
    const std::uint32_t call = (draw << 20U) + output_ * max_operations + node.index;
    return node.is_inside_sum ? input(Op::pair_random, Level::pair, call)
                              : input(Op::random, Level::boid, call);
  }

  Axes flow(const Axes& point) {
    Axes total = zero;
    for (std::uint32_t index = 0; const Wave& wave : flow_waves(has_depth_)) {
      const Axes phase = input(Op::flow_phase, Level::uniform, index++);
      const Axes height = sine(add(dot(point, constant(wave.turns)), phase));
      total = add(total, times(height, constant(wave.swing)));
    }
    return total;
  }

  Graph& graph_;
  DistanceBounds bounds_;
  ExactIds exact_;
  std::span<const std::string> declared_;
  std::vector<Axes> values_;  ///< Of the nodes so far.
  bool has_depth_;
  bool has_large_ids_;
  std::uint32_t output_;
};

}  // namespace

Lowered lower(const Tree& tree, std::uint32_t output, std::span<const std::string> declared,
              Setup setup, Graph& graph) {
  return Lowering(graph, output, declared, setup).lower(tree);
}

}  // namespace boids::sim::formula
