// The part of an Evaluator that runs for each block of boids.
#include <algorithm>
#include <bit>
#include <utility>

#include "common/core/wide_loops.hpp"
#include "server/sim/interpreter/evaluator.hpp"
#include "server/sim/interruption.hpp"

namespace boids::sim::formula {
namespace {

const Lanes& axis_of(const LaneVectors& vectors, std::uint32_t axis) {
  return axis == 0 ? vectors.x : axis == 1 ? vectors.y : vectors.z;
}

BOIDS_WIDE_LOOPS void draw_fractions(Random random, const std::uint32_t* ids, std::size_t count,
                                     float* out) {
  for (std::size_t i = 0; i < count; ++i) out[i] = random.fraction(ids[i]);
}

float part_of_id(std::uint32_t id, std::uint32_t part) {
  const std::uint32_t low = id % low_part_span;
  return static_cast<float>(part == whole_id ? id : part == high_part ? id - low : low);
}

/// Replaces the bits that the search has carried with the numbers that they stand for.
BOIDS_WIDE_LOOPS void convert(Op op, std::uint32_t index, Random traits, std::span<float> values) {
  const auto each = [&](auto number_of) {
    for (float& value : values) value = number_of(std::bit_cast<std::uint32_t>(value));
  };
  const auto as_float = [](std::uint32_t small) {
    return static_cast<float>(static_cast<std::int32_t>(small));
  };
  if (op == Op::other_species)
    each([=](std::uint32_t id) { return as_float(id >> species_shift); });
  if (op == Op::other_trait) each([=](std::uint32_t id) { return traits.fraction(id); });
  if (op == Op::other_id) each([=](std::uint32_t id) { return part_of_id(id, index); });
  if (op == Op::other_index) each([=](std::uint32_t place) { return as_float(place + 1); });
}

BOIDS_WIDE_LOOPS void draw_for_pairs(Random random, std::uint32_t own_id, std::span<float> ids) {
  for (float& value : ids)
    value = random.fork(std::bit_cast<std::uint32_t>(value)).fraction(own_id);
}

/// A child is born for the next tick, and a crash can set the world back to before a birth.
float age_of(std::uint32_t born, std::uint64_t tick) {
  const std::uint32_t age = static_cast<std::uint32_t>(tick) - born;
  return age > 0xF0000000U ? 0 : static_cast<float>(age);
}

/// A column that is missing or empty counts as zeros.
void load_or_zeros(const PaddedColumn* column, Span span, Lanes& out) {
  if (column == nullptr || column->empty()) return out.fill(0);
  out.load(*column, span);
}

}  // namespace

class Evaluator::BlockRun final : public PairVisitor {
 public:
  /// The last two are null for a program with no sums.
  BlockRun(const Evaluator& evaluator, Span span, const Block* block, const SearchedFlocks* others)
      : evaluator_(evaluator),
        program_(evaluator.program_),
        flock_(evaluator.world_.flocks[evaluator.species_]),
        span_(span),
        block_(block),
        others_(others) {}

  std::span<Lanes> run() {
    // Lanes that hold no boid keep what was there. No result depends on them.
    const auto grow = [](auto& list, std::size_t size) {
      list.resize(std::max(list.size(), size));
    };
    grow(scratch_.boids, program_.boid_registers);
    grow(scratch_.leaders, program_.boid_registers);
    grow(scratch_.pairs, program_.pair_registers + 1);
    grow(scratch_.batch.columns, program_.batch_columns);
    for (const Program::Stage& stage : program_.stages) run(stage);
    return scratch_.boids;
  }

  PairBatch& batch() override { return scratch_.batch; }

  void visit() override {
    interruption_point();
    PairBatch& batch = scratch_.batch;
    for (const Instruction* const input : scratch_.inputs) finish_input(*input, batch);
    constexpr std::size_t pitch = floats_in<PairBatch::Column>;
    const Frame frame{.banks = {uniforms(),
                                boids(),
                                {scratch_.pairs[0].data(), pitch},
                                {batch.columns[0].data(), pitch}},
                      .size = batch.size,
                      .segments = {batch.segments.data(), batch.segment_count},
                      .leaders = scratch_.leaders.data()};
    for (const auto& [code, search] : scratch_.passes) {
      if (search == search_) execute(code->work, frame);
    }
  }

