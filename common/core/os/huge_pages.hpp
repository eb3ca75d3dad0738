#pragma once

#include <cstddef>
#include <memory>

#include <sys/mman.h>

namespace boids {

/// As reserve(), for a vector that is about to be filled. Where the system gives huge pages on
/// request, a large one gets them, since taking the small ones costs more than filling them.
template <class Vector>
void reserve_to_fill(Vector& values, std::size_t count) {
  values.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  void* start = values.data();
  std::size_t bytes = count * sizeof(values[0]);
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);  // A refusal costs only time.
#endif
}

/// The same for resize().
template <class Vector>
void resize_to_fill(Vector& values, std::size_t count) {
  reserve_to_fill(values, count);
  values.resize(count);
}

}  // namespace boids
