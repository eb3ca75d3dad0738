#pragma once

#include <algorithm>

#include "boids/v1/world.pb.h"
#include "common/core/boid_table.hpp"
#include "common/core/result.hpp"
#include "common/core/text.hpp"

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
BOIDS_COLUMN_FIELD(born)
BOIDS_COLUMN_FIELD(leader)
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
  for (const Variable& each : boids.variables) {
    v1::Variable& variable = *out.add_variables();
    variable.set_name(each.name);
    write_values(each.values, first, count, *variable.mutable_values());
  }
}

/// Adds the values to the variables of the same names, of which there may be up to `most`.
inline Result<> read_variables(const google::protobuf::RepeatedPtrField<v1::Variable>& variables,
                               std::size_t most, BoidColumns& boids) {
  for (const v1::Variable& each : variables) {
    if (boids.find_variable(each.name()) == nullptr) boids.variables.push_back({each.name()});
    if (boids.variables.size() > most)
      return Error::over_limit("a world has at most " + counted(max_variables, "state variable"));
    PaddedColumn& values = boids.variable(each.name());
    values.insert(values.end(), each.values().begin(), each.values().end());
  }
  return Done{};
}

/// All but the variables. The caller must check the lengths and the values.
template <class Message>
BoidColumns read_columns(const Message& message) {
  BoidColumns boids;
  for_each_column_in<Message>([&](auto column) {
    column.of(boids).assign(field_of(message, column).begin(), field_of(message, column).end());
  });
  return boids;
}

}  // namespace boids::wire