 private:
  struct Pass {
    const Program::Code* code;
    Search search;
  };

  struct Scratch {
    std::vector<Lanes> boids;
    std::vector<Leaders> leaders;
    std::vector<PairBatch::Column> pairs;
    PairBatch batch;
    std::vector<Span> spans;
    std::vector<Pass> passes;
    /// Those inputs of the search that is under way that need more than being carried.
    std::vector<const Instruction*> inputs;
  };

  template <class Array>
  static constexpr std::size_t floats_in = sizeof(Array) / sizeof(float);

  static Scratch& threads_scratch() {
    static thread_local Scratch scratch;
    return scratch;
  }

  void run(const Program::Stage& stage) {
    for (const Instruction& input : stage.for_boids.inputs)
      load_for_boids(input, scratch_.boids[input.result.index]);
    execute(stage.for_boids.work, {.banks = {uniforms(), boids()}, .size = span_.size()});

    std::vector<Pass>& passes = scratch_.passes;
    passes.clear();
    for (const Program::Code& code : stage.for_pairs) {
      if (std::ranges::count(evaluator_.gathered_, &code) > 0) continue;
      passes.push_back({&code, search_of(code.work.back())});
      for (const Instruction& each : code.work) {
        if (is_over_neighbours(each.op)) scratch_.boids[each.result.index].fill(0);
        if (each.op == Op::least) scratch_.leaders[each.result.index].fill({});
      }
    }
    for (const auto& [its_stage, gathering] : evaluator_.gatherings_) {
      if (its_stage == &stage) gathering.run(*block_, scratch_.boids);
    }
    // Passes whose searches turn out the same share one.
    for (const Pass& pass : passes) {
      search_ = pass.search;
      if (&*std::ranges::find(passes, search_, &Pass::search) != &pass ||
          searched().index.flock().size() == 0)
        continue;
      ask_for_inputs();
      visit_pairs(*block_, searched(), search_.reach, scratch_.spans, *this);
    }
  }

  /// No instruction writes to them.
  Frame::Registers uniforms() const {
    return {const_cast<float*>(evaluator_.uniforms_[0].data()), floats_in<Uniform>};
  }
  Frame::Registers boids() const { return {scratch_.boids[0].data(), floats_in<Lanes>}; }

  const SearchedFlock& searched() const { return *(*others_)[search_.among]; }

  Search search_of(const Instruction& sum) const {
    const Register radius = sum.operands[2];
    if (radius.bank == Bank::uniform)
      return evaluator_.search_of(sum, evaluator_.uniform(radius.index));
    float widest = 0;
    for (const float own : std::span(scratch_.boids[radius.index]).first(span_.size()))
      widest = std::max(widest, own);
    return evaluator_.search_of(sum, widest);
  }

  const std::uint32_t* own_ids() const { return &flock_.id[span_.begin]; }

  void load_for_boids(const Instruction& input, Lanes& out) {
    switch (input.op) {
      case Op::position:
        return out.load(*std::array{&flock_.x, &flock_.y, &flock_.z}[input.index], span_);
      case Op::velocity:
        return out.load(*std::array{&flock_.vx, &flock_.vy, &flock_.vz}[input.index], span_);
      case Op::variable:
        return load_or_zeros(flock_.find_variable(program_.names[input.index]), span_, out);
      case Op::has_caught:
        return load_or_zeros(evaluator_.has_caught_, span_, out);
      case Op::id:
        for (std::uint32_t i = 0; i < span_.size(); ++i)
          out[i] = part_of_id(own_ids()[i], input.index);
        return;
      case Op::age:
        for (std::uint32_t i = 0; i < span_.size(); ++i)
          out[i] = age_of(flock_.born.empty() ? 0 : flock_.born[span_.begin + i],
                          evaluator_.world_.tick);
        return;
      case Op::trait:
        return draw_fractions(evaluator_.traits_, own_ids(), span_.size(), out.data());
      case Op::random:
        return draw_fractions(evaluator_.random_.fork(input.index), own_ids(), span_.size(),
                              out.data());
      default:
        if (const LandmarksKey key{input.op, input.index / landmark_axes};
            std::exchange(ways_kind_, key) != key)
          evaluator_.landmarks_.at(key).find_ways(flock_, span_, ways_);
        std::copy_n(axis_of(ways_, input.index % landmark_axes).begin(), span_.size(), out.begin());
    }
  }

