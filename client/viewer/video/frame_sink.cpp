#include "client/viewer/video/frame_sink.hpp"

#include <deque>
#include <filesystem>
#include <future>
#include <thread>

#include <fmt/format.h>

#include "common/core/os/files.hpp"
#include "common/core/os/piped_program.hpp"
#include "common/core/text.hpp"
#include "common/tracing/pixels.hpp"

namespace boids::viewer {
namespace {

/// Compressing a frame takes longer than drawing it, so several are compressed at once.
class PngFolder final : public FrameSink {
 public:
  static Result<std::unique_ptr<FrameSink>> open(const std::string& folder, const Format& format) {
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) return file_error("make the folder", folder, failure.value());
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      const std::string name = entry.path().filename();
      if (name.starts_with("frame-") && name.ends_with(".png"))
        return Error{printable(folder) +
                     " already holds frames; remove them, or choose another folder"};
    }
    return {std::make_unique<PngFolder>(folder, format)};
  }

  PngFolder(std::string folder, const Format& format)
      : folder_(std::move(folder)), format_(format) {}

  Result<> add(FramePixels frame) override {
    compressing_.push_back(
        std::async(std::launch::async, [this, pixels = std::move(frame)]() mutable {
          return tracing::png_of(std::move(pixels), format_.size.x, format_.is_transparent);
        }));
    return write_all_but(std::clamp(std::thread::hardware_concurrency(), 1U, 8U));
  }
  Result<> finish() override { return write_all_but(0); }
  std::string codec() const override { return "PNG"; }

 private:
  Result<> write_all_but(std::size_t newest) {
    for (; compressing_.size() > newest; compressing_.pop_front()) {
      const auto file = TRY(
          OutputFile::open(fmt::format("{}frame-{:06}.png", folder_, ++frames_), {"PNG", ".png"}));
      file->write(TRY(compressing_.front().get()));
      TRY(file->commit());
    }
    return Done{};
  }

  std::string folder_;
  Format format_;
  std::uint64_t frames_ = 0;
  std::deque<std::future<Result<std::string>>> compressing_;
};

using Arguments = std::vector<std::string>;

/// A way for ffmpeg to write a kind of file. Left to choose, it would fall back on a poor codec and
/// say nothing.
struct Encoder {
  std::string ending;
  std::string codec;
  std::string name;
  std::string pixels;  ///< Empty if the format has none that are so transparent.
  Arguments options;
};

/// For one kind of file, the best first.
std::vector<Encoder> encoders_for(const std::string& path, const FrameSink::Format& format) {
  const auto [width, height] = format.size;
  const bool alpha = format.is_transparent;
  // More players can show yuv420p, but in H.264 it needs even sides.
  const bool is_even = width % 2 == 0 && height % 2 == 0;
  const std::string h264_pixels = alpha ? "" : is_even ? "yuv420p" : "yuv444p";
  const std::string bit_rate =
      fmt::format("{:.0f}", std::min(0.4 * width * height * format.frames_per_second + 1e5, 2e8));
  std::vector<Encoder> all{
      {".mp4", "H.264", "libx264", h264_pixels, {"-crf", "18"}},
      {".mp4", "H.264", "libopenh264", h264_pixels, {"-b:v", bit_rate}},
      {".mov",
       alpha ? "ProRes 4444" : "ProRes 422 HQ",
       "prores_ks",
       alpha ? "yuva444p10le" : "yuv422p10le",
       {"-profile:v", alpha ? "4444" : "hq", "-qscale:v", "4"}},
      {".webm",
       "VP9",
       "libvpx-vp9",
       alpha ? "yuva420p" : "yuv420p",
       {"-crf", "22", "-b:v", "0", "-deadline", "realtime", "-cpu-used", "6", "-row-mt", "1"}},
      {".gif", "GIF", "gif", alpha ? "" : "pal8", {}}};
  const std::string name = path == standard_stream ? ".mp4" : lower_case(path);
  std::erase_if(all, [&](const Encoder& each) {
    // OpenH264 would drop an odd row or column.
    return !name.ends_with(each.ending) || (each.name == "libopenh264" && !is_even);
  });
  return all;
}

