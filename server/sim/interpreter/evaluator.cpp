#include "server/sim/interpreter/evaluator.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "common/core/wide_loops.hpp"
#include "server/sim/interruption.hpp"
#include "server/sim/parameters/parameters.hpp"
#include "server/sim/steering/steering.hpp"

namespace boids::sim::formula {
namespace {

const Lanes& axis_of(const LaneVectors& vectors, std::uint32_t axis) {
  return axis == 0 ? vectors.x : axis == 1 ? vectors.y : vectors.z;
}

BOIDS_WIDE_LOOPS void draw_fractions(Random random, const std::uint32_t* ids, std::size_t count,
                                     float* out) {
  for (std::size_t i = 0; i < count; ++i) out[i] = random.fraction(ids[i]);
}

/// Fills each row with its neighbour's value.
BOIDS_WIDE_LOOPS void spread(const float* column, const PairBatch& batch, float* __restrict out) {
  for (std::size_t row = 0; row < batch.rows; ++row)
    std::fill_n(out + row * packet_size, packet_size, column[batch.others[row]]);
}

float part_of_id(std::uint32_t id, std::uint32_t part) {
  const std::uint32_t low = id % low_part_span;
  return static_cast<float>(part == whole_id ? id : part == high_part ? id - low : low);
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
    grow(scratch_.leaders, std::size_t{3} * program_.boid_registers);
    grow(scratch_.pairs, program_.pair_registers + 1);
    for (const Program::Stage& stage : program_.stages) run(stage);
    return scratch_.boids;
  }

  void visit(PairBatch& batch) override {
    interruption_point();
    std::array<std::uint32_t, PairBatch::max_rows> ids;
    for (const auto& [code, search, has_least] : scratch_.passes) {
      if (search != search_) continue;
      for (const Instruction& input : code->inputs)
        load_for_pairs(input, batch, scratch_.pairs[input.result.index].data());
      for (std::size_t row = 0; has_least && row < batch.rows; ++row)
        ids[row] = searched().true_ids()[batch.others[row]];
      constexpr std::size_t pitch = floats_in<PairBatch::Column>;
      execute(code->work, {{uniforms(),
                            {&scratch_.boids[0][batch.lane], floats_in<Lanes>, 0},
                            {scratch_.pairs[0].data(), pitch, packet_size},
                            {batch.geometry[0].data(), pitch, packet_size}},
                           batch.rows,
                           batch.masks.data(),
                           ids.data(),
                           &scratch_.leaders[0][batch.lane]});
    }
  }

 private:
  struct Pass {
    const Program::Code* code;
    Search search;
    bool has_least = false;
  };

  struct Scratch {
    std::vector<Lanes> boids;
    std::vector<Lanes> leaders;
    std::vector<PairBatch::Column> pairs;
    std::vector<Span> spans;
    std::vector<Pass> passes;
    /// For each of the program's names, that variable of the flock that is being searched.
    std::vector<const PaddedColumn*> variables;
  };

  template <class Array>
  static constexpr std::size_t floats_in = sizeof(Array) / sizeof(float);

  static Scratch& threads_scratch() {
    static thread_local Scratch scratch;
    return scratch;
  }

  void run(const Program::Stage& stage) {
    std::vector<Lanes>& boids = scratch_.boids;
    for (const Instruction& input : stage.for_boids.inputs)
      load_for_boids(input, boids[input.result.index]);
    execute(
        stage.for_boids.work,
        {.banks = {uniforms(), Frame::Registers{boids[0].data(), floats_in<Lanes>, packet_size}},
         .rows = (span_.size() + packet_size - 1) / packet_size});

    std::vector<Pass>& passes = scratch_.passes;
    passes.clear();
    for (const Program::Code& code : stage.for_pairs) {
      passes.push_back({&code, search_of(code.work.back())});
      for (const Instruction& each : code.work) {
        if (is_over_neighbours(each.op)) boids[each.result.index].fill(0);
        if (each.op != Op::least) continue;
        passes.back().has_least = true;
        for (Lanes& leader :
             std::span(scratch_.leaders).subspan(std::size_t{3} * each.result.index, 3))
          leader.fill(std::numeric_limits<float>::infinity());
      }
    }
    // Passes whose searches turn out the same share one.
    for (const Pass& pass : passes) {
      search_ = pass.search;
      const Flock& others = searched().index.flock();
      if (&*std::ranges::find(passes, search_, &Pass::search) != &pass || others.size() == 0)
        continue;
      scratch_.variables.clear();
      for (const std::string& name : program_.names)
        scratch_.variables.push_back(others.find_variable(name));
      visit_pairs(*block_, searched(), search_.reach, scratch_.spans, *this);
    }
  }

  /// No instruction writes to them.
  Frame::Registers uniforms() const {
    return {const_cast<float*>(evaluator_.uniforms_.data()), packet_size, 0};
  }

  const SearchedFlock& searched() const { return *(*others_)[search_.among]; }

