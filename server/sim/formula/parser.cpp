// Recursive descent, which checks types and limits as it goes. So whatever parses also compiles.
#include "server/sim/formula/parser.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "common/core/boid_table.hpp"
#include "common/core/text.hpp"
#include "server/sim/formula/advice.hpp"
#include "server/sim/formula/tree_builder.hpp"
#include "server/sim/kernel/rules.hpp"

namespace boids::sim::formula {
namespace {

using Kind = WordInfo::Kind;

/// Operators, from those that bind most loosely.
enum Precedence : std::uint8_t {
  of_or,
  of_and,
  of_not,
  of_comparison,
  of_sum,
  of_product,
  of_sign
};

Precedence precedence_of(Word word) {
  if (word == Word::either) return of_or;
  if (word == Word::both) return of_and;
  if (word == Word::opposite) return of_not;
  if (word == Word::add || word == Word::subtract) return of_sum;
  if (word == Word::multiply || word == Word::divide) return of_product;
  return word == Word::negate ? of_sign : of_comparison;
}

template <class Fits>
const WordInfo* find_word(std::string_view name, Fits fits) {
  static const auto by_name = [] {
    std::unordered_multimap<std::string_view, const WordInfo*> words;
    for (const WordInfo& info : vocabulary()) words.emplace(info.name(), &info);
    return words;
  }();
  for (auto [word, end] = by_name.equal_range(name); word != end; ++word) {
    if (fits(*word->second)) return word->second;
  }
  return nullptr;
}

const WordInfo* find_operator(std::string_view name, Kind kind) {
  return find_word(name, [kind](const WordInfo& info) { return info.kind == kind; });
}

class Parser : TreeBuilder {
 public:
  Parser(std::string_view text, std::vector<Token> tokens, const Output& output,
         std::span<const ParameterName> parameters, const Names* names)
      : TreeBuilder(text),
        tokens_(std::move(tokens)),
        output_(output),
        parameters_(parameters),
        names_(names) {
    is_inside_sum = output.occasion == Occasion::hunt;
  }

  Result<Tree> read() {
    if (peek().kind == Token::Kind::end) return Tree{};
    while (is_at_named_value()) TRY(read_definition());
    if (output_.form != Output::Form::lines) {
      TRY(read_result());
    } else if (peek().kind != Token::Kind::end) {
      return mistake(peek().at, "this formula is made of lines such as name = value;");
    }
    return std::move(tree);
  }

 private:
  const Token& peek() const { return tokens_[next_]; }
  const Token& take() { return tokens_[next_++]; }
  bool accept(std::string_view symbol) {
    if (peek().text != symbol) return false;
    ++next_;
    return true;
  }
  bool is_at_named_value() const {
    return peek().kind == Token::Kind::name && tokens_[next_ + 1].text == "=";
  }
  Stretch since(Stretch start) const { return {start.begin, tokens_[next_ - 1].at.end}; }
  Error unexpected(const std::string& wanted) const {
    const Token& token = peek();
    if (token.kind == Token::Kind::end)
      return mistake(token.at, "the formula ends too soon: it needs " + wanted);
    const std::string hint = token.text == "=" ? "; compare with =="
                             : token.text == ","
                                 ? "; write 0.5 for a half, and vec(x, y) for a vector"
                                 : "";
    return mistake(token.at, "expected " + wanted + ", but found " + in_quotes(token.text) + hint);
  }

  Result<> read_result() {
    if (peek().kind == Token::Kind::end)
      return mistake(peek().at, "the formula needs a result after its last ';'");
    const auto result = TRY(read_expression());
    if (const Token& end = peek(); accept(";") && peek().kind != Token::Kind::end)
      return mistake(end.at, "only the last part may be a result; give this one a name: a = ...;");
    if (peek().kind != Token::Kind::end) return unexpected("an operator, or the end");
    const Type type = output_.form == Output::Form::vector ? Type::vector : Type::number;
    if (type == Type::vector && is_zero(result))
      return mistake(result.at,
                     mismatch_text("the result", type) + ", and an empty formula is off");
    if (type_of(result) != type) return mistake(result.at, mismatch_text("the result", type));
    tree.result = result.node;
    return Done{};
  }

