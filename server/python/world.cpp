// What boids.World wraps.
#include <pybind11/stl.h>

#include "common/wire/messages.hpp"
#include "server/python/arrays.hpp"
#include "server/python/local_session.hpp"
#include "server/python/snapshot.hpp"
#include "server/session/storage/recovery.hpp"

namespace boids::python {
namespace {

using Guarded = Exclusive<LocalSession>;

py::bytes ask(Guarded& self, std::string_view bytes) {
  const auto session = self.use();
  Bytes answer;
  run_unlocked([&] { answer = session->ask(parsed<v1::Request>(bytes)); });
  return {*answer};
}

/// From a pair of arrays: the ids, and a row for each.
void read_vectors(const py::object& given, v1::Vectors& out) {
  const auto [given_ids, given_rows] = given.cast<std::pair<py::object, py::object>>();
  const auto ids = Array<std::uint32_t>::from(given_ids);
  const auto rows = Array<float>::from(given_rows);
  const std::size_t axes = rows.side(1);
  if (rows.values().size() != ids.values().size() * axes || axes < 2 || axes > 3)
    throw py::value_error("each id needs a row of two or three numbers");
  out.mutable_id()->Add(ids.values().begin(), ids.values().end());
  const std::array columns{out.mutable_x(), out.mutable_y(), out.mutable_z()};
  for (std::size_t axis = 0; axis < axes; ++axis) {
    columns.at(axis)->Resize(out.id_size(), 0);
    for (std::size_t i = axis; float& part : *columns.at(axis))
      part = rows.values()[std::exchange(i, i + axes)];
  }
}

/// The world, and the warnings of a status, or None if there are none.
py::tuple state(Guarded& self) {
  const auto session = self.use();
  const session::SimulationState& now = session->state();
  py::object warnings = py::none();
  if (!now.warnings.empty()) {
    v1::Status status;
    status.mutable_warnings()->Add(now.warnings.begin(), now.warnings.end());
    warnings = py::bytes(status.SerializeAsString());
  }
  return py::make_tuple(Snapshot{now.stage.world}, warnings);
}

/// `rest` is a Step with the other actions, whose wire form costs little.
py::tuple step(Guarded& self, std::uint32_t ticks, std::string_view rest,
               const py::object& steering, const py::object& pushes) {
  auto asked = parsed<v1::Step>(rest);
  asked.set_ticks(ticks);
  asked.set_transient(true);
  if (!steering.is_none()) read_vectors(steering, *asked.mutable_steering());
  if (!pushes.is_none()) read_vectors(pushes, *asked.mutable_pushes());
  {
    const auto session = self.use();
    run_unlocked([&] { value_of(session->step(value_of(gateway::decode_step(asked)))); });
  }
  return state(self);
}

std::unique_ptr<Guarded> started(const session::State& state, unsigned threads) {
  std::unique_ptr<Guarded> made;
  run_unlocked([&] { made = std::make_unique<Guarded>(state, threads); });
  return made;
}

std::unique_ptr<Guarded> copy(Guarded& self) {
  const auto session = self.use();
  return started(session->stored(), session->threads());
}

/// The parts of a stored session: its checkpoint, its replaced world and its bookmarks.
py::tuple save(Guarded& self) {
  const session::State stored = self.use()->stored();
  store::Archive::Content content;
  run_unlocked([&] {
    content = session::checkpoint_of(stored, /*with_replaced=*/true);
    for (const session::Bookmark& each : *stored.bookmarks)
      content.bookmarks[each.name] = session::bytes_of(each);
  });
  py::dict bookmarks;
  for (const auto& [name, bytes] : content.bookmarks) bookmarks[py::str(name)] = py::bytes(bytes);
  return py::make_tuple(py::bytes(content.checkpoint.value_or("")),
                        py::bytes(content.replaced.value_or("")), bookmarks);
}

std::unique_ptr<Guarded> load(std::string checkpoint, std::string replaced,
                              std::map<std::string, std::string> bookmarks, unsigned threads) {
  store::Archive::Content content{.checkpoint = std::move(checkpoint),
                                  .bookmarks = std::move(bookmarks)};
  if (!replaced.empty()) content.replaced = std::move(replaced);
  session::State stored;
  run_unlocked([&] { stored = value_of(session::recover(content).at("cannot load the world")); });
  return started(stored, threads);
}

std::vector<std::string> whole_numbers() {
  std::vector<std::string> keys;
  for (const sim::Parameter& each : sim::parameters()) {
    if (each.type() == sim::Parameter::Type::integer) keys.emplace_back(each.key);
  }
  return keys;
}

}  // namespace

void bind_world(py::module_& module) {
  module.def("whole_numbers", whole_numbers);
  py::class_<Guarded>(module, "World")
      .def(py::init([](unsigned threads) { return started(LocalSession::empty_state(), threads); }))
      .def_static("load", load)
      .def("save", save)
      .def("copy", copy)
      .def("ask", ask)
      .def("state", state)
      .def("step", step);
}

}  // namespace boids::python