  Search search_of(const Instruction& sum) const {
    const Register radius = sum.operands[2];
    if (radius.bank == Bank::uniform) return evaluator_.search_of(sum, evaluator_.uniform(radius));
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

  void load_for_pairs(const Instruction& input, const PairBatch& batch, float* out) const {
    const Flock& others = searched().index.flock();
    const std::uint32_t* const ids = searched().true_ids();
    const auto fill_rows = [&](auto value_of) {
      for (std::size_t row = 0; row < batch.rows; ++row)
        std::fill_n(out + row * packet_size, packet_size,
                    static_cast<float>(value_of(batch.others[row])));
    };
    switch (input.op) {
      case Op::other_velocity:
        return spread(std::array{&others.vx, &others.vy, &others.vz}[input.index]->data(), batch,
                      out);
      case Op::other_variable:
        if (const PaddedColumn* const column = scratch_.variables[input.index])
          return spread(column->data(), batch, out);
        return fill_rows([](std::uint32_t) { return 0; });
      case Op::other_species:
        return fill_rows([&, among = search_.among](std::uint32_t i) {
          return among == mixed_species ? others.id[i] >> species_shift : among;
        });
      case Op::other_trait:
        return fill_rows([&](std::uint32_t i) { return evaluator_.traits_.fraction(ids[i]); });
      case Op::other_id:
        return fill_rows([&](std::uint32_t i) { return part_of_id(ids[i], input.index); });
      case Op::other_index:
        return fill_rows([](std::uint32_t i) { return i + 1; });
      default:
        for (std::size_t row = 0; row < batch.rows; ++row) {
          draw_fractions(evaluator_.random_.fork(input.index).fork(ids[batch.others[row]]),
                         own_ids() + batch.lane, std::min(packet_size, span_.size() - batch.lane),
                         out + row * packet_size);
        }
    }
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

Evaluator::Evaluator(const Program& program, const World& world, std::size_t species,
                     std::span<const Cursor> cursors, const PaddedColumn* has_caught)
    : program_(program),
      world_(world),
      species_(species),
      has_caught_(has_caught),
      widest_{world.settings().diameter(), view_of(world.settings().species[species]),
              world.settings().species[species].formula_nearest},
      random_(world, Purpose::formula),
      traits_(world, Purpose::trait, 0) {
  std::vector<double> values(program.uniform_registers);
  for (const Instruction& input : program.uniform.inputs)
    values[input.result.index] = uniform_input(input);
  for (const Instruction& each : program.uniform.work) {
    const auto& [a, b, c] = each.operands;
    values[each.result.index] =
        calculate(each.op, {values[a.index], values[b.index], values[c.index]});
  }
  for (const double value : values)
    uniforms_.insert(uniforms_.end(), packet_size, static_cast<float>(value));
  if (program.empty()) return;
  for (const Instruction& input : program.stages[0].for_boids.inputs) {
    if (input.op < Op::to_predator || input.op > Op::toward) continue;
    const std::uint32_t name = input.index / landmark_axes;
    landmarks_.try_emplace({input.op, name}, input.op, world, species, cursors,
                           input.op >= Op::inside ? program.names[name] : "");
  }
}

double Evaluator::uniform_input(const Instruction& input) const {
  const Settings& settings = world_.settings();
  switch (input.op) {
    case Op::tick:
      return static_cast<double>(world_.tick);
    case Op::players:
      return players_on_field(world_);
    case Op::species:
      return static_cast<double>(species_);
    case Op::parameter:
      return std::get<double>(parameters()[input.index].get(settings, species_));
    case Op::size:
      return std::array{settings.width, settings.height, settings.depth}[input.index];
    case Op::flow_phase:
      return Random(world_, Purpose::flow, 0).fraction(input.index);
    case Op::least_value:
    case Op::greatest_value: {
      float bound = 0;
      for (const Flock& flock : world_.flocks) {
        const PaddedColumn* const values = flock.find_variable(program_.names[input.index]);
        if (values == nullptr || values->empty()) continue;
        const auto [least, most] = range_of(*values);
        bound = input.op == Op::least_value ? std::min(bound, least) : std::max(bound, most);
      }
      return bound;
    }
    default:
      return input.number;
  }
}

Search Evaluator::search_of(const Instruction& sum, float radius) const {
  const auto choice = std::bit_cast<Choice>(sum.index);
  const std::vector<Species>& all = world_.settings().species;
  std::size_t among = all[species_].flocks_with == Company::all ? mixed_species : species_;
  if (choice.among != Choice::as_usual) {
    const std::string& name = program_.names[choice.among];
    among =
        name == all_species
            ? mixed_species
            : static_cast<std::size_t>(std::ranges::find(all, name, &Species::name) - all.begin());
  }
  return {{radius > 0 ? std::min(radius, widest_.radius) : 0, widest_.view,
           choice.nearest == Choice::as_usual ? widest_.nearest : choice.nearest},
          all.size() == 1 ? 0 : among};
}

std::vector<Search> Evaluator::searches() const {
  std::vector<Search> found;
  for (const Program::Stage& stage : program_.stages) {
    for (const Program::Code& pass : stage.for_pairs) {
      const Instruction& sum = pass.work.back();
      const Register radius = sum.operands[2];
      const Search search = search_of(sum, radius.bank == Bank::uniform ? uniform(radius) : 0);
      if (std::ranges::count(found, search) == 0) found.push_back(search);
    }
  }
  return found;
}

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
