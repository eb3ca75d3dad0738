// Any requests, through the decoder and a session. Whatever they leave must be recoverable.
#include "common/wire/messages.hpp"
#include "server/gateway/decoding/decoder.hpp"
#include "server/scenario/builtin.hpp"
#include "server/session/protocol/read_handler.hpp"
#include "server/sim/interruption.hpp"
#include "tests/fuzz/pieces.hpp"
#include "tests/support/session_rig.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace boids;
  static const sim::Scenario scenario = *scenario::load_builtin("classic");
  constexpr session::WorldLimits limits{300, 20};
  test::SessionRig rig(scenario, limits);
  const auto peer = rig.join("fuzzer");
  gateway::Decoder decoder;
  session::ReadHandler reader;
  {
    int work = 0;
    const sim::InterruptSource budget{true, [&work] { return ++work > 20'000; }};
    const sim::InterruptScope scope(&budget);
    for (const std::string& piece : test::pieces_of(test::text_of(data, size))) {
      v1::ClientMessage message;
      if (!wire::parse(piece, message)) continue;
      if (const auto input = gateway::decode_input(message.input())) peer->input = input->cursor;
      const auto decoded = decoder.decode(message.request(), limits.boids);
      if (!decoded) continue;
      if (const auto* command = std::get_if<session::Command>(&*decoded))
        rig.room->submit({peer, message.request().id()}, *command);
      if (const auto* read = std::get_if<session::Read>(&*decoded)) {
        const sim::InterruptScope uninterrupted(nullptr);
        reader.answer(rig.published, {peer, 1}, *read);
      }
      rig.now += snapshot_interval;
      rig.advance();
    }
  }
  rig.crash();
  return 0;
}
