#include <set>

#include "common/core/text.hpp"
#include "tests/support/sim/repeats.hpp"
#include "tests/unit/formula/reference.hpp"

namespace boids::test {
namespace {

/// A number `n` and a vector `v`, and then a result for formula.velocity, or the state variables
/// `p` and `q` for formula.update.
class RandomFormula {
 public:
  explicit RandomFormula(unsigned seed) : random_(seed) {
    number = grown('n', 3, 1, false);
    vector = grown('v', 3, 1, false);
    has_variables_ = true;
    const double calls_in_definitions = random_calls_;
    result = {"+", {grown('v', 4, 2, false), {"vec", {grown('n', 4, 2, false), {"n"}}}}};
    random_calls_ = calls_in_definitions;
    p = grown('n', 4, 1, false);
    q = {"+", {grown('n', 4, 1, false), {"p"}}};
  }

  std::string text() const { return definitions() + written(result); }
  std::string lines() const { return definitions() + "p = " + written(p) + ";\nq = " + written(q); }

  Term number;
  Term vector;
  Term result;
  Term p;
  Term q;

 private:
  using Words = std::vector<std::string>;

  std::string definitions() const {
    return "n = " + written(number) + ";  # A comment; (\nv = " + written(vector) + ";\n";
  }

  const std::string& one_of(const Words& words) { return words[random_() % words.size()]; }

  Term random_leaf(char type, bool in_sum) {
    if (in_sum && random_() % 2 == 0) {
      return {type == 'v' ? one_of({"offset", "other.velocity"})
                          : one_of({"distance", "other.species", "other.trait", "other.id",
                                    "other.p", "other.q"})};
    }
    if (has_variables_ && random_() % 5 == 0) return {std::string{type}};
    if (type == 'v')
      return {one_of({"position", "velocity", "heading", "centre", "size", "to_predator"})};
    if (random_() % 3 == 0) return {.number = static_cast<double>(random_() % 13) / 4};
    const std::string word = one_of({"speed", "id", "species", "trait", "tick", "pi", "knob.b",
                                     "world.height", "random()", "normal()", "age", "p", "q"});
    return {.word = word, .number = word.ends_with("()") ? random_calls_++ : 0};
  }

  /// Each shape is a word, and the types of its arguments.
  Term grown(char type, int depth, int passes, bool in_sum) {
    static const Words numbers{
        "+ nn",    "- nn",     "* nn",     "/ nn",      "- n",      "< nn",      "<= nn",
        "> nn",    ">= nn",    "== nn",    "!= nn",     "and nn",   "or nn",     "not n",
        "if nnn",  "min nn",   "max nn",   "abs n",     "floor n",  "mod nn",    "sqrt n",
        "exp n",   "log n",    "pow nn",   "sin n",     "cos n",    "atan2 nn",  ".x v",
        ".y v",    ".z v",     "dot vv",   "length v",  "sum n",    "clamp nnn", "mean n",
        "count n", "min_of n", "max_of n", "at_min nn", "at_max nn"};
    static const Words vectors{
        "+ vv",   "- vv",    "* vv",   "* nv",   "* vn",     "/ vn",      "- v",
        "vec nn", "vec nnn", "unit v", "abs v",  "cross vv", "rotate vn", "limit vn",
        "if nvv", "min vv",  "max vn", "mod vn", "flow v",   "floor v",   "clamp vnn",
        "sum v",  "mean v",  "sum v",  "mean v", "min_of v", "at_min nv", "at_max nv"};
    if (depth == 0 || random_() % 6 == 0) return random_leaf(type, in_sum);
    const std::string& shape = one_of(type == 'n' ? numbers : vectors);
    Term term{shape.substr(0, shape.find(' '))};
    const bool is_sum = term.is_over_neighbours();
    if (is_sum && passes == 0) return random_leaf(type, in_sum);
    for (const char argument : shape.substr(term.word.size() + 1))
      term.arguments.push_back(grown(argument, depth - 1, passes - int{is_sum}, in_sum || is_sum));
    if (is_sum && (may_bound_distance(term) || random_() % 4 == 0)) {
      term.nearest = random_() % 2 == 0 ? 0 : static_cast<std::uint32_t>(1 + random_() % 9);
      if (term.nearest == 0 || random_() % 2 == 0) term.within = random_() % 2 == 0 ? 2.1F : 9.1F;
    }
    if (is_sum && random_() % 3 == 0) term.among = one_of({"a", "b", "all"});
    return term;
  }

