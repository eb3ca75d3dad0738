// The requests that may be too large for one message: an import, and an edit of boids by id.
#include <algorithm>
#include <utility>

#include "common/core/text.hpp"
#include "common/wire/boids.hpp"
#include "common/wire/columns.hpp"
#include "server/gateway/decoding/decoder.hpp"

namespace boids::gateway {
namespace {

Result<> check_boid_limit(std::size_t boids, std::uint64_t limit) {
  if (boids <= limit) return Done{};
  return Error{"on this server a world holds at most " + counted(limit, "boid"), "boids",
               Error::Code::limit};
}

Result<> append_new_boids(const v1::Boids& boids, std::uint64_t limit, BoidTable& table) {
  TRY(check_boid_limit(table.size() + static_cast<std::size_t>(boids.x_size()), limit));
  return wire::append_boids(boids, table);
}

/// Unlike those of new boids, any of these columns but the ids may be empty.
Result<> append_changes(const v1::Boids& boids, BoidTable& table) {
  if (std::ranges::any_of(boids.species(), [](auto index) { return index >= max_species; }))
    return Error{"a species index must be below " + std::to_string(max_species), "changed"};
  table.id.insert(table.id.end(), boids.id().begin(), boids.id().end());
  bool is_even = true;
  const auto append = [&](const auto& field, auto& values) {
    values.insert(values.end(), field.begin(), field.end());
    is_even = is_even && (values.empty() || values.size() == table.id.size());
  };
  for_each_public_column(
      [&](auto column) { append(wire::field_of(boids, column), column.of(table)); });
  append(boids.species(), table.species);
  TRY(wire::read_variables(boids.variables(), max_variables, table));
  for (const Variable& each : table.variables)
    is_even = is_even && each.values.size() == table.id.size();
  if (is_even) return Done{};
  return Error{"each column of the changed boids must be empty, or as long as their ids",
               "changed"};
}

Result<std::vector<std::string>> species_names_of(const auto& chunk) {
  if (std::cmp_greater(chunk.species_names_size(), max_species))
    return Error{"a request names at most " + std::to_string(max_species) + " species",
                 "species_names"};
  return std::vector(chunk.species_names().begin(), chunk.species_names().end());
}

}  // namespace

Result<Decoded> Decoder::add_chunk(const v1::ImportBoids& chunk, std::uint64_t boid_limit) {
  BoidTable boids = std::exchange(import_, {});  // Any error abandons the import.
  if (chunk.offset() == 0) boids = {};
  if (chunk.offset() != boids.size()) {
    return Decoded(
        session::Refusal{{"this chunk starts at boid " + std::to_string(chunk.offset()) + ", but " +
                              std::to_string(boids.size()) +
                              " came before it on this connection; start the import again",
                          "offset"}});
  }
  TRY(append_new_boids(chunk.boids(), boid_limit, boids));
  if (!chunk.last()) {
    import_ = std::move(boids);
    return Decoded(Incomplete{});
  }
  boids.species_names = TRY(species_names_of(chunk));
  return Decoded(session::Edit(session::Import{std::move(boids), chunk.keep_counts()}));
}

Result<Decoded> Decoder::add_chunk(const v1::EditBoids& chunk, std::uint64_t boid_limit) {
  sim::BoidEdit all = std::exchange(edit_, {});  // Any error abandons the edit.
  const std::uint32_t before = std::exchange(edit_chunks_, 0);
  if (chunk.chunk() == 0) {
    all = {};
  } else if (chunk.chunk() != before) {
    return Decoded(session::Refusal{
        {"this chunk should follow " + counted(chunk.chunk(), "other") + ", but " +
             std::to_string(before) + " came before it on this connection; start the edit again",
         "chunk"},
        session::EditBoids::request});
  }
  if (!chunk.added().id().empty()) return Error{"the server chooses the ids of new boids", "added"};
  TRY(append_changes(chunk.changed(), all.changed));
  all.removed.insert(all.removed.end(), chunk.removed().begin(), chunk.removed().end());
  TRY(check_boid_limit(all.changed.id.size() + all.removed.size(), boid_limit));
  TRY(append_new_boids(chunk.added(), boid_limit, all.added));
  if (chunk.more()) {
    edit_ = std::move(all);
    edit_chunks_ = chunk.chunk() + 1;
    return Decoded(Incomplete{});
  }
  all.changed.species_names = all.added.species_names = TRY(species_names_of(chunk));
  all.removes_others = chunk.remove_others();
  return Decoded(session::Edit(session::EditBoids{std::move(all)}));
}

}  // namespace boids::gateway
