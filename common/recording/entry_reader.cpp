#include "common/recording/entry_reader.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>
#include <utility>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/recording/format.hpp"
#include "common/wire/messages.hpp"

namespace boids::recording {
namespace {

/// A reader seeks, which a pipe cannot. So it gets a copy, in a file that has no name.
Result<EntryReader> open_copy(std::istream& source, const std::string& name) {
  const auto temporary = TRY(TemporaryFile::create(""));
  const std::string& path = temporary->path();
  auto copy = std::make_unique<std::fstream>(path, std::ios::in | std::ios::out | std::ios::binary);
  std::string chunk(65536, '\0');
  // What does not start as a recording may never end.
  for (bool is_recording = false; source && *copy;) {
    copy->write(chunk.data(), source.read(chunk.data(), std::ssize(chunk)).gcount());
    is_recording = is_recording || chunk.starts_with(magic);
    if (!is_recording) break;
  }
  if (!copy->flush()) return file_error("copy " + name + " to", path, errno);
  return EntryReader::open(std::move(copy), name);
}

}  // namespace

Result<EntryReader> EntryReader::open(const std::string& path) {
  const std::string name = printable(input_name(path));
  const std::string source = path == standard_stream ? "/dev/stdin" : path;
  std::error_code error;
  const std::filesystem::file_status kind = std::filesystem::status(source, error);
  if (path == standard_stream && !is_regular_file(kind)) return open_copy(std::cin, name);
  if (!is_regular_file(kind) && !is_fifo(kind))
    return Error{"cannot read " + name + ": " + (error ? error.message() : "it is not a file")};
  auto file = std::make_unique<std::ifstream>(source, std::ios::binary);
  if (!*file) return file_error("read", name, errno);
  return is_fifo(kind) ? open_copy(*file, name) : open(std::move(file), name);
}

Result<EntryReader> EntryReader::open(std::unique_ptr<std::istream> stream,
                                      const std::string& name) {
  EntryReader reader;
  reader.size_ = static_cast<std::uint64_t>(
      std::max<std::streamoff>(stream->seekg(0, std::ios::end).tellg(), 0));
  reader.stream_ = std::move(stream);
  const std::string head = reader.bytes_at(0, preamble_bytes);
  if (!head.starts_with(magic.substr(0, head.size())) || head.empty())
    return Error{name + " is not a Boids recording"};
  const Error too_short{name + " holds no snapshot: it was cut short or damaged at its start"};
  if (head.size() < preamble_bytes) return too_short;
  if (const std::uint32_t given = number_in(head.substr(magic.size())); given > format) {
    return Error{name + " was written by a newer release, in format " + std::to_string(given) +
                 "; this one reads up to " + std::to_string(format)};
  }
  reader.section_start_ = section_start(head.substr(preamble_bytes - mark_bytes));
  std::uint64_t offset = preamble_bytes;
  if (const auto first = reader.entry_at(offset)) reader.start_ = first->start();
  reader.first_section_ = offset;
  if (!reader.find_section(offset, reader.size_)) return too_short;

  reader.seek(Duration::max());
  while (const auto entry = reader.next()) {
    reader.length_ = std::max(reader.length_, time_of(*entry));
    reader.is_cut_ = !entry->has_end();
  }
  reader.seek(Duration::min());
  return reader;
}

std::string EntryReader::bytes_at(std::uint64_t offset, std::size_t count) {
  std::string bytes(std::min<std::uint64_t>(count, size_ - std::min(offset, size_)), '\0');
  stream_->clear();
  stream_->seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), std::ssize(bytes));
  bytes.resize(static_cast<std::size_t>(stream_->gcount()));
  return bytes;
}

std::optional<v1::RecordingEntry> EntryReader::entry_at(std::uint64_t& offset) {
  const std::string head = bytes_at(offset, number_bytes);
  const std::size_t size = head.size() == number_bytes ? number_in(head) : 0;
  if (size == 0 || size > max_entry_bytes || offset + number_bytes + size > size_)
    return std::nullopt;
  const auto bytes = entry_in(bytes_at(offset + number_bytes, size));
  v1::RecordingEntry entry;
  if (!bytes || !wire::parse(*bytes, entry) || !wire::server_time(entry.time_us()))
    return std::nullopt;
  offset += number_bytes + size;
  return entry;
}

std::optional<EntryReader::Section> EntryReader::find_section(std::uint64_t from,
                                                              std::uint64_t to) {
  constexpr std::size_t chunk_bytes = 65536;
  while (from < to) {
    const std::size_t starts = std::min<std::uint64_t>(chunk_bytes, to - from);
    const std::size_t found =
        bytes_at(from, starts + section_start_.size() - 1).find(section_start_);
    if (found == std::string::npos) {
      from += starts;
      continue;
    }
    std::uint64_t offset = from + found + section_start_.size();
    if (const auto entry = entry_at(offset); entry && entry->has_state())
      return Section{from + found, time_of(*entry)};
    from += found + 1;
  }
  return std::nullopt;
}

std::optional<v1::RecordingEntry> EntryReader::next() {
  while (position_ < size_) {
    if (bytes_at(position_, section_start_.size()) == section_start_)
      position_ += section_start_.size();
    if (auto entry = entry_at(position_)) return entry;
    skip_to_next_section();
  }
  return std::nullopt;
}

std::optional<v1::RecordingEntry> EntryReader::next_from(std::uint64_t& position) {
  const std::size_t skips = skips_;
  const std::uint64_t own = std::exchange(position_, std::max(position, first_section_));
  auto entry = next();
  position = std::exchange(position_, own);
  skips_ = skips;
  return entry;
}

void EntryReader::skip_to_next_section() {
  const auto section = find_section(position_, size_);
  position_ = section ? section->offset : size_;
  // The incomplete last record of a file that was cut short does not count as damage.
  if (section || !is_cut_) ++skips_;
}

void EntryReader::seek(Duration time) {
  position_ = first_section_;
  skips_ = 0;
  for (std::uint64_t end = size_; time >= Duration() && position_ + 1 < end;) {
    const std::uint64_t middle = position_ + (end - position_) / 2;
    if (const auto section = find_section(middle, end); section && section->time <= time) {
      position_ = section->offset;
    } else {
      end = middle;
    }
  }
}

}  // namespace boids::recording