  static bool may_bound_distance(const Term& term) {
    const auto has = [text = written(term)](const char* word) {
      return text.find(word) != std::string::npos;
    };
    return (has("distance") || has("offset")) &&
           std::ranges::any_of(std::array{"<", ">", "=", "min", "max", "clamp", "limit"}, has);
  }

  static int tightness(const Term& term) {
    static const std::map<std::string, int> operators{
        {"or", 1}, {"and", 2}, {"not", 3}, {"<", 4}, {"<=", 4}, {">", 4}, {">=", 4},
        {"==", 4}, {"!=", 4},  {"+", 5},   {"-", 5}, {"*", 6},  {"/", 6}};
    if (term.word == "-" && term.arguments.size() == 1) return 7;
    return operators.contains(term.word) ? operators.at(term.word) : 8;
  }

  /// With no more brackets than it needs.
  static std::string written(const Term& term, int least = 0) {
    const int own = tightness(term);
    const std::vector<Term>& arguments = term.arguments;
    if (own < least) return "(" + written(term) + ")";
    if (arguments.empty()) return term.word.empty() ? number_text(term.number) : term.word;
    if (term.word.starts_with('.')) return written(arguments[0], 8) + term.word;
    if (own < 8 && arguments.size() == 1) return term.word + " " + written(arguments[0], own);
    if (own < 8) {
      return written(arguments[0], own == 4 ? 5 : own) + " " + term.word + " " +
             written(arguments[1], own + 1);
    }
    Words parts;
    for (const Term& argument : arguments) parts.push_back(written(argument));
    if (term.within > 0) parts.push_back("within=" + number_text(term.within));
    if (term.nearest > 0) parts.push_back("nearest = " + std::to_string(term.nearest));
    if (!term.among.empty()) parts.push_back("among=" + term.among);
    return term.word + "(" + joined(parts) + ")";
  }

