#include "client/sdk/uploads.hpp"

#include <algorithm>

#include "common/core/os/files.hpp"
#include "common/core/text.hpp"
#include "common/tracing/tracing.hpp"
#include "common/wire/messages.hpp"

namespace boids::sdk {
namespace {

std::size_t room_left(std::size_t max_message_bytes, std::size_t taken) {
  constexpr std::size_t small_fields = 1024;
  return max_message_bytes - std::min(max_message_bytes, taken + small_fields);
}

}  // namespace

Result<v1::ScenarioFile> scenario_file(const std::string& path, std::size_t max_message_bytes) {
  v1::ScenarioFile file;
  file.set_name(printable(input_name(path)));
  file.set_content(TRY(read_file(path, wire::max_scenario_bytes)));
  // The pictures' names come from the content, so they are no longer than that.
  const std::size_t names = std::min<std::size_t>(file.content().size(), 65'536);
  const std::size_t room = room_left(max_message_bytes, file.ByteSizeLong() + names);
  for (auto& [name, bytes] : TRY(tracing::pictures_of(file.content(), path, room)))
    (*file.mutable_pictures())[name] = std::move(bytes);
  return file;
}

Result<std::string> picture_file(const std::string& path, std::size_t max_message_bytes) {
  std::string bytes = TRY(read_file(path, tracing::max_picture_bytes));
  return tracing::shrunk_picture(std::move(bytes), room_left(max_message_bytes, 0))
      .at(printable(input_name(path)));
}

}  // namespace boids::sdk
