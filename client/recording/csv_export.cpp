#include "client/recording/exports.hpp"
#include "common/core/text.hpp"
#include "common/csv/boid_writer.hpp"

namespace boids::recording {
namespace {

/// Those that only some recordings have.
struct CsvColumns {
  bool depth = false;
  bool colour = false;
  bool size = false;
};

/// A world can gain its depth or its formulas long after the recording began.
CsvColumns columns_of(EntryReader& reader) {
  CsvColumns columns;
  for (std::uint64_t position = 0; const auto entry = reader.next_from(position);) {
    const v1::CompactBoids& compact = entry->snapshot().compact();
    const v1::Boids& plain = entry->snapshot().plain();
    columns.depth = columns.depth || compact.has_depth() || !plain.z().empty();
    columns.colour = columns.colour || compact.has_shades() || !plain.shades().empty();
    columns.size = columns.size || compact.has_sizes() || !plain.sizes().empty();
  }
  return columns;
}

void write_scene(const RecordedScene& recorded, CsvColumns columns, OutputFile& file) {
  const sdk::Scene& scene = recorded.scene;
  BoidTable boids;
  for (const v1::Species& each : recorded.replica->layout.species())
    boids.species_names.push_back(each.name());
  boids.resize(scene.boids.size());
  boids.id.resize(boids.size());
  boids.species.resize(boids.size());
  boids.z = boids.vz = PaddedColumn(columns.depth ? boids.size() : 0);
  for (std::size_t row = 0; row < boids.size(); ++row) {
    const sdk::Body& boid = scene.boids[row];
    boids.set_position(row, boid.at);
    boids.set_velocity(row, boid.velocity);
    boids.id[row] = boid.id;
    boids.species[row] = boid.species;
  }
  const std::function<std::string(std::size_t)> look_of = [&](std::size_t row) {
    const sdk::Body& boid = scene.boids[row];
    return (columns.colour ? ",#" + hex_text(recorded.colour_of(boid), 6) : "") +
           (columns.size ? "," + number_text(boid.scale()) : "");
  };
  csv::write_rows(number_text(to_seconds(recorded.recorded_at)) + "," +
                      std::to_string(scene.epoch) + "," + std::to_string(scene.tick) + ",",
                  boids, columns.depth, file, columns.colour || columns.size ? look_of : nullptr);
}

}  // namespace

Exported write_csv(const Selection& selection, OutputFile& file) {
  const CsvColumns columns = columns_of(selection.reader());
  csv::write_header("time,epoch,tick,", {}, columns.depth, file,
                    std::string(columns.colour ? ",colour" : "") + (columns.size ? ",size" : ""));
  Exported exported;
  exported.summary = selection.for_each([&](const RecordedScene& recorded) {
    write_scene(recorded, columns, file);
    ++exported.snapshots;
    exported.boids += recorded.scene.boids.size();
  });
  return exported;
}

}  // namespace boids::recording
