#include "common/wire/boids.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace boids::wire {
namespace {

template <class Column, class Field>
void write_column(const Column& column, std::size_t first, std::size_t count, Field* out) {
  if (first >= column.size()) return;
  out->Add(column.data() + first, column.data() + first + std::min(count, column.size() - first));
}

Result<> check(const v1::Boids& boids, const BoidTable& table) {
  const int count = boids.x_size();
  const auto fits = [&](int size) { return size == count || size == 0; };
  if (boids.y_size() != count || boids.vx_size() != count || boids.vy_size() != count ||
      !fits(boids.id_size()) || !fits(boids.species_size())) {
    return Error{"the columns of boids differ in length", "boids"};
  }
  if (count > 0 && table.size() > 0 && boids.id().empty() != table.id.empty()) {
    return Error{"either every chunk of boids has ids, or none", "boids.id"};
  }
  if (table.size() + static_cast<std::size_t>(count) > max_boids) {
    return Error{"a world holds at most " + std::to_string(max_boids) + " boids", "boids",
                 Error::Code::limit};
  }
  for (const auto* column : {&boids.x(), &boids.y(), &boids.vx(), &boids.vy()}) {
    const auto bad = std::ranges::find_if(*column, [](float v) { return !std::isfinite(v); });
    if (bad != column->end()) {
      const auto row = table.size() + static_cast<std::size_t>(bad - column->begin());
      return Error{"a boid's position and velocity must be finite numbers, not NaN or infinity",
                   "boids", Error::Code::invalid, static_cast<std::uint32_t>(row)};
    }
  }
  if (std::ranges::any_of(boids.species(), [](auto index) { return index >= max_species; })) {
    return Error{"a species index must be below " + std::to_string(max_species), "boids.species"};
  }
  return Done{};
}

}  // namespace

void write_boids(const BoidTable& table, std::size_t first, std::size_t count, v1::Boids& out) {
  write_column(table.x, first, count, out.mutable_x());
  write_column(table.y, first, count, out.mutable_y());
  write_column(table.vx, first, count, out.mutable_vx());
  write_column(table.vy, first, count, out.mutable_vy());
  write_column(table.id, first, count, out.mutable_id());
  write_column(table.species, first, count, out.mutable_species());
}

Result<> append_boids(const v1::Boids& boids, BoidTable& table) {
  if (auto checked = check(boids, table); !checked) return checked;
  if (!boids.species().empty()) table.species.resize(table.size());
  for (const std::uint32_t index : boids.species()) {
    table.species.push_back(static_cast<std::uint8_t>(index));
  }
  table.x.insert(table.x.end(), boids.x().begin(), boids.x().end());
  table.y.insert(table.y.end(), boids.y().begin(), boids.y().end());
  table.vx.insert(table.vx.end(), boids.vx().begin(), boids.vx().end());
  table.vy.insert(table.vy.end(), boids.vy().begin(), boids.vy().end());
  table.id.insert(table.id.end(), boids.id().begin(), boids.id().end());
  if (!table.species.empty()) table.species.resize(table.size());
  return Done{};
}

}  // namespace boids::wire