  Result<> read_definition() {
    const Token& token = take();
    const std::string name(token.text);
    if (name.starts_with("other."))
      return mistake(
          token.at,
          "a boid changes only itself; let it read its neighbours, as in count(" + name + " > 0)");
    if (name.find('.') != name.npos || name == "not" ||
        find_operator(name, Kind::infix) != nullptr) {
      return mistake(token.at, in_quotes(name) +
                                   " cannot name a variable, and a formula cannot set a parameter");
    }
    const bool declares = output_.occasion == Occasion::start;
    if (declares && !lines_.contains(name)) TRY(check_declaration(token));
    take();
    const auto value = TRY(read_expression());
    const bool has_result = output_.form != Output::Form::lines;
    if (peek().kind == Token::Kind::end && has_result)
      return mistake(token.at,
                     "the last part is the result, so it has no '" + name + " ='; compare with ==");
    if (peek().kind != Token::Kind::end && !accept(";")) {
      return mistake(tokens_[next_ - 1].at, "the value of " + name + " must end with ';'" +
                                                (has_result ? ", and the result comes last" : ""));
    }
    if (type_of(value) != Type::number && (declares || (!has_result && is_declared(name))))
      return mistake(value.at, mismatch_text("the state variable " + name, Type::number));
    lines_[token.text] = tree.lines.size();
    tree.lines.push_back({name, declares ? copy_of(value).node : value.node});
    return Done{};
  }

  bool is_declared(std::string_view name) const {
    return names_ != nullptr && std::ranges::count(names_->variables, name) > 0;
  }

  Result<> check_declaration(const Token& token) {
    static constexpr std::array columns{"x", "y", "z", "vx", "vy", "vz", "seed", "time", "epoch"};
    const auto taken = [&](const char* by) {
      return mistake(token.at, in_quotes(token.text) + " is already " + by +
                                   ", so it cannot name a state variable");
    };
    // A word about a zone is always called, so a variable may share its name.
    if (find_word(token.text, [](const WordInfo& info) { return info.kind != Kind::of_zone; }) !=
            nullptr ||
        token.text == "other")
      return taken("a word of the language");
    if (std::ranges::count(parameters_, token.text, &ParameterName::key) > 0)
      return taken("a parameter");
    if (std::ranges::count(columns, lower_case(token.text)) > 0)
      return taken("a column of CSV files");
    if (token.text.size() > max_name_bytes)
      return mistake(token.at,
                     "a state variable's name has at most " + counted(max_name_bytes, "letter"));
    new_variables_ += is_declared(token.text) ? 0U : 1U;
    if (new_variables_ + (names_ != nullptr ? names_->variables.size() : 0) <= max_variables)
      return Done{};
    return mistake(token.at, "a world has at most " + counted(max_variables, "state variable") +
                                 ", over all its species, and " + std::string(token.text) +
                                 " is one too many");
  }

  /// Takes operators as long as they bind at least as tightly as `least`.
  Result<Expression> read_expression(int least = of_or) {
    auto left = read_operand();
    for (bool has_compared = false; left;) {
      const WordInfo* const info = find_operator(peek().text, Kind::infix);
      if (info == nullptr || precedence_of(info->word) < least) break;
      const Precedence precedence = precedence_of(info->word);
      if (std::exchange(has_compared, precedence == of_comparison) && has_compared)
        return mistake(peek().at, "comparisons cannot be chained; write a < b and b < c");
      take();
      const auto right = TRY(read_expression(precedence + 1));
      left = apply(*info, {*left, right}, since(left->at));
    }
    return left;
  }

  Result<Expression> read_operand() {
    if (nesting_ > max_nesting) {
      return mistake(peek().at, "a formula may nest at most " + std::to_string(max_nesting) +
                                    " deep; give a part a name: a = ...;");
    }
    ++nesting_;
    auto value = read_term();
    --nesting_;
    if (value && peek().kind == Token::Kind::name && peek().text.starts_with('.')) {
      const std::string_view axis = take().text;
      return component_of(*value, axis, since(value->at));
    }
    return value;
  }

