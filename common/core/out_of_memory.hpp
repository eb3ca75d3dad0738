#pragma once

#include <new>
#include <system_error>

#include "common/core/result.hpp"

namespace boids {

inline Error out_of_memory() { return Error::over_limit("the server has run out of memory"); }

/// The Result of `work()`, or an error if it could not get memory or a thread.
template <class Work>
auto unless_out_of_memory(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  } catch (const std::system_error& failure) {
    if (failure.code() != std::errc::resource_unavailable_try_again) throw;
    return out_of_memory();
  }
}

}  // namespace boids
