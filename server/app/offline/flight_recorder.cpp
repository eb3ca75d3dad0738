#include "server/app/offline/flight_recorder.hpp"

#include <algorithm>

#include "common/cli/command_line.hpp"
#include "common/core/text.hpp"
#include "common/recording/format.hpp"
#include "common/wire/messages.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/session/protocol/games.hpp"
#include "server/sim/edits/timeline.hpp"

namespace boids::app {
namespace {

/// Enough for a 4K screen at the camera's zoom, and for a boid that has a radius of 64 pixels.
double pixels_per_unit_for(const sim::Settings& settings) {
  const float side = std::max(settings.width, settings.height);
  return std::max(3840 * settings.view_zoom / side,
                  64 / std::max(settings.boid_radius, side / 1e5F));
}

}  // namespace

Result<std::unique_ptr<FlightRecorder>> FlightRecorder::start(OutputFile& file,
                                                              const sim::World& world,
                                                              const sim::Workers& workers) {
  v1::RecordingStart start;
  start.set_session(printable(world.scenario.name));
  *start.mutable_parameters() = session::described_parameters();
  auto writer = TRY(recording::EntryWriter::start(file, std::move(start)));
  return std::make_unique<FlightRecorder>(std::move(writer), workers);
}

void FlightRecorder::add_news(const sim::World& world) {
  v1::Update now;
  *now.mutable_layout() = session::layout_of(world);
  session::describe_game(world, now);
  v1::RecordingEntry entry;
  v1::Event& event = *entry.mutable_event();
  *event.mutable_update() = session::difference(layout_and_game_, now);
  layout_and_game_ = std::move(now);
  if (world.tick == first_tick_) {
    scenario_ = world.scenario;
    return;
  }
  if (scenario_.settings != world.settings() || scenario_.things != world.scenario.things) {
    session::describe(sim::difference(scenario_, world.scenario), world, *event.mutable_update());
    scenario_.settings = world.settings();
    scenario_.things = world.scenario.things;
  }
  const auto& cues = world.scenario.cues;
  const auto cue = std::ranges::find_if(cues, [&](auto& each) { return sim::is_due(each, world); });
  if (cue == cues.end() && event.update().ByteSizeLong() == 0) return;
  event.set_sequence(++events_);
  event.set_tick(world.tick);
  event.set_quiet(cue == cues.end());
  if (cue != cues.end()) event.set_summary(session::cue_summary(cue->tick));
  *event.mutable_feed_line() = wire::feed_line_of(event);
  writer_.write(time_, std::move(entry));
}

void FlightRecorder::add(const sim::World& world) {
  if (!first_tick_) first_tick_ = world.tick;
  time_ = time_of_ticks(static_cast<double>(world.tick - *first_tick_));
  add_news(world);
  if (writer_.is_section_due(time_)) {
    v1::Update state = session::describe(world);
    session::describe_game(world, state);
    writer_.begin_section(time_, std::move(state));
    take_.shown.reset();
  }
  // The world outlives the source, which therefore need not own a copy.
  const stream::SnapshotSource source{.world = {std::shared_ptr<void>(), &world},
                                      .sequence = events_,
                                      .time = Time() + time_,
                                      .ticks_per_second = ticks_per_second,
                                      .means = sim::variable_means(world),
                                      .zones = sim::zone_counts(world)};
  v1::RecordingEntry entry;
  *entry.mutable_snapshot() = streams_.whole_world(source, pixels_per_unit_for(world.settings()),
                                                   recording::max_boids, take_);
  writer_.write(time_, std::move(entry));
  if (world.boid_count() > recording::max_boids && !std::exchange(has_warned_, true))
    cli::warn("a recording holds at most " + counted(recording::max_boids, "boid") +
              ", so this one has a steady sample");
}

}  // namespace boids::app
