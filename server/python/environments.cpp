// What boids.Env and boids.VectorEnv wrap.
#include <pybind11/stl.h>

#include "server/python/arrays.hpp"
#include "server/python/snapshot.hpp"
#include "server/session/protocol/agents.hpp"
#include "server/sim/agents/episodes.hpp"
#include "server/sim/edits/timeline.hpp"

namespace boids::python {
namespace {

using GuardedEpisodes = Exclusive<sim::Episodes>;

std::unique_ptr<GuardedEpisodes> start(const Snapshot& of, std::string_view task,
                                       std::size_t worlds, std::uint32_t ticks, std::uint64_t steps,
                                       unsigned threads) {
  std::unique_ptr<GuardedEpisodes> made;
  run_unlocked([&] {
    made = std::make_unique<GuardedEpisodes>(value_of(sim::Episodes::checked(
        {sim::starting_scenario(*of.world), session::from_wire(parsed<v1::Task>(task)), worlds,
         ticks, steps, threads})));
  });
  return made;
}

std::span<std::uint8_t> bytes_of(const Array<bool>& flags) {
  return {reinterpret_cast<std::uint8_t*>(flags.values().data()), flags.values().size()};
}

/// Gives new arrays, in the order of Episodes::Results, which `work` has filled, and the warnings.
py::tuple results_of(
    GuardedEpisodes& self,
    const std::function<Result<>(sim::Episodes&, const sim::Episodes::Results&)>& work) {
  const auto episodes = self.use();
  const std::size_t worlds = episodes->size();
  const std::size_t agents = episodes->senses().agents;
  const auto values = Array<float>::with_shape({worlds, agents, episodes->senses().values()});
  const auto rewards = Array<float>::with_shape({worlds, agents});
  const auto died = Array<bool>::with_shape({worlds, agents});
  const auto alive = Array<bool>::with_shape({worlds, agents});
  const auto mean_rewards = Array<double>::with_shape({worlds});
  const auto terminated = Array<bool>::with_shape({worlds});
  const auto truncated = Array<bool>::with_shape({worlds});
  run_unlocked([&] {
    value_of(work(*episodes, {values.values(), rewards.values(), bytes_of(died), bytes_of(alive),
                              mean_rewards.values(), bytes_of(terminated), bytes_of(truncated)}));
  });
  return py::make_tuple(values.object(), rewards.object(), died.object(), alive.object(),
                        mean_rewards.object(), terminated.object(), truncated.object(),
                        episodes->take_warnings());
}

py::tuple reset(GuardedEpisodes& self, const std::vector<std::optional<std::uint64_t>>& seeds) {
  return results_of(self, [&](auto& episodes, auto& out) { return episodes.reset(seeds, out); });
}

py::tuple step_all(GuardedEpisodes& self, py::handle given) {
  const auto actions = Array<float>::from(given);
  return results_of(
      self, [&](auto& episodes, auto& out) { return episodes.step(actions.values(), out); });
}

}  // namespace

void bind_environments(py::module_& module) {
  py::class_<GuardedEpisodes>(module, "Episodes")
      .def(py::init(&start))
      .def("shape",
           [](GuardedEpisodes& self) {
             const sim::Senses senses = self.use()->senses();
             return std::tuple(senses.agents, senses.features(), senses.axes);
           })
      .def("reset", reset)
      .def("step", step_all)
      .def("snapshot", [](GuardedEpisodes& self, std::size_t index) {
        return Snapshot{std::make_shared<const sim::World>(value_of(self.use()->world(index)))};
      });
}

}  // namespace boids::python
