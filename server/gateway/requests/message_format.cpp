#include "server/gateway/requests/message_format.hpp"

#include "common/core/text.hpp"
#include "common/wire/compact.hpp"
#include "common/wire/json.hpp"
#include "common/wire/messages.hpp"

namespace boids::gateway {
namespace {

/// They take under 4 MB, so two such snapshots fit in a connection's queue.
constexpr std::uint32_t max_boids_as_text = 49'152;

}  // namespace

Result<MessageFormat> MessageFormat::chosen_by(const net::HttpRequest& request) {
  const std::vector<std::string>& offered = request.subprotocols;
  MessageFormat format;
  for (const std::string& name : offered) {
    format.subprotocol_ = {name, name == wire::json_subprotocol};
    if (name == wire::json_subprotocol || name == wire::binary_subprotocol) return format;
  }
  if (offered.empty()) return format;
  return Error{"this server's subprotocols are boids.v1 and boids.v1.json, not " +
               in_quotes(joined(offered))};
}

std::uint32_t MessageFormat::max_boids(v1::Encoding encoding) const {
  if (encoding != v1::ENCODING_PLAIN) return wire::max_snapshot_boids;
  return subprotocol_.is_text ? max_boids_as_text : wire::usual_snapshot_boids;
}

Result<> MessageFormat::parse(std::string_view bytes, v1::ClientMessage& message) const {
  if (subprotocol_.is_text) {
    const auto parsed = wire::parse_json(bytes, message);
    return parsed ? parsed : parsed.error().at("malformed message");
  }
  if (wire::parse(bytes, message)) return Done{};
  return Error{
      std::string("malformed message: it is not a boids.v1.ClientMessage in binary protobuf") +
      (bytes.starts_with('{') ? "; for JSON, ask for the subprotocol boids.v1.json" : "")};
}

Bytes MessageFormat::converted(const Bytes& message) const {
  if (!subprotocol_.is_text) return message;
  // An event or a snapshot goes to one member after another, so remembering one is enough.
  static thread_local std::pair<Bytes, Bytes> last;
  if (last.first != message) {
    v1::ServerMessage parsed;
    require(wire::parse(*message, parsed), "the server's own message can be read");
    last = {message, std::make_shared<const std::string>(wire::json_of(std::move(parsed)))};
  }
  return last.second;
}

}  // namespace boids::gateway
