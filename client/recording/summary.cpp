#include "client/recording/summary.hpp"

#include <fmt/format.h>

#include "common/core/text.hpp"

namespace boids::recording {

void Summary::add(const RecordedScene& recorded) {
  const sdk::Scene& scene = recorded.scene;
  if (snapshots++ == 0) {
    first_tick = scene.tick;
    fewest_boids = scene.boids.size();
  }
  last_tick = scene.tick;
  if (epochs == 0 || last_epoch != scene.epoch) ++epochs;
  last_epoch = scene.epoch;
  fewest_boids = std::min(fewest_boids, scene.boids.size());
  most_boids = std::max(most_boids, scene.boids.size());
  largest_error = std::max(largest_error, recorded.largest_error);
  if (scene.boids_in_view < scene.total_boids) ++windowed;
  if (scene.boids.size() < scene.boids_in_view) ++sampled;
}

std::string Summary::precision_text() const {
  if (largest_error == 0) return "positions and velocities are exact";
  return "positions are within " + number_text(largest_error) +
         " units; velocities are estimates from the motion between snapshots";
}

std::string Summary::boids_text() const {
  const std::string range =
      (fewest_boids == most_boids ? "" : std::to_string(fewest_boids) + " to ") +
      counted(most_boids, "boid") + " a snapshot: ";
  const std::string of_all = " of " + counted(snapshots, "snapshot");
  std::vector<std::string> parts;
  if (windowed > 0)
    parts.push_back("only those in and near a viewer's window in " + std::to_string(windowed) +
                    of_all);
  if (sampled > 0) parts.push_back("a steady sample in " + std::to_string(sampled) + of_all);
  return range + (parts.empty() ? "every boid of the world" : joined(parts, ", and "));
}

std::string faults_text(const EntryReader& reader) {
  std::vector<std::string> faults;
  if (reader.is_cut()) faults.push_back("it was cut short at " + time_text(reader.length()));
  if (reader.skips() > 0)
    faults.push_back(counted(reader.skips(), "damaged part") + " had to be skipped");
  return joined(faults, ", and ");
}

std::string shortfall_text(const Span& span) {
  if (!span.is_cut_short()) return "";
  return fmt::format("the recording ends at {}, so this has only {:.2f} seconds",
                     time_text(span.film_length), to_seconds(span.length()));
}

std::string time_text(Duration time) {
  const std::int64_t tenths = time / std::chrono::milliseconds(100);
  return fmt::format("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10);
}

}  // namespace boids::recording
