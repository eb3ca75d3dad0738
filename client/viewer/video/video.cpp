#include "client/viewer/video/video.hpp"

#include <cmath>

#include <fmt/format.h>

#include "client/recording/summary.hpp"
#include "client/viewer/draw/painter.hpp"
#include "client/viewer/framing.hpp"
#include "client/viewer/video/frame_sink.hpp"
#include "common/cli/command_line.hpp"
#include "common/cli/progress.hpp"
#include "common/core/os/signals.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

/// Plays a film, with the camera and the look that a window would have.
class Projector {
 public:
  Projector(recording::Player& player, const Options& options, const Preferences& preferences)
      : player_(player), preferences_(preferences), camera_(options.view) {}

  Result<> prepare(Placement size) {
    if (canvas_.create(size.width, size.height)) return painter_.prepare(preferences_);
    return Error{fmt::format("cannot draw {}x{} pixels here; the longest side is {}", size.width,
                             size.height, sf::Texture::getMaximumSize())};
  }

  void go_to(double tick) {
    scene_ = &player_.scene_at(time_of_ticks(tick_ = tick));
    const sf::Vector2f size(canvas_.getSize());
    framing_.place(camera_, player_.replica(), *scene_, {{}, {size.x, size.y}});
    framing_.steer(camera_, player_.replica(), *scene_, preferences_, std::nullopt);
  }

  /// Goes there by every tick that its trails will show, so that they look the same at any frame
  /// rate.
  void run_up_to(double tick) {
    const double first = std::max(tick_ + 1, tick - 2 * ticks_per_second * preferences_.trails);
    for (int passed = 0; painter_.has_trails() && first + passed < tick - 0.25; ++passed) {
      go_to(first + passed);
      pass();
    }
    go_to(tick);
  }
  std::uint64_t cuts() const { return player_.cuts(); }

  void pass() { painter_.pass(context()); }
  sf::Image paint() {
    painter_.paint(canvas_, context());
    canvas_.display();
    return canvas_.getTexture().copyToImage();
  }

 private:
  DrawContext context() {
    suggested_ = with_suggestions(preferences_, player_.replica());
    return {player_.replica(), *scene_, camera_, suggested_, no_marks_, {}};
  }

  recording::Player& player_;
  const Preferences& preferences_;
  sf::RenderTexture canvas_;
  Painter painter_;
  Camera camera_;
  Framing framing_;
  Preferences suggested_;
  Marks no_marks_;
  double tick_ = 0;
  const sdk::Scene* scene_ = nullptr;
};

Result<> render_frames(Projector& projector, std::uint64_t frames, const VideoOptions& video,
                       const Preferences& preferences, FrameSink& sink) {
  const double start = video.excerpt.start.value_or(0) * ticks_per_second;
  const double step = ticks_per_second / video.rate();
  const double open = video.shutter.value_or(0) * step;
  // At sixteen to a tick, a boid of the usual speed leaves an even smear at a zoom of 4.
  const int pictures =
      static_cast<int>(std::clamp<double>(std::ceil(16 * open), 1, Exposure::max_pictures));
  // Trails, banking and a camera that follows all come from what went before the start.
  const double first_followed = start - (2 * preferences.trails + 1) * ticks_per_second;
  cli::Progress progress(frames, cli::Progress::Shown::on_a_terminal);
  Exposure exposure;
  for (auto frame = -static_cast<std::int64_t>(start / step); std::cmp_less(frame, frames);
       ++frame) {
    const double tick = start + static_cast<double>(frame) * step;
    if (tick < first_followed) {
      projector.go_to(tick);
      continue;
    }
    if (stop_requested()) return Error{"interrupted"};
    projector.run_up_to(tick);
    const std::uint64_t cuts = projector.cuts();
    for (int picture = 0; picture < pictures; ++picture) {
      if (picture > 0) projector.go_to(tick + open * picture / pictures);
      // The shutter closes at a cut.
      frame >= 0 && projector.cuts() == cuts ? exposure.add(projector.paint()) : projector.pass();
    }
    if (frame < 0) continue;
    progress.show(static_cast<std::uint64_t>(frame), "frame " + std::to_string(frame));
    TRY(sink.add(exposure.develop(preferences.background.is_transparent)));
  }
  return sink.finish();
}

/// Empty unless the film is much shorter or longer than the recording took.
std::string pace_text(const recording::Span& span, Duration recorded) {
  const double film = to_seconds(span.film_length);
  if (std::abs(film - to_seconds(recorded)) < 0.25 + 0.1 * film) return "";
  return fmt::format(
      "a video has 60 ticks to a second, so this recording of {:.2f} seconds makes {:.2f}; "
      "'boids-server simulate --record' takes every tick, however heavy the world is",
      to_seconds(recorded), film);
}

}  // namespace

double VideoOptions::rate() const {
  const double given = frames_per_second.value_or(30);
  for (const double whole : {24, 30, 60}) {
    // These are what people mean by 23.976, 29.97 and 59.94.
    if (std::abs(given - whole / 1.001) < 0.005) return whole / 1.001;
  }
  return given;
}

Result<> render_video(recording::Player& player, const VideoOptions& video, const Options& options,
                      const Preferences& preferences) {
  const recording::Span span = TRY(recording::span_of(video.excerpt, player.reader()));
  const Placement size = options.window.value_or(Placement{1280, 720});
  Projector projector(player, options, preferences);
  TRY(projector.prepare(size));
  const bool is_transparent = preferences.background.is_transparent;
  const auto sink =
      TRY(FrameSink::open(video.path, {{size.width, size.height}, video.rate(), is_transparent}));
  for (const std::string& text :
       {pace_text(span, player.reader().length()), recording::shortfall_text(span)}) {
    if (!text.empty()) cli::warn(text);
  }

  const auto frames = static_cast<std::uint64_t>(
      std::max(std::round(to_seconds(span.length()) * video.rate()), 1.0));
  catch_stop_signals(std::chrono::seconds(1));
  // Ctrl-C reaches ffmpeg too, whose failure is then not the cause.
  if (const auto rendered = render_frames(projector, frames, video, preferences, *sink); !rendered)
    return stop_requested() ? Error{"interrupted; no file was replaced"} : rendered.error();
  if (const std::string faults = recording::faults_text(player.reader()); !faults.empty())
    cli::warn(printable(options.recording) + ": " + faults);
  cli::print_summary(fmt::format("wrote {} of {}x{} to {}, as {}{}", counted(frames, "frame"),
                                 size.width, size.height, printable(video.path), sink->codec(),
                                 is_transparent ? " with alpha" : ""),
                     sink->is_stdout());
  return Done{};
}

}  // namespace boids::viewer
