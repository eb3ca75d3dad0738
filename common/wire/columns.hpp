#pragma once

#include <algorithm>

#include "boids/v1/world.pb.h"
#include "common/core/boid_columns.hpp"

// Columns of boids to and from the repeated fields of the same names, in v1::Boids and in
// v1::StoredFlock. A column without its line here, or without its field, does not compile.

namespace boids::wire {

#define BOIDS_COLUMN_FIELD(name)                                               \
  template <ColumnUse Use>                                                     \
  const auto& field_of(const auto& message, Column<&BoidColumns::name, Use>) { \
    return message.name();                                                     \
  }                                                                            \
  template <ColumnUse Use>                                                     \
  auto& mutable_field_of(auto& message, Column<&BoidColumns::name, Use>) {     \
    return *message.mutable_##name();                                          \
  }

BOIDS_COLUMN_FIELD(age)
BOIDS_COLUMN_FIELD(id)
BOIDS_COLUMN_FIELD(x)
BOIDS_COLUMN_FIELD(y)
BOIDS_COLUMN_FIELD(vx)
BOIDS_COLUMN_FIELD(vy)
BOIDS_COLUMN_FIELD(z)
BOIDS_COLUMN_FIELD(vz)
#undef BOIDS_COLUMN_FIELD

/// Clients are not sent the internal columns. A stored flock has them all.
template <class Message, class Visit>
void for_each_column_in(Visit visit) {
  if constexpr (std::is_same_v<Message, v1::Boids>) {
    for_each_column<ColumnUse::identity, ColumnUse::required, ColumnUse::optional>(visit);
  } else {
    for_each_column(visit);
  }
}

/// Writes up to `count` values, starting at index `first`.
void write_values(const auto& values, std::size_t first, std::size_t count, auto& field) {
  if (first >= values.size()) return;
  field.Add(values.data() + first, values.data() + first + std::min(count, values.size() - first));
}

template <class Message>
void write_columns(const BoidColumns& boids, std::size_t first, std::size_t count, Message& out) {
  for_each_column_in<Message>([&](auto column) {
    write_values(column.of(boids), first, count, mutable_field_of(out, column));
  });
}

/// The caller must check the lengths and the values.
template <class Message>
BoidColumns read_columns(const Message& message) {
  BoidColumns boids;
  for_each_column_in<Message>([&](auto column) {
    column.of(boids).assign(field_of(message, column).begin(), field_of(message, column).end());
  });
  return boids;
}

}  // namespace boids::wire