  /// Has the search carry what its passes read of the neighbours.
  void ask_for_inputs() {
    std::vector<PairBatch::Carried>& carried = scratch_.batch.carried;
    carried.clear();
    scratch_.inputs.clear();
    const auto is_new = [&](std::uint32_t column) {
      return std::ranges::count(carried, column, &PairBatch::Carried::column) == 0;
    };
    for (const auto& [code, search] : scratch_.passes) {
      if (search != search_) continue;
      for (const Instruction& input : code->inputs) {
        if (is_new(input.result.index)) ask_for(input);
      }
      if (is_new(id_column) && std::ranges::count(code->work, Op::least, &Instruction::op) > 0)
        carried.push_back({searched().true_ids(), id_column});
    }
  }

  void ask_for(const Instruction& input) {
    const Flock& others = searched().index.flock();
    const std::uint32_t column = input.result.index;
    const auto carry = [&](const void* values) {
      scratch_.batch.carried.push_back({values, column});
    };
    switch (input.op) {
      case Op::other_velocity:
        return carry(std::array{&others.vx, &others.vy, &others.vz}[input.index]->data());
      case Op::other_variable:
        if (const PaddedColumn* const values = others.find_variable(program_.names[input.index]))
          return carry(values->data());
        return scratch_.batch.columns[column].fill(0);
      case Op::other_species:
        if (search_.among != mixed_species)
          return scratch_.batch.columns[column].fill(static_cast<float>(search_.among));
        carry(others.id.data());
        break;
      case Op::other_index:
        carry(nullptr);
        break;
      default:
        carry(searched().true_ids());
    }
    scratch_.inputs.push_back(&input);
  }

  void finish_input(const Instruction& input, PairBatch& batch) const {
    const std::span<float> values = batch.columns[input.result.index];
    if (input.op != Op::pair_random)
      return convert(input.op, input.index, evaluator_.traits_, values.first(batch.size));
    const Random random = evaluator_.random_.fork(input.index);
    for (const auto [first, size, lane] : std::span(batch.segments).first(batch.segment_count))
      draw_for_pairs(random, own_ids()[lane], values.subspan(first, size));
  }

  const Evaluator& evaluator_;
  const Program& program_;
  const Flock& flock_;
  Span span_;
  const Block* block_;
  const SearchedFlocks* others_;
  Scratch& scratch_ = threads_scratch();
  Search search_;  ///< The one that is under way.
  LandmarksKey ways_kind_;
  LaneVectors ways_;  ///< To the nearest landmarks of that kind.
};

std::span<Lanes> Evaluator::run(const Block& block, const SearchedFlocks& others) const {
  return BlockRun(*this, block.span, &block, &others).run();
}

std::span<Lanes> Evaluator::run(Span boids) const {
  return BlockRun(*this, boids, nullptr, nullptr).run();
}

BOIDS_WIDE_LOOPS bool store_finite(const Lanes& values, Span span, PaddedColumn& column) {
  float* const out = &column[span.begin];
  int faults = 0;
  for (std::size_t i = 0, count = span.size(); i < count; ++i) {
    const bool is_finite = std::abs(values[i]) <= std::numeric_limits<float>::max();
    out[i] = is_finite ? values[i] + 0.0F : 0;  // The sum turns -0 into 0.
    faults |= static_cast<int>(!is_finite);
  }
  return faults == 0;
}

}  // namespace boids::sim::formula
