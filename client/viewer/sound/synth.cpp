#include "client/viewer/sound/synth.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "common/core/hash.hpp"

namespace boids::viewer {
namespace {

constexpr float sample_seconds = 1.0F / Synth::sample_rate;

/// Advances an oscillator, whose phase is in turns.
float next_of_sine(float& phase, float hertz) {
  phase += hertz * sample_seconds;
  phase -= std::floor(phase);
  return std::sin(2 * std::numbers::pi_v<float> * phase);
}

/// It snaps to its target when close, since arithmetic on tiny (denormal) numbers is slow.
void glide(float& value, float goal, float seconds) {
  value = std::abs(goal - value) < 1e-3F ? goal : value + (goal - value) * sample_seconds / seconds;
}

}  // namespace

void Synth::start(Chirp& chirp) {
  // A stream of spawns becomes a patter, and no note is cut off with a click.
  if (chirp.age >= chirp.seconds) chirp.age = chirp.phase = 0;
}

void Synth::play(Tune tune) {
  std::erase_if(notes_, [](const Chirp& each) { return each.age >= each.seconds; });
  // Pitches are in semitones above the C of 523 Hz.
  const auto add = [this](float pitch, float delay, float seconds, float gain) {
    const float hertz = 523.25F * std::exp2(pitch / 12);
    notes_.push_back({hertz, hertz, seconds, gain, -delay});
  };
  switch (tune) {
    case Tune::count:
      return add(0, 0, 0.3F, 0.4F);
    case Tune::start:
      add(7, 0, 0.8F, 0.2F);
      return add(12, 0, 0.8F, 0.35F);
    case Tune::score:
      return add(19, 0, 0.08F, 0.12F);
    case Tune::hurry:
      return add(7, 0, 0.16F, 0.35F);
    case Tune::fanfare:
      for (float delay = 0; const float pitch : {-5.0F, 0.0F, 4.0F, 7.0F})
        add(pitch, std::exchange(delay, delay + 0.13F), 0.35F, 0.3F);
      for (const float pitch : {0.0F, 4.0F, 7.0F, 12.0F}) add(pitch, 0.58F, 1.3F, 0.17F);
  }
}

float Synth::next_of(Chirp& chirp) {
  if (chirp.age >= chirp.seconds) return 0;
  const float part = (chirp.age += sample_seconds) / chirp.seconds;
  if (part < 0) return 0;
  const float envelope = std::min(chirp.age / 0.005F, 1.0F) * (1 - part) * (1 - part);
  return chirp.gain * envelope *
         next_of_sine(chirp.phase, std::lerp(chirp.from_hertz, chirp.to_hertz, part));
}

float Synth::next_of_chord() {
  struct Voice {
    float ratio;
    float drift;  ///< Of its pitch, in a flock with no order at all.
    float gain;
  };
  static constexpr std::array<Voice, 6> voices{{{1, 0, 1},
                                                {1, 0.02F, 0.35F},
                                                {1.5F, -0.03F, 0.4F},
                                                {2, 0.035F, 0.3F},
                                                {2.5F, -0.04F, 0.12F},
                                                {3, 0.05F, 0.08F}}};
  const float root = 110 * std::exp2(1.5F * pace_);
  const float disorder = 1 - order_;
  float sum = 0;
  for (std::size_t i = 0; i < voices.size(); ++i) {
    // Never quite in tune, so that the chord keeps breathing.
    const float hertz = root * voices[i].ratio * (1 + voices[i].drift * (0.04F + disorder));
    sum += voices[i].gain * next_of_sine(phases_[i], hertz);
  }
  const float noise = static_cast<float>(mix32(++draws_)) * 0x1p-31F - 1;
  const float brightness = 0.05F + 0.12F * pace_;
  wind_[0] += (noise - wind_[0]) * brightness;
  wind_[1] += (wind_[0] - wind_[1]) * brightness;
  return sum * (0.4F + 0.6F * order_) + 7 * wind_[1] * disorder;
}

void Synth::render(std::span<std::int16_t> samples) {
  for (std::int16_t& sample : samples) {
    glide(pace_, wanted_.pace, 0.3F);
    glide(order_, wanted_.order, 0.3F);
    glide(level_, wanted_.flying ? 1 : 0, 0.12F);
    glide(volume_, wanted_.volume, 0.03F);
    const float chord = level_ > 0 || wanted_.flying ? 0.04F * level_ * next_of_chord() : 0;
    float mixed = chord + next_of(spawn_) + next_of(kill_);
    for (Chirp& note : notes_) mixed += next_of(note);
    sample = static_cast<std::int16_t>(std::clamp(volume_ * mixed, -1.0F, 1.0F) * 32767);
  }
}

}  // namespace boids::viewer
