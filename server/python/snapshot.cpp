#include "server/python/snapshot.hpp"

#include <cmath>

#include <pybind11/stl.h>

#include "server/python/arrays.hpp"
#include "server/sim/measures/measure_table.hpp"
#include "server/sim/world/id_rows.hpp"
#include "server/sim/world/variables.hpp"

namespace boids::python {
namespace {

/// With fewer boids, letting other threads run costs more than the work.
constexpr std::size_t fewest_boids_to_unlock = 10'000;

void run_for(const sim::World& world, const auto& work) {
  world.boid_count() < fewest_boids_to_unlock ? work() : run_unlocked(work);
}

std::size_t axes_of(const sim::World& world) { return world.settings().depth > 0 ? 3 : 2; }

void scatter(std::span<const std::uint32_t> rows, const float* x, const float* y, const float* z,
             float* to) {
  if (z == nullptr) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Vec2 vector{x[i], y[i]};
      std::memcpy(to + std::size_t{2} * rows[i], &vector, sizeof vector);
    }
    return;
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Vec3 vector{x[i], y[i], z[i]};
    std::memcpy(to + std::size_t{3} * rows[i], &vector, sizeof vector);
  }
}

/// The positions and the velocities.
py::tuple motion(const Snapshot& snapshot) {
  const sim::World& world = *snapshot.world;
  const auto position = Array<float>::with_shape({world.boid_count(), axes_of(world)});
  const auto velocity = Array<float>::with_shape({world.boid_count(), axes_of(world)});
  run_for(world, [&] {
    const sim::IdRows rows(world);
    for (std::size_t species = 0; const sim::Flock& flock : world.flocks) {
      const bool is_deep = flock.has_depth();
      scatter(rows.of(species), flock.x.data(), flock.y.data(), is_deep ? flock.z.data() : nullptr,
              position.values().data());
      scatter(rows.of(species++), flock.vx.data(), flock.vy.data(),
              is_deep ? flock.vz.data() : nullptr, velocity.values().data());
    }
  });
  return py::make_tuple(position.object(), velocity.object());
}

/// A value for each boid, from `value(species, index)`.
template <class T>
py::object column(const sim::World& world, const auto& value) {
  const auto array = Array<T>::with_shape({world.boid_count()});
  run_for(world, [&, to = array.values()] {
    const sim::IdRows rows(world);
    for (std::size_t species = 0; species < world.flocks.size(); ++species) {
      for (std::size_t i = 0; const std::uint32_t row : rows.of(species))
        to[row] = static_cast<T>(value(species, i++));
    }
  });
  return array.object();
}

py::object ids(const Snapshot& snapshot) {
  const sim::Flock* const flocks = snapshot.world->flocks.data();
  return column<std::uint32_t>(*snapshot.world, [flocks](std::size_t species, std::size_t i) {
    return flocks[species].id[i];
  });
}

py::object species(const Snapshot& snapshot) {
  return column<std::uint8_t>(*snapshot.world,
                              [](std::size_t index, std::size_t) { return index; });
}

py::dict variables(const Snapshot& snapshot) {
  py::dict all;
  for (const std::string& name : sim::variables_in(*snapshot.world))
    all[py::str(name)] = column<float>(*snapshot.world, sim::VariableValues(*snapshot.world, name));
  return all;
}

template <class T>
py::object vector_in(const sim::World& world, const auto& vector) {
  const std::array<T, 3> parts{vector.x, vector.y, vector.z};
  return Array<T>::copy_of(std::span(parts).first(axes_of(world))).object();
}

/// The size, and which axes wrap.
py::tuple layout(const Snapshot& snapshot) {
  const Space space = snapshot.world->settings().space();
  return py::make_tuple(vector_in<float>(*snapshot.world, space.size()),
                        vector_in<bool>(*snapshot.world, space.wraps));
}

std::vector<std::string> species_names(const Snapshot& snapshot) {
  std::vector<std::string> names;
  for (const sim::Species& each : snapshot.world->settings().species) names.push_back(each.name);
  return names;
}

/// `make` is the class Mover.
py::object mover(const sim::World& world, const py::object& make, const auto& each, auto... more) {
  return make(vector_in<float>(world, each.at), vector_in<float>(world, each.velocity), more...);
}

/// The predators and the leaders, each by id.
py::tuple movers(const Snapshot& snapshot, const py::object& make) {
  const sim::World& world = *snapshot.world;
  py::dict predators;
  for (const sim::Predator& each : world.predators) {
    const auto hunger = static_cast<float>(each.hunger);
    predators[py::int_(each.id)] =
        mover(world, make, each,
              world.settings().hunger_enabled ? std::optional(hunger) : std::nullopt, each.target);
  }
  py::dict leaders;
  for (const sim::Leader& each : world.leaders)
    leaders[py::int_(each.id)] = mover(world, make, each);
  return py::make_tuple(predators, leaders);
}

py::dict creatures(const Snapshot& snapshot, const py::object& make) {
  py::dict all;
  for (const sim::Player* const each : sim::creatures_in(*snapshot.world))
    all[py::int_(each->id)] = mover(*snapshot.world, make, *each);
  return all;
}

py::dict measures(const Snapshot& snapshot, const std::vector<std::string>& costly) {
  const sim::World& world = *snapshot.world;
  const auto columns = sim::columns_of(value_of(sim::chosen_measures(costly)), world.settings(),
                                       sim::variables_in(world));
  std::vector<double> values;
  run_unlocked([&] {
    const sim::MeasuredWorld measured(world);
    for (const sim::MeasureColumn& each : columns) values.push_back(each.value(measured));
  });
  py::dict all;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].measure->unit != sim::Measure::Unit::count) {
      all[py::str(columns[i].name)] = values[i];
    } else if (!std::isnan(values[i])) {
      all[py::str(columns[i].name)] = static_cast<std::uint64_t>(values[i]);
    }
  }
  return all;
}

std::string hash(const Snapshot& snapshot) {
  std::string text;
  run_for(*snapshot.world, [&] { text = sim::state_hash(*snapshot.world); });
  return text;
}

}  // namespace

void bind_snapshot(py::module_& module) {
  py::class_<Snapshot>(module, "Snapshot")
      .def("tick", [](const Snapshot& self) { return self.world->tick; })
      .def("epoch", [](const Snapshot& self) { return self.world->epoch; })
      .def("motion", motion)
      .def("ids", ids)
      .def("species", species)
      .def("variables", variables)
      .def("layout", layout)
      .def("species_names", species_names)
      .def("movers", movers)
      .def("creatures", creatures)
      .def("measures", measures)
      .def("hash", hash);
}

}  // namespace boids::python
