#include "server/sim/interpreter/arithmetic.hpp"

#include "common/core/require.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/sim/interpreter/arithmetic.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

// Only this file includes these, once for each instruction set, so they have no guards.
#include "server/sim/interpreter/elementary-inl.hpp"
#include "server/sim/interpreter/segments-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boids::sim::formula::HWY_NAMESPACE {
namespace {

static_assert(block_size % Frame::values_at_once == 0 &&
              PairBatch::max_pairs % Frame::values_at_once == 0);

/// Calls `run` with the function of three vectors that does `op`.
template <class Tag, class Run>
HWY_INLINE void with_function(Op op, Run run) {
  using Maths = Elementary<Tag>;
  using V = hn::Vec<Tag>;
  const auto truth = [](auto holds) HWY_ATTR { return hn::IfThenElseZero(holds, Maths::of(1)); };
  // clang-format off
  switch (op) {
    case Op::copy:     return run([](V a, V, V) HWY_ATTR { return a; });
    case Op::add:      return run([](V a, V b, V) HWY_ATTR { return a + b; });
    case Op::subtract: return run([](V a, V b, V) HWY_ATTR { return a - b; });
    case Op::multiply: return run([](V a, V b, V) HWY_ATTR { return a * b; });
    case Op::divide:   return run([](V a, V b, V) HWY_ATTR { return a / b; });
    case Op::less:     return run([=](V a, V b, V) HWY_ATTR { return truth(hn::Lt(a, b)); });
    case Op::at_most:  return run([=](V a, V b, V) HWY_ATTR { return truth(hn::Le(a, b)); });
    case Op::equal:    return run([=](V a, V b, V) HWY_ATTR { return truth(hn::Eq(a, b)); });
    case Op::select:   return run([](V a, V b, V c) HWY_ATTR { return hn::IfThenElse(hn::Eq(a, Maths::of(0)), c, b); });
    case Op::min:      return run([](V a, V b, V) HWY_ATTR { return Maths::min(a, b); });
    case Op::max:      return run([](V a, V b, V) HWY_ATTR { return Maths::max(a, b); });
    case Op::abs:      return run([](V a, V, V) HWY_ATTR { return hn::Abs(a); });
    case Op::floor:    return run([](V a, V, V) HWY_ATTR { return Maths::floor(a); });
    case Op::sqrt:     return run([](V a, V, V) HWY_ATTR { return hn::Sqrt(a); });
    case Op::exp2:     return run([](V a, V, V) HWY_ATTR { return Maths::exp2(a); });
    case Op::log2:     return run([](V a, V, V) HWY_ATTR { return Maths::log2(a); });
    case Op::sine:     return run([](V a, V, V) HWY_ATTR { return Maths::sine(a); });
    case Op::atan2:    return run([](V a, V b, V) HWY_ATTR { return Maths::atan2(a, b); });

    case Op::multiply_add:      return run([](V a, V b, V c) HWY_ATTR { return a * b + c; });
    case Op::multiply_subtract: return run([](V a, V b, V c) HWY_ATTR { return a * b - c; });
    case Op::multiply_multiply: return run([](V a, V b, V c) HWY_ATTR { return a * b * c; });
    case Op::multiply_exp2:     return run([](V a, V b, V) HWY_ATTR { return Maths::exp2(a * b); });
    case Op::subtract_abs:      return run([](V a, V b, V) HWY_ATTR { return hn::Abs(a - b); });
    case Op::subtract_min:      return run([](V a, V b, V c) HWY_ATTR { return Maths::min(a - b, c); });
    case Op::subtract_max:      return run([](V a, V b, V c) HWY_ATTR { return Maths::max(a - b, c); });
    case Op::less_select:       return run([](V a, V b, V c) HWY_ATTR { return hn::IfThenElseZero(hn::Lt(a, b), c); });
    default:                    require(false, "only arithmetic is calculated");
  }
  // clang-format on
}

/// A register, read four vectors at a time.
struct Reader {
  HWY_INLINE Reader(const Frame& frame, Register which)
      : first(frame.values_of(which)), stride(which.bank == Bank::uniform ? 0 : width) {}

  HWY_INLINE Floats at(std::size_t vector) const {
    return hn::LoadU(floats, first + vector * stride);
  }
  HWY_INLINE void move_on() { first += 4 * stride; }

  const float* first;
  std::size_t stride;
};

HWY_INLINE void calculate_all(const Instruction& instruction, const Frame& frame) {
  with_function<std::remove_const_t<decltype(floats)>>(instruction.op, [&](auto function) HWY_ATTR {
    Reader a(frame, instruction.operands[0]);
    Reader b(frame, instruction.operands[1]);
    Reader c(frame, instruction.operands[2]);
    float* to = frame.values_of(instruction.result);
    for (float* const end = to + frame.size; to < end; to += 4 * width) {
      const auto value = [&](std::size_t i)
                             HWY_ATTR { return function(a.at(i), b.at(i), c.at(i)); };
      const std::array values{value(0), value(1), value(2), value(3)};
      for (std::size_t i = 0; i < 4; ++i) hn::StoreU(values[i], floats, to + i * width);
      a.move_on();
      b.move_on();
      c.move_on();
    }
  });
}

/// Runs the first instruction, and up to two more that can share its work, as a vector's axes can.
/// Returns how many it ran.
HWY_INLINE std::size_t run_over_neighbours(std::span<const Instruction> code, const Frame& frame) {
  std::size_t count = 1;
  while (count < std::min<std::size_t>(code.size(), 3) && code[count].op == code[0].op &&
         code[count].operands[1] == code[0].operands[1])
    ++count;
  if (code[0].op == Op::least) {
    find_least(code.first(count), frame);
  } else {
    std::array{add_up<1>, add_up<2>, add_up<3>}[count - 1](code.data(), frame);
  }
  return count;
}

}  // namespace

double calculate_on_target(Op op, const std::array<double, 3>& operands) {
  using Tag = hn::CappedTag<double, 1>;
  double result = 0;
  with_function<Tag>(op, [&](auto function) HWY_ATTR {
    result = hn::GetLane(function(hn::Set(Tag(), operands[0]), hn::Set(Tag(), operands[1]),
                                  hn::Set(Tag(), operands[2])));
  });
  return result;
}

HWY_FLATTEN void execute_on_target(std::span<const Instruction> code, const Frame& frame) {
  for (std::size_t i = 0; i < code.size();) {
    if (is_over_neighbours(code[i].op)) {
      i += run_over_neighbours(code.subspan(i), frame);
    } else if (code[i].op == Op::spread) {
      spread(code[i++], frame);
    } else {
      calculate_all(code[i++], frame);
    }
  }
}

}  // namespace boids::sim::formula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boids::sim::formula {

HWY_EXPORT(calculate_on_target);
HWY_EXPORT(execute_on_target);

double calculate(Op op, const std::array<double, 3>& operands) {
  return HWY_DYNAMIC_DISPATCH(calculate_on_target)(op, operands);
}

void execute(std::span<const Instruction> code, const Frame& frame) {
  HWY_DYNAMIC_DISPATCH(execute_on_target)(code, frame);
}

}  // namespace boids::sim::formula
#endif
