#include "client/viewer/sound/speaker.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include <AL/alc.h>
#include <SFML/Audio/SoundStream.hpp>

#include "common/core/os/system.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

Synth::Controls mood_of(const sdk::Scene& scene, const sdk::Replica& replica) {
  // In body radii for each sixtieth of a second, so that a world's units do not matter.
  const float speed = scene.readings.mean_speed() *
                      static_cast<float>(wire::speed_of(replica.policy)) /
                      replica.layout.boid_radius();
  const float order = std::max(scene.readings.polarization(), scene.readings.milling());
  return {speed > 0 ? 1 - 1 / (speed + 1) : 0, order > 0 ? std::min(order, 1.0F) : 0};
}

}  // namespace

/// SFML asks for samples on a thread of its own.
class Speaker::Stream final : public sf::SoundStream {
 public:
  Stream() { initialize(1, Synth::sample_rate); }
  ~Stream() override { stop(); }

  template <class Change>
  void change(Change apply) {
    const std::lock_guard lock(mutex_);
    apply(synth_);
  }

 private:
  bool onGetData(Chunk& chunk) override {
    change([this](Synth& synth) { synth.render(samples_); });
    chunk = {samples_.data(), samples_.size()};
    return true;
  }
  void onSeek(sf::Time /*offset*/) override {}

  std::mutex mutex_;
  Synth synth_;
  std::array<std::int16_t, 1024> samples_{};
};

Speaker::Speaker() = default;
Speaker::~Speaker() = default;

bool Speaker::open() {
  if (!std::exchange(has_tried_, true)) {
    // ALSA and OpenAL print many lines while they look for a device.
    const SilencedStderr hushed;
    // SFML cannot say whether it found a device, and without one it fails at every call.
    if (ALCdevice* const device = alcOpenDevice(nullptr)) {
      alcCloseDevice(device);
      stream_ = std::make_unique<Stream>();
    }
  }
  return stream_ != nullptr;
}

void Speaker::hear(const sdk::Scene& scene, const sdk::Replica& replica, float volume, Time now) {
  const bool follows = last_ && last_->epoch == scene.epoch && scene.tick >= last_->tick;
  // New boids without an event are only replacements for dead ones, and make no sound.
  // In a game they come and go all the time, and its tunes take their place.
  const bool chirps = follows && !replica.has_game();
  const bool spawned =
      chirps && scene.sequence != last_->sequence && scene.total_boids > last_->total_boids;
  const bool killed = chirps && scene.readings.kills() > last_->readings.kills();
  if (follows && scene.tick != last_->tick) last_tick_ = now;
  last_ = scene.readings.population().empty() ? std::nullopt : std::optional<sdk::Moment>(scene);

  Synth::Controls controls = mood_of(scene, replica);
  controls.volume = volume;
  controls.flying =
      !scene.paused && scene.total_boids > 0 && now < last_tick_ + std::chrono::milliseconds(500);
  const std::optional<Tune> tune = cues_.next(replica, scene, now);
  if (volume > 0 && (controls.flying || spawned || killed || tune) && open()) {
    last_sound_ = std::max(last_sound_, tune ? now + std::chrono::seconds(1) : now);
    if (stream_->getStatus() != Stream::Playing) stream_->play();
  }
  if (!stream_) return;
  stream_->change([&](Synth& synth) {
    synth.set(controls);
    if (spawned && volume > 0) synth.chirp_spawn();
    if (killed && volume > 0) synth.chirp_kill();
    if (tune && volume > 0) synth.play(*tune);
  });
  rest_if_silent(now);
}

void Speaker::hush(Time now) {
  if (!stream_) return;
  stream_->change([](Synth& synth) { synth.stop_flying(); });
  rest_if_silent(now);
}

void Speaker::rest_if_silent(Time now) {
  if (now > last_sound_ + std::chrono::seconds(1) && stream_->getStatus() == Stream::Playing)
    stream_->stop();
}

}  // namespace boids::viewer
