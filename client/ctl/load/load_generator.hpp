#pragma once

#include <optional>

#include "client/sdk/client.hpp"

namespace boids::ctl {

/// Many real viewers, for measuring a server.
struct Load {
  sdk::Client::Options client;
  std::size_t viewers = 1;
  Duration duration{};
  /// With it, each viewer circles over its own square of this side, instead of seeing the whole
  /// world.
  std::optional<float> window{};
  /// Each viewer is instead a player of the world's game on a phone: it steers 20 times a second,
  /// and its view follows its creature.
  bool plays = false;
  /// How many of them decode, at least one. The others see the whole world, and only count their
  /// snapshots and bytes.
  std::size_t decoders = SIZE_MAX;
};

struct LoadReport {
  double snapshots_per_second = 0;  ///< Of the slowest viewer.
  double boids_per_snapshot = 0;
  double bits_per_boid = 0;  ///< Counting every byte that the sockets received.
  /// From sending a command until a viewer has decoded a snapshot that shows it. None if the role
  /// may send no command.
  std::optional<double> command_p99_ms;
  double ticks_per_second = 0;
  double kbit_per_second = 0;        ///< Of the viewer that got the most.
  std::size_t fewest_creatures = 0;  ///< In any snapshot.
  /// From a player's input until it has decoded a snapshot in which its creature has begun to turn.
  std::optional<double> turn_p95_ms{};
};

/// Connects the viewers, lets them settle, and then measures for the duration. Four times a second
/// it sets measure.cell to the value that it has, which changes nothing.
Result<LoadReport> run_load(const Load& load);

}  // namespace boids::ctl
