#include <algorithm>
#include <random>
#include <tuple>

#include "client/sdk/credentials.hpp"
#include "common/core/os/files.hpp"
#include "common/core/text.hpp"

namespace boids::sdk {
namespace {

std::string token_folder() { return state_directory() + "/tokens"; }

/// With the scheme, so that a token given over TLS is never sent without it.
std::string token_file(const net::Url& link) {
  std::string place = link.path + (link.path.empty() ? "-" : "/") + link.session;
  std::ranges::replace(place, '/', '+');
  return token_folder() + (link.secure ? "/wss-" : "/ws-") + link.address.text() + place;
}

}  // namespace

std::string random_key() {
  std::random_device random;
  std::string key;
  while (key.size() < 32) key += hex_text(random(), 8);
  return key;
}

std::string device_key_for(const net::Url& link) {
  std::string key = random_key();
  if (state_directory().empty() || !make_private_directory(token_folder())) return key;
  const std::string file = token_folder() + "/device-" + link.address.text();
  if (const auto kept = read_file(file, 4096); kept && kept->size() == key.size())
    return printable(*kept, key.size());
  std::ignore = write_private_file(file, key);
  return key;
}

void keep_token(const net::Url& link, const std::string& personal_token) {
  if (state_directory().empty() || !make_private_directory(token_folder())) return;
  std::ignore = write_private_file(token_file(link), personal_token + "\n" + link.token);
}

std::string kept_token(const net::Url& link) {
  const auto content = state_directory().empty() ? Error{} : read_file(token_file(link), 4096);
  if (!content) return "";
  const std::size_t line_end = content->find('\n');
  const bool same_invite = lower_case(content->substr(line_end + 1)) == lower_case(link.token);
  return link.token.empty() || same_invite ? content->substr(0, line_end) : "";
}

}  // namespace boids::sdk
