// What formulas mean, and what is said of their mistakes.
#include <cmath>
#include <numbers>

#include "common/core/text.hpp"
#include "server/sim/interpreter/arithmetic.hpp"
#include "tests/unit/formula/rig.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

Error refusal_of(const std::string& text, const std::string& key = "formula.push") {
  const auto result =
      sim::assigned(sim::default_settings(), std::vector<sim::Assignment>{{key, text}});
  return result ? Error{} : result.error();
}

std::string repeated(const std::string& piece, std::size_t count) {
  return joined(std::vector(count, piece), "");
}

TEST(FormulaMistakes, HaveTheirPlaceAndCause) {
  struct Mistake {
    std::string text;
    std::string marked;
    std::string cause;
  };
  for (const auto& [text, marked, cause] : std::vector<Mistake>{
           {"2 * velocty", "velocty", "unknown name 'velocty'; did you mean 'velocity'?"},
           {"heading * cohesion.wieght", "cohesion.wieght", "did you mean 'cohesion.weight'?"},
           {"wind = vec(1, 0);\n  2 * wnd", "wnd", "did you mean 'wind'?"},
           {"vec(1, lenght(velocity))", "lenght",
            "unknown function 'lenght'; did you mean 'length'?"},
           {"0.1 * speed", "0.1 * speed", "the result needs a vector here, but this is a number"},
           {"unit(speed + 1)", "speed + 1", "'unit' needs a vector here, but this is a number"},
           {"position + 1", "1", "'+' needs a vector here"},
           {"heading * sin(position)", "position",
            "'sin' needs a number here, but this is a vector"},
           {"if(trait, heading, 1)", "1", "'if' needs a vector here"},
           {"sum(offset) + offset", "offset",
            "offset is about a neighbour, so it works only inside sum"},
           {"heading * other.velocity.x", "other.velocity.x", "only inside sum"},
           {"mean(other.position)", "other.position", "write position + offset"},
           {"limit(velocity)", "limit(velocity)",
            "limit is given 1 value here; write limit(v, most)"},
           {"heading * random", "random", "random is a function: random()"},
           {"heading * velocity.w", "velocity.w", "a vector has .x, .y and .z, but no '.w'"},
           {"heading * speed.x", "speed.x", "this is a number, so it has no '.x'"},
           {"heading * model", "model", "model is not a number"},
           {"sum(offset, radius=3)", "radius", "take within=, nearest= and among=, but no radius="},
           {"sum(within=3, offset)", "offset", "nearest= and among= come last"},
           {"sum(offset, within=3, within=4)", "within", "within= is given twice"},
           {"sum(offset, within=9 * trait)", "9 * trait", "must be the same for all boids"},
           {"sum(offset, within=size)", "size", "within= needs a number"},
           {"sum(offset, nearest=33)", "33", "a plain whole number from 1 to 32"},
           {"sum(offset, nearest=knob.a)", "knob.a", "a plain whole number"},
           {"vec(1, 2", "", "ends too soon: it needs ',' or ')'"},
           {"heading * # so far\n", "", "ends too soon"},
           {"vec(1, 2))", ")", "expected an operator, or the end, but found ')'"},
           {"a = 1\nvec(a, a)", "1", "the value of a must end with ';'"},
           {"a = 1;", "", "needs a result"},
           {"heading; velocity", ";", "only the last part may be a result"},
           {"knob.a = 1; heading", "knob.a", "cannot set a parameter"},
           {"heading * (id = 1)", "=", "compare with =="},
           {"0,5 * heading", ",", "write 0.5 for a half"},
           {"heading * (0 < id < 9)", "<", "cannot be chained"},
           {"heading * 2pi", "2pi", "is not a number"},
           {"heading * 1e999", "1e999", "is not a number"},
           {"heading * speed^2", "^", "write pow(x, y)"},
           {"\u2212heading", "\u2212", "write -"},
           {"heading * \u03b1", "\u03b1", "a formula has no '\u03b1'"},
           {"mean(other.heading)", "other.heading", "write unit(other.velocity)"},
           {"normalize(velocity)", "normalize", "write unit(v)"},
           {"push = heading", "push", "the last part is the result, so it has no 'push ='"},
           {"sum(d = distance; offset / d)", "d", "cannot be inside sum"},
           {"0", "0", "an empty formula is off"},
           {"sum(offset * sum(sum(count())))", "sum(offset * sum(sum(count())))", "at most 3 sums"},
       }) {
    SCOPED_TRACE(text);
    const Error error = refusal_of(text);
    EXPECT_THAT(error.message, HasSubstr(cause));
    EXPECT_EQ(error.field, "formula.push");
    ASSERT_TRUE(error.place);
    const std::string line = printable_lines(text).at(error.place->line - 1);
    EXPECT_EQ(line.substr(error.place->column - 1, marked.size()), marked);
    EXPECT_EQ(error.place->length, character_count(marked));
  }
  EXPECT_EQ(refusal_of("a = 1;\r\n\ta + heading", "species.boid.formula.speed").message,
            "species.boid.formula.speed, line 2, column 6: '+' needs a number here, but this is a "
            "vector; length(v) or v.x gives a number");
}

