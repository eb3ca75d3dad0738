#include "client/sdk/transfer.hpp"

#include "common/wire/boids.hpp"

namespace boids::sdk {

Result<Export> export_boids(Client& client) {
  Export result;
  while (true) {
    v1::Request request;
    request.mutable_export_boids()->set_offset(static_cast<std::uint32_t>(result.boids.size()));
    const auto reply = client.call(request);
    if (!reply) return reply.error();
    const v1::BoidChunk& chunk = reply->boid_chunk();
    if (auto added = wire::append_boids(chunk.boids(), result.boids); !added) return added.error();
    if (result.boids.size() >= chunk.total()) {
      result.boids.species_names.assign(chunk.species_names().begin(), chunk.species_names().end());
      result.tick = reply->tick();
      return result;
    }
    if (chunk.boids().x().empty()) return Error{"the server ended the export early"};
  }
}

Result<v1::Reply> import_boids(Client& client, const BoidTable& boids) {
  for (std::size_t offset = 0;; offset += wire::chunk_boids) {
    v1::Request request;
    v1::ImportBoids& chunk = *request.mutable_import_boids();
    chunk.set_offset(static_cast<std::uint32_t>(offset));
    chunk.set_last(offset + wire::chunk_boids >= boids.size());
    wire::write_boids(boids, offset, wire::chunk_boids, *chunk.mutable_boids());
    for (const std::string& name : boids.species_names) chunk.add_species_names(name);
    auto reply = client.call(request);
    if (!reply || chunk.last()) return reply;
  }
}

}  // namespace boids::sdk
