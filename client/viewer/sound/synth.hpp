#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace boids::viewer {

enum class Tune : std::uint8_t { count, start, score, hurry, fanfare };

/// The flock as sound. A soft chord rises with the flock's speed. In an ordered flock it is in
/// tune; in a disordered one it beats, and wind comes up.
class Synth {
 public:
  static constexpr unsigned sample_rate = 22'050;

  struct Controls {
    float pace = 0;   ///< From 0, still, toward 1.
    float order = 0;  ///< From 0 to 1.
    bool flying = false;
    float volume = 0;  ///< From 0 to 1.
  };

  /// The sound changes gradually to match.
  void set(const Controls& controls) { wanted_ = controls; }
  void stop_flying() { wanted_.flying = false; }
  /// A short note that rises.
  void chirp_spawn() { start(spawn_); }
  /// A short note that falls.
  void chirp_kill() { start(kill_); }
  /// Over any that are still playing.
  void play(Tune tune);

  void render(std::span<std::int16_t> samples);

 private:
  struct Chirp {
    float from_hertz;
    float to_hertz;
    float seconds;
    float gain;
    float age = 10;  ///< Below 0 it has yet to start.
    float phase = 0;
  };

  static void start(Chirp& chirp);
  static float next_of(Chirp& chirp);
  float next_of_chord();

  Controls wanted_;
  float pace_ = 0;
  float order_ = 0;
  float level_ = 0;
  float volume_ = 0;
  std::array<float, 6> phases_{};
  std::uint32_t draws_ = 0;
  std::array<float, 2> wind_{};
  Chirp spawn_{880, 1320, 0.12F, 0.16F};
  Chirp kill_{520, 130, 0.25F, 0.28F};
  std::vector<Chirp> notes_;
};

}  // namespace boids::viewer