  Result<Expression> read_term() {
    const Token& token = peek();
    if (const WordInfo* const info = find_operator(token.text, Kind::prefix)) {
      take();
      const auto operand = TRY(read_expression(precedence_of(info->word)));
      return apply(*info, {operand}, since(token.at));
    }
    if (token.kind == Token::Kind::number)
      return add({.word = Word::number, .type = Type::number, .number = token.number}, take().at);
    if (token.kind == Token::Kind::name && find_operator(token.text, Kind::infix) == nullptr) {
      take();
      return accept("(") ? read_call(token) : read_name(token);
    }
    if (accept("+")) return read_operand();
    if (!accept("(")) return unexpected("a number, a name or '('");
    const auto inner = TRY(read_expression());
    if (!accept(")")) return unexpected("')'");
    return Expression{inner.node, since(token.at)};
  }

  Result<Expression> read_call(const Token& name) {
    const WordInfo* const info = find_word(name.text, std::mem_fn(&WordInfo::is_called));
    if (info == nullptr)
      return mistake(name.at,
                     "unknown function " + in_quotes(name.text) + advice_on_function(name.text));
    if (info->kind == Kind::over_neighbours && !output_.has_sums())
      return mistake(name.at, std::string(name.text) +
                                  " works only in push, speed, velocity and update; keep its "
                                  "result in a state variable, by formula.update");
    if (info->kind == Kind::of_zone) return read_zone(*info, name);
    const bool was_inside_sum = is_inside_sum;
    is_inside_sum = is_inside_sum || info->kind == Kind::over_neighbours;
    Arguments arguments;
    Tree::Node node;
    for (bool is_first = true; !accept(")"); is_first = false) {
      if (!is_first && !accept(",")) return unexpected("',' or ')'");
      if (info->kind == Kind::over_neighbours && is_at_named_value()) {
        TRY(read_named_argument(node));
      } else if (node.within || node.nearest > 0 || !node.name.empty()) {
        return mistake(peek().at,
                       "within=, nearest= and among= come last, as in sum(a, within=20)");
      } else {
        arguments.push_back(TRY(read_expression()));
      }
    }
    is_inside_sum = was_inside_sum;
    return apply(*info, arguments, since(name.at), std::move(node));
  }

  Result<Expression> read_zone(const WordInfo& info, const Token& word) {
    if (peek().kind != Token::Kind::name) return unexpected("a zone's name");
    const Token& zone = take();
    if (names_ != nullptr && std::ranges::count(names_->zones, zone.text) == 0) {
      return mistake(zone.at,
                     "unknown zone " + in_quotes(zone.text) +
                         (names_->zones.empty() ? "; place one first"
                                                : "; write one of " + joined(names_->zones)));
    }
    if (!accept(")")) return unexpected("')'");
    return apply(info, {}, since(word.at), {.name = std::string(zone.text)});
  }

  Result<> read_named_argument(Tree::Node& sum) {
    const Token& name = take();
    take();
    if (name.text == "among") return read_among(name, sum);
    const bool is_radius = name.text == "within";
    if (!is_radius && name.text != "nearest") {
      return mistake(name.at,
                     "definitions come first, and cannot be inside sum, mean or count; those take "
                     "within=, nearest= and among=, but no " +
                         std::string(name.text) + "=; compare with ==");
    }
    if (is_radius ? sum.within.has_value() : sum.nearest > 0)
      return mistake(name.at, std::string(name.text) + "= is given twice");
    const auto value = TRY(read_expression());
    const Tree::Node& given = tree.nodes[value.node];
    if (is_radius) {
      if (given.type != Type::number)
        return mistake(value.at, mismatch_text("within=", Type::number));
      if (given.varies) {
        return mistake(value.at,
                       "within= must be the same for all boids; for a radius of each "
                       "boid's own, write a condition such as distance < r");
      }
      sum.within = value.node;
    } else if (given.number >= 1 && given.number <= max_nearest &&
               given.number == std::floor(given.number)) {
      sum.nearest = static_cast<std::uint32_t>(given.number);
    } else {
      return mistake(
          value.at, "nearest= needs a plain whole number from 1 to " + std::to_string(max_nearest));
    }
    return Done{};
  }