/// All but the output.
Arguments ffmpeg_command(const Encoder& encoder, const FrameSink::Format& format,
                         const std::string& log_level) {
  // A GIF has a palette for each frame, since one for all would keep the whole video in memory.
  const std::string filters =
      encoder.ending == ".gif"
          ? "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer"
          : "scale=out_color_matrix=bt709:out_range=tv,format=" + encoder.pixels +
                ",setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709";
  Arguments arguments{"ffmpeg",
                      "-loglevel",
                      log_level,
                      "-f",
                      "rawvideo",
                      "-pix_fmt",
                      format.is_transparent ? "rgba" : "rgb0",
                      "-video_size",
                      fmt::format("{}x{}", format.size.x, format.size.y),
                      "-framerate",
                      number_text(format.frames_per_second),
                      "-i",
                      "pipe:0",
                      "-vf",
                      filters,
                      "-fflags",
                      "+bitexact",
                      "-c:v",
                      encoder.name};
  arguments.insert(arguments.end(), encoder.options.begin(), encoder.options.end());
  return arguments;
}

/// The first that takes a blank frame.
Result<Encoder> working_encoder(const std::string& path, const FrameSink::Format& format) {
  const std::string way_out = "or give a folder for PNG files, such as --video frames/";
  const std::vector<Encoder> encoders = encoders_for(path, format);
  std::vector<std::string> names;
  for (const Encoder& encoder : encoders) {
    Arguments command = ffmpeg_command(encoder, format, "quiet");
    command.insert(command.end(), {"-f", "null", "-"});
    const auto trial = PipedProgram::start(std::move(command));
    if (trial.failed_with(Error::Code::not_found))
      return Error{"video files need ffmpeg, which is not on the PATH. Install it, " + way_out};
    if (!trial) return trial.error();
    if ((*trial)->write(std::string(std::size_t{4} * format.size.x * format.size.y, '\0')) &&
        (*trial)->finish())
      return encoder;
    names.push_back(encoder.name);
  }
  return Error{fmt::format("this ffmpeg cannot encode {} at {}x{}. Install one that has {}, {}",
                           encoders.front().codec, format.size.x, format.size.y,
                           joined(names, " or "), way_out)};
}

class Ffmpeg final : public FrameSink {
 public:
  static Result<std::unique_ptr<FrameSink>> open(const std::string& path, const Format& format) {
    const Encoder encoder = TRY(working_encoder(path, format));
    auto file = TRY(OutputFile::open(path, {"a video", encoder.ending}));
    if (file->is_terminal()) return Error{"a video is not text; send it to a file or a pipe"};
    const bool is_direct = file->draft_path().empty();
    Arguments command = ffmpeg_command(encoder, format, "error");
    if (encoder.ending == ".mp4" || encoder.ending == ".mov")
      command.insert(command.end(),
                     {"-movflags", is_direct ? "frag_keyframe+empty_moov" : "+faststart"});
    // With "file:", ffmpeg takes no name for an option or a protocol.
    const std::string target = file->destination().is_stdout()
                                   ? "pipe:1"
                                   : "file:" + (is_direct ? file->name() : file->draft_path());
    command.insert(command.end(), {"-f", encoder.ending.substr(1), "-y", target});
    auto program = TRY(PipedProgram::start(std::move(command)));
    return {std::make_unique<Ffmpeg>(std::move(file), std::move(program), encoder.codec)};
  }

  Ffmpeg(std::unique_ptr<OutputFile> file, std::unique_ptr<PipedProgram> program, std::string codec)
      : file_(std::move(file)), program_(std::move(program)), codec_(std::move(codec)) {}

  Result<> add(FramePixels frame) override {
    return program_->write({reinterpret_cast<const char*>(frame.data()), frame.size()});
  }
  Result<> finish() override {
    TRY(program_->finish());
    return file_->commit();
  }
  std::string codec() const override { return codec_; }
  bool is_stdout() const override { return file_->destination().is_stdout(); }

 private:
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<PipedProgram> program_;
  std::string codec_;
};

}  // namespace

Result<> FrameSink::check(const std::string& path, const Format& format) {
  if (path.ends_with('/')) return Done{};
  const std::vector<Encoder> encoders = encoders_for(path, format);
  if (encoders.empty()) {
    return Error{
        "--video must end in .mp4, .mov, .webm or .gif, or in / for a folder of PNG files, not " +
        in_quotes(path)};
  }
  if (encoders.front().pixels.empty()) {
    return Error{encoders.front().codec +
                 " cannot have a transparent background; let --video end in .mov or .webm, or in / "
                 "for a folder of PNG files"};
  }
  if (encoders.front().ending == ".gif" && format.frames_per_second > 50)
    return Error{"a GIF cannot show more than 50 frames a second"};
  return Done{};
}

Result<std::unique_ptr<FrameSink>> FrameSink::open(const std::string& path, const Format& format) {
  return path.ends_with('/') ? PngFolder::open(path, format) : Ffmpeg::open(path, format);
}

}  // namespace boids::viewer
