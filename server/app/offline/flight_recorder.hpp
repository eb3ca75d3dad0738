#pragma once

#include <memory>
#include <optional>

#include "common/recording/entry_writer.hpp"
#include "server/stream/streams.hpp"

namespace boids::app {

/// Writes a run as a recording with a snapshot for each tick, and 60 ticks to a second.
class FlightRecorder {
 public:
  /// The file and the workers must outlive it.
  static Result<std::unique_ptr<FlightRecorder>> start(OutputFile& file, const sim::World& world,
                                                       const sim::Workers& workers);
  FlightRecorder(recording::EntryWriter writer, const sim::Workers& workers)
      : writer_(std::move(writer)), streams_(workers) {}

  /// Call at the start and after each tick.
  void add(const sim::World& world);
  void finish() { writer_.write_end(time_); }

 private:
  void add_news(const sim::World& world);

  recording::EntryWriter writer_;
  stream::Streams streams_;
  stream::Streams::Take take_;
  std::optional<std::uint64_t> first_tick_;
  Duration time_{};
  std::uint64_t events_ = 0;
  bool has_warned_ = false;
  // What a reader knows so far.
  sim::Scenario scenario_;
  v1::Update layout_and_game_;
};

}  // namespace boids::app