  Result<> read_among(const Token& among, Tree::Node& sum) {
    if (!sum.name.empty()) return mistake(among.at, "among= is given twice");
    if (peek().kind != Token::Kind::name) return unexpected("a species' name, or all");
    const Token& species = take();
    sum.name = species.text;
    if (names_ == nullptr || sum.name == all_species ||
        std::ranges::count(names_->species, sum.name) > 0)
      return Done{};
    return mistake(species.at, "unknown species " + in_quotes(sum.name) +
                                   "; write all, or one of " + joined(names_->species));
  }

  Result<Expression> read_name(const Token& token) {
    const std::string_view name = token.text;
    if (auto value = look_up(name, token.at)) return std::move(*value);
    const std::size_t dot = std::min(name.rfind('.'), name.size());
    if (auto whole = look_up(name.substr(0, dot), token.at))
      return *whole ? component_of(**whole, name.substr(dot), token.at) : *whole;
    if (const WordInfo* const info = find_word(name, std::mem_fn(&WordInfo::is_called)))
      return mistake(token.at, std::string(name) + " is a function: " + std::string(info->usage));
    if (peek().text == "=") return mistake(token.at, "definitions come first; compare with ==");
    return mistake(token.at, "unknown name " + in_quotes(name) +
                                 advice_on_name(name, tree, output_, parameters_, names_));
  }

  /// None if nothing has this name.
  std::optional<Result<Expression>> look_up(std::string_view name, Stretch at) {
    if (const auto found = lines_.find(name); found != lines_.end()) {
      Tree::Line& line = tree.lines[found->second];
      line.is_read = true;
      return Expression{line.node, at};
    }
    if (const WordInfo* const info = find_word(name, std::mem_fn(&WordInfo::is_name))) {
      if (info->word == Word::has_caught && !output_.knows_catch())
        return mistake(
            at, "has_caught is not known here; keep it in a state variable, by formula.update");
      if (info->kind == Kind::name || is_inside_sum) return apply(*info, {}, at);
      return outside_sum(name, at);
    }
    const auto found = std::ranges::find(parameters_, name, &ParameterName::key);
    if (found == parameters_.end()) return look_up_variable(name, at);
    if (!found->is_number)
      return mistake(at, std::string(name) + " is not a number, so a formula cannot read it");
    const auto index = static_cast<std::uint32_t>(found - parameters_.begin());
    return add({.word = Word::parameter, .type = Type::number, .index = index}, at);
  }

  std::optional<Result<Expression>> look_up_variable(std::string_view name, Stretch at) {
    constexpr std::string_view other = "other.";
    const bool is_others = name.starts_with(other);
    const std::string own(name.substr(is_others ? other.size() : 0));
    const bool is_known = names_ != nullptr ? is_declared(own) : own.find('.') == own.npos;
    if (!is_known || output_.occasion == Occasion::start) return std::nullopt;
    if (is_others && !is_inside_sum) return outside_sum(name, at);
    return add({.word = is_others ? Word::other_variable : Word::variable,
                .type = Type::number,
                .name = own,
                .varies = true},
               at);
  }

  Error outside_sum(std::string_view name, Stretch at) const {
    return mistake(at, std::string(name) + " is about a neighbour, so it works only " +
                           (output_.has_sums() ? "inside sum, mean or count, or the like"
                                               : "in a sum, or in formula.catch"));
  }

  std::vector<Token> tokens_;
  const Output& output_;
  std::span<const ParameterName> parameters_;
  const Names* names_;
  std::size_t next_ = 0;
  std::map<std::string_view, std::size_t> lines_;  ///< The last of the tree's for each name.
  std::size_t new_variables_ = 0;
  std::uint32_t nesting_ = 0;
};

}  // namespace

Result<Tree> parse(std::string_view text, const Output& output,
                   std::span<const ParameterName> parameters, const Names* names) {
  if (text.size() > max_bytes) {
    return Error::over_limit("a formula may have at most " + counted(max_bytes, "byte") +
                             ", but this one has " + std::to_string(text.size()));
  }
  auto tokens = TRY(tokens_of(text));
  return Parser(text, std::move(tokens), output, parameters, names).read();
}

}  // namespace boids::sim::formula
