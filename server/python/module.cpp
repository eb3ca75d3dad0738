#include "common/core/version.hpp"
#include "common/wire/messages.hpp"
#include "server/python/snapshot.hpp"

namespace boids::python {
namespace {

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  try {
    std::rethrow_exception(thrown);
  } catch (const Refusal& refusal) {
    const py::bytes message = wire::to_wire(refusal.error).SerializeAsString();
    const py::object raised = py::module_::import("boids.errors").attr("exception_in")(message);
    PyErr_SetObject(py::type::handle_of(raised).ptr(), raised.ptr());
  }
}

}  // namespace
}  // namespace boids::python

/// The linker sends the module's calls of __cxa_atexit here, so its static objects are never
/// destroyed. A daemon thread may still be stepping a world while the process exits.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/,
                                   void* /*module*/) {
  return 0;
}

PYBIND11_MODULE(_boids_engine, module) {
  using namespace boids::python;
  py::register_local_exception_translator(translate);
  module.attr("version") = std::string(boids::version());
  bind_snapshot(module);
  bind_world(module);
  bind_environments(module);
  bind_analysis(module);
  bind_tracks(module);
}
