// The reader and player of recordings. The input is tried as a file, and also as the entries of
// one, since no mutation of a file gets past its checksums.
#include <sstream>

#include "client/recording/player.hpp"
#include "client/recording/summary.hpp"
#include "common/recording/format.hpp"
#include "tests/fuzz/pieces.hpp"

namespace {

using namespace boids;

Result<recording::EntryReader> reader_of(const std::string& file) {
  return recording::EntryReader::open(std::make_unique<std::istringstream>(file), "");
}

void play(const std::string& file) {
  auto player = recording::Player::open(reader_of(file), "");
  if (!player) return;
  const Duration length = player->reader().length();
  for (const Duration time :
       {Duration(), snapshot_interval / 2, length, length / 2, length / 2 + snapshot_interval})
    player->scene_at(time);
  recording::SceneReader frames(std::move(*reader_of(file)));
  recording::Summary summary;
  for (recording::RecordedScene frame; frames.next(frame);) summary.add(frame);
  require(summary.snapshots > 0, "what plays also converts");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input = test::text_of(data, size);
  play(std::string(input));
  if (input.starts_with(recording::magic)) return 0;
  const std::string mark(recording::mark_bytes, 'm');
  std::string file = recording::preamble(mark);
  const std::vector<std::string> entries = test::pieces_of(input.substr(0, 8192));
  for (const std::string& entry : entries)
    file += entry.empty() ? recording::section_start(mark) : recording::record_of(entry);
  play(file);
  return 0;
}