  std::mt19937 random_;
  bool has_variables_ = false;
  double random_calls_ = 0;
};

/// Two species, on different spots of a lattice, so that their offsets are exact.
sim::World world_for(const RandomFormula& formula, unsigned seed) {
  const auto pick = [&](unsigned bit, const char* setting) {
    return (seed >> bit & 1U) != 0 ? setting : "";
  };
  std::mt19937 random(seed);
  const auto up_to = [&](std::size_t most) {
    return static_cast<float>(random() % (4 * most)) / 4;
  };
  std::vector<Boid> boids;
  for (float i = 0; boids.size() < 26; ++i) {
    boids.push_back({{i * 0.75F, up_to(12), (seed & 1U) != 0 ? up_to(6) : 0},
                     {up_to(4) - 2.1F, up_to(4) - 2, (seed & 1U) != 0 ? up_to(2) - 1 : 0},
                     static_cast<std::uint8_t>(random() % 2)});
  }
  sim::World world = bare_world(
      std::string("world.width=20 world.height=12 avoidance.weight=0 species.b.knob.b=-1.5 ") +
          (seed % 3 == 0 ? "formula.radius=7.1 " : "formula.radius=4.1 ") +
          pick(0, "world.depth=16 ") + pick(1, "flocks_with=all ") + pick(2, "formula.nearest=3 ") +
          pick(3, "field_of_view=4"),
      boids,
      "predator.count = 6\nflee.enabled = false\n"
      "[species.a]\nformula.start = 'p = floor(4 * random()); q = position.x / 8;'\n"
      "[species.b]\nformula.start = 'p = id / 4 - 2;'");
  // Every formula must mean the same once ids may be large.
  if ((seed >> 4U & 1U) != 0) world.next_boid_id = 30'000'000;
  world.tick = seed % 7;
  EXPECT_EQ(
      error_of(sim::set(world, std::vector<sim::Assignment>{{"formula.velocity", formula.text()},
                                                            {"formula.update", formula.lines()}})),
      "");
  return world;
}

using Member = ReferenceWalk::Member;

/// Compares what a tick gave each boid with what a walk gives. Returns the share that it could
/// compare: the rest are not finite, or too near a jump.
double expect_agreement(
    const std::function<Vec3(const RandomFormula&, ReferenceWalk&, const Member&, bool)>& walked,
    const std::function<Vec3(Member)>& found) {
  double compared = 0;
  double all = 0;
  for (unsigned seed = 0; seed < 400 && !testing::Test::HasFailure(); ++seed) {
    const RandomFormula formula(seed);
    const sim::World before = world_for(formula, seed);
    sim::World after = before;
    step(after);
    const std::vector<Member> stepped = ReferenceWalk::members_of(after);
    for (const Member& boid : ReferenceWalk::members_of(before)) {
      ReferenceWalk walk(before, boid);
      const auto value = [&] { return walked(formula, walk, boid, before.settings().depth > 0); };
      const Vec3 expected = value();
      float doubt = 0;
      walk.blur = 1e-6;
      for (int i = 0; i < 16; ++i) doubt = std::max(doubt, length(value() - expected));
      ++all;
      if (!walk.is_comparable || doubt > 1e-3F * (1 + length(expected))) continue;
      ++compared;
      EXPECT_THAT(found(stepped[boid.id]),
                  is_near(expected, 10 * doubt + 2e-5F * (1 + length(expected))))
          << "seed " << seed << ", boid " << boid.id << ":\n"
          << formula.text() << "\n\n"
          << formula.lines();
    }
  }
  return compared / all;
}

Vec3 vector_of(double x, double y, double z) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

TEST(RandomFormulas, AgreeWithAPlainWalkOfTheirTree) {
  const auto velocity = [](const RandomFormula& formula, ReferenceWalk& walk, const Member&,
                           bool has_depth) {
    walk.variables = {{"n", walk.value_of(formula.number)}, {"v", walk.value_of(formula.vector)}};
    const auto [x, y, z] = walk.value_of(formula.result);
    return capped(vector_of(x, y, has_depth ? z : 0), sim::speed_limit);
  };
  EXPECT_GT(expect_agreement(velocity, &Member::velocity), 2.0 / 3);
}

TEST(RandomFormulas, UpdateTheStateAsAPlainWalkOfTheirLinesDoes) {
  const auto state = [](const RandomFormula& formula, ReferenceWalk& walk, const Member& boid,
                        bool) {
    walk.output = sim::formula::place_of(&sim::Species::formula_update);
    walk.variables.clear();
    for (const auto& [name, term] : {std::pair("n", &formula.number),
                                     {"v", &formula.vector},
                                     {"p", &formula.p},
                                     {"q", &formula.q}})
      walk.variables[name] = walk.value_of(*term);
    return vector_of(walk.variables["p"][0], boid.species == 0 ? walk.variables["q"][0] : 0, 0);
  };
  const auto stored = [](Member boid) { return vector_of(boid.state["p"], boid.state["q"], 0); };
  EXPECT_GT(expect_agreement(state, stored), 2.0 / 3);
}

TEST(RandomFormulas, RepeatOnAnyThreadsTargetAndOrder) {
  for (unsigned seed = 0; seed < 48 && !HasFailure(); ++seed) {
    const RandomFormula formula(seed);
    SCOPED_TRACE(formula.text());
    sim::World world = world_for(formula, seed);
    // Enough boids for several threads.
    if (seed % 5 == 0) {
      ASSERT_TRUE(sim::set(world, assignments("world.width=200 world.height=120 count=2500")));
    }
    if (seed % 3 != 0) {
      const std::vector<sim::Assignment> life{
          {"formula.catch", "other.p > p and distance < 1 + random()"},
          {"formula.death", "p < 0 and random() < 0.2"},
          {"formula.birth", "has_caught or random() < 0.3"},
          {"formula.child", "p = p + normal(); q = trait;"},
          {"population.limit", 1400.0}};
      ASSERT_EQ(error_of(sim::set(world, life)), "");
    }
    expect_repeats(world, 4);
  }
}

}  // namespace
}  // namespace boids::test
