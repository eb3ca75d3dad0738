#include "client/recording/from_tracks.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "common/core/text.hpp"
#include "common/wire/boids.hpp"
#include "common/wire/messages.hpp"

namespace boids::recording {
namespace {

constexpr double usual_frames_per_second = 30;
/// Tracks with longer steps, as of a migration, would seem to stand still in real time.
constexpr double max_seconds_in_a_frame = 10;
constexpr double usual_world_size = 1600;
constexpr double max_track_seconds = 1e8;

/// Positions that would suit a world, such as pixels or a simulation's, stay as they are.
bool suits_a_world(const csv::Tracks::Bounds& box) {
  const double furthest = std::ranges::max(box.most);
  return std::ranges::min(box.least) >= 0 && furthest >= 100 && furthest <= 100'000 &&
         box.largest_extent() >= furthest / 2;
}

void choose_world(const csv::Tracks& tracks, Staging& staging) {
  const csv::Tracks::Bounds box = tracks.bounds(tracks.rows);
  const bool is_kept = suits_a_world(box);
  csv::Triple size{};
  for (std::size_t axis = 0; axis < (tracks.has_depth() ? 3 : 2); ++axis) {
    const double share = box.largest_extent() > 0 ? box.extent(axis) / box.largest_extent() : 1;
    size.at(axis) =
        is_kept
            ? std::max(box.most.at(axis) + std::min(box.least.at(axis), box.largest_extent() / 10),
                       box.largest_extent() / 8)
            : usual_world_size * std::max(share, 0.125);
    size.at(axis) = std::ceil(size.at(axis));
  }
  staging.placement = tracks.fitted_to(size);
  if (is_kept) {
    staging.placement = {.velocity_scale =
                             staging.placement.velocity_scale / staging.placement.scale};
  } else {
    staging.notes.push_back(
        fmt::format("the positions are centred, and scaled by {:.4g}", staging.placement.scale));
  }
  v1::Layout& layout = staging.replica.layout;
  layout.set_width(static_cast<float>(size[0]));
  layout.set_height(static_cast<float>(size[1]));
  if (tracks.has_depth()) layout.set_depth(static_cast<float>(size[2]));
  const bool are_few = tracks.rows.size() < 200 * tracks.times.size();
  layout.set_boid_radius(static_cast<float>(std::ranges::max(size) / (are_few ? 160 : 400)));
}

void choose_clock(const csv::Tracks& tracks, std::optional<double> frames_per_second,
                  Staging& staging) {
  const std::optional<double> stated = tracks.seconds_per_unit;
  if (!frames_per_second && tracks.is_timed_in_ticks) {
    staging.seconds_per_unit = 1.0 / 60;
  } else if (!frames_per_second && stated &&
             *stated * tracks.interval() <= max_seconds_in_a_frame) {
    staging.seconds_per_unit = *stated;
  } else if (frames_per_second || stated || tracks.interval() >= 1) {
    staging.seconds_per_unit =
        1 / (frames_per_second.value_or(usual_frames_per_second) * tracks.interval());
    if (!frames_per_second)
      staging.notes.emplace_back("it plays at 30 frames a second; --fps changes that");
  } else {
    staging.notes.emplace_back("its times are taken as seconds; --fps sets another pace");
  }
}

/// What the viewer plots. docs/models.md defines the measures.
v1::Readings readings_of(const BoidTable& boids, const std::vector<std::size_t>& moving) {
  const float share = 1 / static_cast<float>(std::max<std::size_t>(moving.size(), 1));
  Vec3 centre{};
  for (const std::size_t i : moving) centre += boids.position(i) * share;
  Vec3 heading{};
  Vec3 turning{};
  float speed = 0;
  for (const std::size_t i : moving) {
    heading += unit(boids.velocity(i));
    turning += cross(unit(boids.position(i) - centre), unit(boids.velocity(i)));
    speed += length(boids.velocity(i));
  }
  v1::Readings readings;
  readings.set_polarization(std::min(length(heading) * share, 1.0F));
  readings.set_milling(std::min(length(turning) * share, 1.0F));
  readings.set_mean_speed(speed * share);
  std::vector<std::uint32_t> population(std::max<std::size_t>(boids.species_names.size(), 1));
  for (std::size_t i = 0; i < boids.size(); ++i) ++population[boids.species_of(i)];
  readings.mutable_population()->Add(population.begin(), population.end());
  return readings;
}

}  // namespace

Result<Staging> stage_tracks(const csv::Tracks& tracks, std::optional<double> frames_per_second) {
  TRY(tracks.check_frames(max_recorded_animals));
  Staging staging;
  choose_world(tracks, staging);
  choose_clock(tracks, frames_per_second, staging);
  if (!((tracks.times.back() - tracks.times.front()) * staging.seconds_per_unit <=
        max_track_seconds)) {
    return Error{tracks.name + " would play for years: its times go from " +
                 number_text(tracks.times.front()) + " to " + number_text(tracks.times.back()) +
                 ", mostly in steps of " + number_text(tracks.interval())};
  }
  staging.replica.session = printable(std::filesystem::path(tracks.name).stem().string(), 64);
  staging.replica.layout.set_scenario("tracks");
  for (std::size_t i = 0; i < std::max<std::size_t>(tracks.species_names.size(), 1); ++i) {
    const bool is_named = i < tracks.species_names.size() && !tracks.species_names[i].empty();
    v1::Species& species = *staging.replica.layout.add_species();
    species.set_name(is_named ? printable(tracks.species_names[i], 64) : "boid");
    species.set_colour(species_colours.at(i));
    species.set_shape(v1::Species::SHAPE_ARROW);
  }
  return staging;
}

Result<> write_tracks(const csv::Tracks& tracks, const Staging& staging, Recorder& recorder) {
  const auto has_velocity = tracks.velocity_test();
  Time now{};
  for (std::size_t frame = 0; frame < tracks.times.size() && !recorder.failure(); ++frame) {
    const double time = tracks.times[frame];
    now = Time() + from_seconds((time - tracks.times.front()) * staging.seconds_per_unit);
    const std::span<const csv::Tracks::Row> rows = tracks.frame(frame);
    const BoidTable boids = tracks.boids(rows, staging.placement);
    std::vector<std::size_t> moving;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (has_velocity(rows[i])) moving.push_back(i);
    }
    v1::Snapshot snapshot;
    // Without ids, a viewer must not draw a path from one frame's first row to the next one's.
    snapshot.set_epoch(tracks.has_ids ? 0 : frame);
    const bool is_a_tick = tracks.is_timed_in_ticks && time >= 0 && time < 1e15;
    snapshot.set_tick(is_a_tick ? static_cast<std::uint64_t>(time) : frame);
    snapshot.set_time_us(wire::microseconds_of(now));
    snapshot.set_total_boids(static_cast<std::uint32_t>(boids.size()));
    snapshot.set_boids_in_view(snapshot.total_boids());
    wire::write_boids(boids, 0, boids.size(), *snapshot.mutable_plain());
    *snapshot.mutable_readings() = readings_of(boids, moving);
    recorder.add(snapshot, staging.replica, {}, now);
  }
  return recorder.finish(now);
}

}  // namespace boids::recording
