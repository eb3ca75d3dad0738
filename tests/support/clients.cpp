#include "tests/support/clients.hpp"

#include <cstdlib>

#include <google/protobuf/text_format.h>

#include "tests/support/sandbox.hpp"

namespace boids::test {

bool run_until(net::Loop& loop, const std::function<bool()>& condition) {
  const Time deadline = Clock::now() + std::chrono::seconds(60);
  while (!condition()) {
    if (Clock::now() > deadline) return false;
    loop.run_one_until(Clock::now() + std::chrono::milliseconds(20));
  }
  return true;
}

v1::Request request(const std::string& text) {
  v1::Request parsed;
  require(google::protobuf::TextFormat::ParseFromString(text, &parsed),
          "a test's request is well formed");
  return parsed;
}

namespace {

/// Clients in this process keep their tokens here, not in the user's own state directory.
const Sandbox state_home;
const bool state_is_private = setenv("XDG_STATE_HOME", state_home.path("").c_str(), 1) == 0;

sdk::Client::Options as_viewer(sdk::Client::Options options) {
  options.join = true;
  options.encoding = v1::ENCODING_PLAIN;
  return options;
}

}  // namespace

Guest::Guest(net::Loop& shared_loop, const std::string& link, const std::string& name, bool retry)
    : Guest(shared_loop, {.url = *net::parse_url(link), .name = name, .retry = retry}) {}

Guest::Guest(net::Loop& shared_loop, sdk::Client::Options options)
    : loop(shared_loop),
      client(loop, as_viewer(std::move(options)),
             {.on_welcome = [this] { ++welcomes; },
              .on_event = [this](const v1::Event& event) { events.push_back(event); },
              .on_snapshot = [this](const v1::Snapshot& newest) { snapshot = newest; }}) {
  require(state_is_private, "the environment can be set");
  run_until(loop, [this] { return client.connected() || !client.trouble().empty(); });
}

std::string Guest::ask(const std::string& request_text) {
  const auto reply = client.call(request(request_text));
  return reply ? "" : reply.error().message;
}

bool Guest::sees_ticks(std::uint64_t count) {
  if (!run_until(loop, [this] { return snapshot.time_us() != 0; })) return false;
  // Those that were already on their way do not count.
  const auto now =
      static_cast<std::uint64_t>(Clock::now().time_since_epoch() / std::chrono::microseconds(1));
  if (!run_until(loop, [&] { return snapshot.time_us() > now; })) return false;
  const std::uint64_t first = snapshot.tick();
  return run_until(loop, [&] { return snapshot.tick() >= first + count; });
}

}  // namespace boids::test
