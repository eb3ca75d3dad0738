#include "server/sim/formula/tree_builder.hpp"

#include <algorithm>

#include "common/core/text.hpp"

namespace boids::sim::formula {
namespace {

bool varies_by_itself(const WordInfo& info) {
  using enum Word;
  constexpr std::array own{position,    velocity,  speed,       heading, id,
                           trait,       random,    normal,      age,     has_caught,
                           to_predator, to_cursor, to_obstacle, inside,  toward};
  return info.kind == WordInfo::Kind::over_neighbours ||
         info.kind == WordInfo::Kind::of_neighbour || std::ranges::count(own, info.word) > 0;
}

}  // namespace

std::string TreeBuilder::mismatch_text(std::string_view who, Type needed) {
  return std::string(who) +
         (needed == Type::vector
              ? " needs a vector here, but this is a number; vec(x, y) makes a vector"
              : " needs a number here, but this is a vector; length(v) or v.x gives a number");
}

Result<TreeBuilder::Expression> TreeBuilder::component_of(const Expression& whole,
                                                          std::string_view axis, Stretch at) {
  if (type_of(whole) != Type::vector)
    return mistake(at, "this is a number, so it has no " + in_quotes(axis));
  if (axis == ".length") return mistake(at, "a vector has no .length; write length(v)");
  if (axis != ".x" && axis != ".y" && axis != ".z")
    return mistake(at, "a vector has .x, .y and .z, but no " + in_quotes(axis));
  return add({.word = Word::component,
              .type = Type::number,
              .arguments = {whole.node},
              .index = static_cast<std::uint32_t>(axis[1] - 'x'),
              .varies = tree.nodes[whole.node].varies,
              .passes = tree.nodes[whole.node].passes},
             at);
}

/// In `if`, a plain 0 also stands for the vector of zeros.
bool TreeBuilder::fits(const WordInfo& info, const Expression& argument, char wanted) const {
  return type_of(argument) == Type{wanted} || (info.word == Word::choose && is_zero(argument));
}

/// The type that the first fitting signature gives. Failing that, the argument at fault is the
/// one at which the signature that fits furthest stops.
Result<Type> TreeBuilder::result_type(const WordInfo& info, const Arguments& arguments,
                                      Stretch at) const {
  std::optional<std::pair<std::size_t, Type>> fault;
  for (std::string_view rest = info.signatures; !rest.empty();) {
    const std::string_view takes = rest.substr(0, rest.find('>'));
    const Type gives{rest[takes.size() + 1]};
    rest.remove_prefix(std::min(takes.size() + 3, rest.size()));
    if (takes.size() != arguments.size()) continue;
    std::size_t fitting = 0;
    while (fitting < takes.size() && fits(info, arguments[fitting], takes[fitting])) ++fitting;
    if (fitting == takes.size()) return gives;
    if (!fault || fitting > fault->first) fault = {fitting, Type{takes[fitting]}};
  }
  if (fault)
    return mistake(arguments[fault->first].at,
                   mismatch_text(in_quotes(info.name()), fault->second));
  return mistake(at, std::string(info.name()) + " is given " + counted(arguments.size(), "value") +
                         " here; write " + std::string(info.usage));
}

Result<TreeBuilder::Expression> TreeBuilder::apply(const WordInfo& info, const Arguments& arguments,
                                                   Stretch at, Tree::Node node) {
  node.type = TRY(result_type(info, arguments, at));
  node.word = info.word;
  node.is_inside_sum = is_inside_sum;
  node.varies = varies_by_itself(info);
  if (info.word == Word::random || info.word == Word::normal) node.index = random_calls_++;
  for (const Expression& argument : arguments) {
    node.arguments.push_back(argument.node);
    node.varies = node.varies || tree.nodes[argument.node].varies;
    node.passes = std::max(node.passes, tree.nodes[argument.node].passes);
  }
  if (info.kind == WordInfo::Kind::over_neighbours && ++node.passes > max_passes) {
    return mistake(at, "at most " + std::to_string(max_passes) +
                           " sums, or the like, may build on one another");
  }
  if (!info.is_name()) operations_ += info.operations;
  if (operations_ <= max_operations) return add(std::move(node), at);
  return mistake(at, "a formula may have at most " + counted(max_operations, "operation") +
                         ", and this is one too many");
}

}  // namespace boids::sim::formula
