#include "client/viewer/video/video.hpp"

#include <cmath>

#include <fmt/format.h>

#include "client/recording/summary.hpp"
#include "client/viewer/draw/painter.hpp"
#include "client/viewer/framing.hpp"
#include "common/cli/command_line.hpp"
#include "common/cli/progress.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

Result<> render_frames(recording::Player& player, sf::RenderTexture& canvas, std::uint64_t frames,
                       double rate, const Options& options, const Preferences& preferences,
                       FrameSink& sink) {
  Painter painter;
  TRY(painter.prepare(preferences));
  Camera camera(options.view);
  Framing framing;
  const Marks no_marks;
  const sf::Vector2f size(canvas.getSize());
  cli::Progress progress(frames, cli::Progress::Shown::on_a_terminal);
  for (std::uint64_t frame = 0; frame < frames; ++frame) {
    progress.show(frame, "frame " + std::to_string(frame));
    const sdk::Scene& scene = player.scene_at(from_seconds(static_cast<double>(frame) / rate));
    const sdk::Replica& replica = player.replica();
    framing.place(camera, replica, scene, {{}, {size.x, size.y}});
    framing.steer(camera, replica, scene, preferences, std::nullopt);
    painter.paint(canvas,
                  {replica, scene, camera, with_suggestions(preferences, replica), no_marks, {}});
    canvas.display();
    TRY(sink.add(canvas.getTexture().copyToImage()));
  }
  return sink.finish();
}

}  // namespace

Result<> render_video(recording::Player& player, const VideoOptions& video, const Options& options,
                      const Preferences& preferences) {
  const Placement size = options.window.value_or(Placement{1280, 720});
  sf::RenderTexture canvas;
  if (!canvas.create(size.width, size.height)) {
    return Error{fmt::format("cannot draw {}x{} pixels here; the longest side is {}", size.width,
                             size.height, sf::Texture::getMaximumSize())};
  }
  const double whole = to_seconds(player.reader().length());
  const double seconds = std::min(video.seconds.value_or(whole), whole);
  if (video.seconds.value_or(0) > whole + 0.1)
    cli::warn("the recording ends at " + recording::time_text(player.reader().length()) +
              ", and so does the video");
  const double rate = video.frames_per_second.value_or(30);
  const auto frames = static_cast<std::uint64_t>(std::max(std::round(seconds * rate), 1.0));

  const auto sink = TRY(FrameSink::open(video.path, canvas.getSize(), rate));
  TRY(render_frames(player, canvas, frames, rate, options, preferences, *sink));
  if (const std::string faults = recording::faults_text(player.reader()); !faults.empty())
    cli::warn(printable(options.recording) + ": " + faults);
  cli::print_summary(fmt::format("wrote {} of {}x{} to {}", counted(frames, "frame"), size.width,
                                 size.height, printable(video.path)),
                     sink->is_stdout());
  return Done{};
}

}  // namespace boids::viewer