TEST(FormulaMistakes, EachLimitHoldsExactly) {
  const auto long_by = [](std::size_t n) { return "heading #" + std::string(n - 9, 'x'); };
  const auto deep_by = [](std::size_t n) {
    return repeated("(", n) + "heading" + repeated(")", n);
  };
  const auto busy_by = [](std::size_t n) { return "heading" + repeated("*id", n); };
  EXPECT_EQ(refusal_of(long_by(2000)).message + refusal_of(deep_by(32)).message +
                refusal_of(busy_by(400)).message,
            "");
  EXPECT_THAT(refusal_of(long_by(2001)).message, HasSubstr("at most 2000 bytes"));
  EXPECT_THAT(refusal_of(deep_by(33)).message, HasSubstr("at most 32 deep"));
  EXPECT_THAT(refusal_of(repeated("-", 1900) + "heading").message, HasSubstr("at most 32 deep"));
  EXPECT_THAT(refusal_of(busy_by(401)).message, HasSubstr("at most 400 operations"));
  EXPECT_THAT(refusal_of(repeated("flow(", 21) + "size" + repeated(")", 21)).message,
              HasSubstr("at most 400 operations"));
}

Vec3 value_of(const std::string& formula, const std::string& settings = "",
              std::uint64_t tick = 0) {
  sim::World world = formula_world("formula.velocity", formula, settings, {{{100, 200}, {3, 4}}});
  world.tick = tick;
  return first_after_a_tick(world).velocity;
}

TEST(FormulaLanguage, ReadsAsMathematicsDoes) {
  EXPECT_THAT(value_of("vec(1 + 2 * 3 - 8 / 2 / 2, -2 * -3 - 1 - 1)"), is_near({5, 4}));
  EXPECT_THAT(value_of("vec(not 1 < 2 or 3 > 2 and 0, 1 or 1 and 0)"), is_near({0, 1}));
  EXPECT_THAT(value_of("vec(.5 + 2.5e-1, +1E1);"), is_near({0.75, 10}));
  EXPECT_THAT(value_of("vec(mod(-1, 3), cross(velocity, vec(0, 1)).z)"), is_near({2, 3}));
  EXPECT_THAT(value_of("vec(pow(-speed, 5) / 100, pow(speed - 5, knob.a - 1))"),
              is_near({-31.25, 1}));
  EXPECT_EQ(value_of("vec(cos(0) == 1 and sin(pi) == 0, cos(id) == 1 and exp(id) == 1)"),
            Vec3(1, 1));
  EXPECT_THAT(value_of("rotate(vec(1, 0), pi / 2) + mean(offset)"), is_near({0, 1}));
  EXPECT_THAT(value_of("position / size + vec(knob.c == 0.1, count)", "knob.c=0.1"),
              is_near({1.1F, 1.2F}));
}

TEST(FormulaLanguage, AVariableHidesAnyNameSoThatNewNamesBreakNothing) {
  EXPECT_THAT(value_of("speed = speed + 1; noise = 2; sum = 3; vec(speed, noise * sum)"),
              is_near({6, 6}));
}

