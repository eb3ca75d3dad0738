#include "server/python/arrays.hpp"
#include "server/python/calls.hpp"

namespace boids::python {

void bind_world(py::module_& /*module*/) {}

}  // namespace boids::python
