// Any text, on the way that a JSON message takes on the network thread.
#include "common/wire/json.hpp"

#include <tuple>

#include "common/wire/messages.hpp"
#include "server/gateway/decoding/decoder.hpp"
#include "tests/fuzz/pieces.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace boids;
  const std::string_view text = test::text_of(data, size);
  v1::ClientMessage message;
  Result<> taken = wire::parse_json(text, message);
  v1::ServerMessage answer;
  if (taken) {
    std::ignore = gateway::decode_input(message.input());
    std::ignore = gateway::decode_view(&message.input().view());
    if (const auto decoded = gateway::Decoder().decode(message.request(), 1000); !decoded)
      taken = decoded.error();
  } else {
    answer.mutable_reply()->set_id(wire::request_id_in(text));
  }
  // An error may quote the text, and must still have a JSON form.
  if (!taken) *answer.mutable_reply()->mutable_error() = wire::to_wire(taken.error());
  std::ignore = wire::json_of(answer);
  return 0;
}
