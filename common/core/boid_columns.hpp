#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "common/core/vec3.hpp"

// The values that each boid has. Sorting, copying, hashing, CSV, storage and the plain encoding all
// loop over `column_table`. docs/architecture.md says how to add a column.

namespace boids {

/// How many values a PaddedColumn has room for after its last.
inline constexpr std::size_t column_padding = 16;

template <class T>
struct PaddingAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  T* allocate(std::size_t count) { return std::allocator<T>().allocate(count + column_padding); }
  void deallocate(T* values, std::size_t count) {
    std::allocator<T>().deallocate(values, count + column_padding);
  }
  friend bool operator==(PaddingAllocator, PaddingAllocator) = default;
};

/// A SIMD load may start at any of its values, even the last, however the column was filled or
/// copied. The lanes that lie in the padding hold anything, and must be masked.
using PaddedColumn = std::vector<float, PaddingAllocator<float>>;

/// Stands for a variable's value that has not been given. No boid in a world has it.
inline constexpr float not_given = std::numeric_limits<float>::quiet_NaN();

/// A number that each boid keeps, under a name that the user chose.
struct Variable {
  std::string name;
  PaddedColumn values{};

  friend bool operator==(const Variable&, const Variable&) = default;
};

/// Boids, with one vector for each of their values. A column is as long as `x`, or else is empty
/// and counts as zeros.
struct BoidColumns {
  PaddedColumn x, y, vx, vy;
  std::vector<std::uint32_t> id;      ///< Always there in a world. An import may leave it empty.
  std::vector<std::uint32_t> age;     ///< In ticks. Empty unless the species has a lifetime.
  PaddedColumn z, vz;                 ///< In a world, both are empty if and only if it is flat.
  std::vector<std::uint32_t> born;    ///< The tick, modulo 2^32.
  std::vector<std::uint32_t> leader;  ///< In a game, the player whose leader it follows, or 0.
  std::vector<Variable> variables;    ///< These have no row in the table, and are never left empty.

  friend bool operator==(const BoidColumns&, const BoidColumns&) = default;

  std::size_t size() const { return x.size(); }
  bool has_depth() const { return !z.empty(); }
  Vec3 position(std::size_t i) const { return {x[i], y[i], z.empty() ? 0 : z[i]}; }
  Vec3 velocity(std::size_t i) const { return {vx[i], vy[i], vz.empty() ? 0 : vz[i]}; }
  void set_position(std::size_t i, Vec3 at) {
    x[i] = at.x;
    y[i] = at.y;
    if (!z.empty()) z[i] = at.z;
  }
  void set_velocity(std::size_t i, Vec3 moving) {
    vx[i] = moving.x;
    vy[i] = moving.y;
    if (!vz.empty()) vz[i] = moving.z;
  }

  /// Null if there is none of this name.
  const PaddedColumn* find_variable(std::string_view name) const {
    const auto found = std::ranges::find(variables, name, &Variable::name);
    return found != variables.end() ? &found->values : nullptr;
  }
  /// One that is new is not_given for all.
  PaddedColumn& variable(std::string_view name) {
    const auto found = std::ranges::find(variables, name, &Variable::name);
    if (found != variables.end()) return found->values;
    return variables.emplace_back(Variable{std::string(name), PaddedColumn(size(), not_given)})
        .values;
  }

  /// Adds a boid whose other values are as resize() leaves them. `with_depth` fills z and vz even
  /// if they were empty.
  void add(std::uint32_t new_id, Vec3 at, Vec3 moving, bool with_depth = false);
  /// Adds `count` of the boids of `from`, starting at index `first`.
  void append(const BoidColumns& from, std::size_t first, std::size_t count);
  /// New values are zero, or in a variable not_given. A column that may be empty, and is, stays
  /// empty.
  void resize(std::size_t count);
  /// `is_removed(i)` is asked once about each boid, before it or any later one has moved.
  template <class Predicate>
  void remove_if(Predicate is_removed);
  /// Whether each column is as long as `x`, or is empty and may be.
  bool has_even_columns() const;
};

enum class ColumnUse : std::uint8_t {
  required,  ///< A float that every boid has, in files and messages too.
  optional,  ///< A float that files and messages have only if the column is not empty.
  identity,  ///< The id, which files and messages treat in their own ways.
  internal,  ///< Stored and hashed, but not sent to clients or written to CSV. It may be empty.
  history,   ///< The same but not hashed, so that an export and an import keep the hash.
};

