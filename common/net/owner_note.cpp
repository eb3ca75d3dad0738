#include "common/net/owner_note.hpp"

#include <filesystem>

#include "common/core/os/files.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"

namespace boids::net {
namespace {

constexpr std::size_t max_note_bytes = 8192;

}  // namespace

std::string owner_note_path(const Address& listening) {
  const std::string state = state_directory();
  return state.empty() ? "" : state + "/running/" + listening.text();
}

Result<> leave_owner_note(const Address& listening, const std::string& token_file) {
  const std::filesystem::path path = owner_note_path(listening);
  if (path.empty()) return Error{"neither HOME nor XDG_STATE_HOME is set"};
  TRY(make_private_directory(path.parent_path()));
  return write_private_file(path, std::to_string(process_id()) + "\n" + token_file);
}

std::string owners_token(const RemoteEndpoint& server) {
  if (!server.same_machine) return "";
  const bool is_ipv6 = server.address.host.find(':') != std::string::npos;
  for (const std::string& host :
       {server.address.host, std::string(is_ipv6 ? "::" : "0.0.0.0"), std::string("::")}) {
    const auto note = read_file(owner_note_path({host, server.address.port}), max_note_bytes);
    if (!note) continue;
    const std::size_t line_end = note->find('\n');
    const auto process = parse_unsigned(note->substr(0, line_end));
    // A killed server's note stays behind, and whoever has its port now must not get the token.
    if (!process || !is_own_process(*process)) continue;
    if (const auto token = read_file(note->substr(line_end + 1), max_note_bytes))
      return std::string(trimmed(*token));
  }
  return "";
}

}  // namespace boids::net