TEST(FormulaLanguage, OnlyCommentsAreNoFormulaButAreKept) {
  const sim::World world =
      formula_world("formula.velocity", "\n# off\r\n  # for now\n", "", {{{5, 5}, {3, 4}}});
  EXPECT_EQ(world.settings().species[0].formula_velocity.text, "# off\n  # for now");
  EXPECT_THAT(first_after_a_tick(world).velocity, is_near({3, 4}));
}

TEST(FormulaLanguage, TimeStillMovesSmoothlyAfterAYear) {
  constexpr std::uint64_t year = 60ULL * 86'400 * 365;
  const std::string gusts = "flow(position / 300 + vec(tick / 600, 0))";
  for (std::uint64_t tick = year; tick < year + 20; ++tick) {
    const auto time = static_cast<double>(tick);
    EXPECT_THAT(value_of("vec(sin(tick / 600), cos((position.x - tick) / 50))", "", tick),
                is_near({static_cast<float>(std::sin(time / 600)),
                         static_cast<float>(std::cos((100 - time) / 50))},
                        1e-5F));
    const float change = length(value_of(gusts, "", tick + 1) - value_of(gusts, "", tick));
    EXPECT_TRUE(change > 1e-4F && change < 0.02F) << change;
  }
}

TEST(FormulaArithmetic, ElementaryFunctionsAreAsPreciseAsTheirType) {
  using sim::formula::Op;
  const auto expect = [](Op op, float a, float b, double exact, double scale) {
    EXPECT_NEAR(sim::formula::calculate(op, {a, b, 0}), exact, 4e-15 * scale) << a;
    constexpr std::size_t pitch = sim::formula::Frame::values_at_once;
    std::array<float, 3 * pitch> floats{a};
    floats[pitch] = b;
    const std::array code{
        sim::formula::Instruction{op, {.index = 2}, {{{.index = 0}, {.index = 1}}}}};
    sim::formula::execute(code, {.banks = {{{floats.data(), pitch}}}, .size = 1});
    EXPECT_NEAR(floats[2 * pitch], exact, 4e-7 * scale) << a;
  };
  for_each_target([&] {
    for (int i = -500; i <= 500; ++i) {
      const float x = static_cast<float>(i) * 0.0437F;
      const float large = std::exp(3 * x);
      expect(Op::sine, x, 0, std::sin(2 * std::numbers::pi * std::remainder(double{x}, 1)), 1);
      expect(Op::exp2, 5 * x, 0, std::exp2(double{5 * x}), std::exp2(5 * x));
      expect(Op::log2, large, 0, std::log2(double{large}), 1 + std::abs(5 * x));
      expect(Op::atan2, std::sin(x), std::cos(x),
             std::atan2(double{std::sin(x)}, double{std::cos(x)}), 1);
    }
  });
}

TEST(FormulaLanguage, FlowHasStrengthOneAndNeitherGathersNorDrifts) {
  for (const std::string depth : {"0", "1000"}) {
    const auto velocities = [&](const std::string& formula) {
      sim::World world =
          formula_world("formula.velocity", formula, "count=4000 world.depth=" + depth);
      step(world);
      return boids_of(world);
    };
    Vec3 drift;
    float squares = 0;
    for (const Boid& boid : velocities("flow(position / 50)")) {
      drift += boid.velocity * (1 / 4000.0F);
      squares += dot(boid.velocity, boid.velocity) / 4000;
    }
    EXPECT_THAT(drift, is_near({}, 0.06F));
    EXPECT_NEAR(squares, 1, 0.06);
    for (const Boid& boid :
         velocities("p = position / 500; x = vec(0.01, 0); y = vec(0, 0.01); z = vec(0, 0, 0.01);"
                    "vec((flow(p + x) - flow(p - x)).x + (flow(p + y) - flow(p - y)).y"
                    "  + (flow(p + z) - flow(p - z)).z, 0) / 0.02"))
      ASSERT_NEAR(boid.velocity.x, 0, 0.01) << "the divergence";
  }
}

}  // namespace
}  // namespace boids::test