template <auto Member, ColumnUse Use>
struct Column {
  std::string_view name;  ///< In CSV headers and in the protocol.

  static constexpr auto member = Member;
  static constexpr ColumnUse use = Use;
  static auto& of(auto& boids) { return boids.*Member; }
};

/// New rows go last, since the state hash and the order of CSV columns follow this order.
inline constexpr std::tuple column_table{
    Column<&BoidColumns::age, ColumnUse::internal>{"age"},
    Column<&BoidColumns::id, ColumnUse::identity>{"id"},
    Column<&BoidColumns::x, ColumnUse::required>{"x"},
    Column<&BoidColumns::y, ColumnUse::required>{"y"},
    Column<&BoidColumns::vx, ColumnUse::required>{"vx"},
    Column<&BoidColumns::vy, ColumnUse::required>{"vy"},
    Column<&BoidColumns::z, ColumnUse::optional>{"z"},
    Column<&BoidColumns::vz, ColumnUse::optional>{"vz"},
    Column<&BoidColumns::born, ColumnUse::history>{"born"},
    Column<&BoidColumns::leader, ColumnUse::internal>{"leader"},
};
inline constexpr std::size_t column_count = std::tuple_size_v<decltype(column_table)>;
static_assert(sizeof(BoidColumns) == (column_count + 1) * sizeof(PaddedColumn),
              "each member of BoidColumns needs a row in column_table");

/// Calls `visit(column)` for each row of the table that has one of these uses, or for every row.
template <ColumnUse... Uses, class Visit>
void for_each_column(Visit visit) {
  const auto visit_if_wanted = [&]<class Row>(Row column) {
    if constexpr (sizeof...(Uses) == 0 || ((Row::use == Uses) || ...)) visit(column);
  };
  std::apply([&](auto... columns) { (visit_if_wanted(columns), ...); }, column_table);
}

/// The same for the floats that users see.
template <class Visit>
void for_each_public_column(Visit visit) {
  for_each_column<ColumnUse::required, ColumnUse::optional>(visit);
}

/// Calls `visit(values)` for each column and each variable that is not empty.
template <class Visit>
void for_each_filled_column(BoidColumns& boids, Visit visit) {
  for_each_column([&](auto column) {
    if (!column.of(boids).empty()) visit(column.of(boids));
  });
  for (Variable& each : boids.variables) {
    if (!each.values.empty()) visit(each.values);
  }
}

inline void BoidColumns::add(std::uint32_t new_id, Vec3 at, Vec3 moving, bool with_depth) {
  const std::size_t row = size();
  id.push_back(new_id);
  resize(row + 1);
  if (with_depth) {
    z.resize(row + 1);
    vz.resize(row + 1);
  }
  set_position(row, at);
  set_velocity(row, moving);
}

inline void BoidColumns::append(const BoidColumns& from, std::size_t first, std::size_t count) {
  for (const Variable& each : from.variables) {
    PaddedColumn& target = variable(each.name);
    target.insert(target.end(), each.values.data() + first, each.values.data() + first + count);
  }
  for_each_column([&, before = size()](auto column) {
    auto& target = column.of(*this);
    if (const auto& source = column.of(from); !source.empty()) {
      target.resize(before);
      target.insert(target.end(), source.data() + first, source.data() + first + count);
    }
  });
  resize(size());
}

inline void BoidColumns::resize(std::size_t count) {
  for_each_column([&](auto column) {
    auto& values = column.of(*this);
    if (column.use == ColumnUse::required || !values.empty()) values.resize(count);
  });
  for (Variable& each : variables) each.values.resize(count, not_given);
}

template <class Predicate>
void BoidColumns::remove_if(Predicate is_removed) {
  std::size_t kept = 0;
  for (std::size_t first = 0, end = 0; first < size(); first = ++end) {
    while (end < size() && !is_removed(end)) ++end;
    if (kept < first) {
      for_each_filled_column(*this, [&](auto& values) {
        std::copy(values.data() + first, values.data() + end, values.data() + kept);
      });
    }
    kept += end - first;
  }
  resize(kept);
}

inline bool BoidColumns::has_even_columns() const {
  bool even = std::ranges::all_of(
      variables, [this](const Variable& each) { return each.values.size() == size(); });
  for_each_column([&](auto column) {
    const std::size_t length = column.of(*this).size();
    even = even && (length == size() || (length == 0 && column.use != ColumnUse::required));
  });
  return even;
}

}  // namespace boids
