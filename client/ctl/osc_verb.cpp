#include "client/ctl/verbs.hpp"
#include "client/osc/bridge.hpp"
#include "common/core/text.hpp"
#include "common/net/datagrams.hpp"

namespace boids::ctl {
namespace {

Result<> read_osc_address(const std::string& text, net::Address& address) {
  const bool is_port = parse_unsigned(text).has_value();
  const auto parts = net::split_url(is_port ? net::Address().host + ":" + text : text);
  if (!parts || !parts->port || !parts->scheme.empty() || !parts->path.empty())
    return Error{"must be such as 9000 or 0.0.0.0:9000, not " + in_quotes(text)};
  address = {parts->host, *parts->port};
  return Done{};
}

Result<Output> relay_osc(Context& context, const net::Address& address) {
  TRY(osc::check_support());
  context.options.retry = true;  // An installation should outlast a restart of its server.
  std::optional<osc::Bridge> bridge;
  bool is_lost = false;
  const auto on_welcome = [&] {
    if (std::exchange(is_lost, false)) remark("connected again");
  };
  const auto on_trouble = [&](const std::string& trouble, bool gave_up) {
    if (bridge && !gave_up && !std::exchange(is_lost, true)) remark(trouble + "; trying again");
  };
  sdk::Client& client = *TRY(context.join({.on_welcome = on_welcome, .on_trouble = on_trouble}));
  bridge.emplace(context.loop, client, remark);
  const auto on_packet = [&](std::string_view packet) { bridge->take(packet); };
  const auto port = TRY(net::DatagramPort::open(context.loop, address, on_packet));
  const net::Address own = port->address();
  context.print({{{"host", own.host}, {"port", own.port}}, "listening for OSC on " + own.text()});
  while (!client.gave_up()) context.loop.run_one_until(Time::max());
  return Error{client.trouble()};
}

}  // namespace

void add_osc_verb(Verbs& verbs) {
  auto& address = verbs.arguments<net::Address>();
  verbs
      .add("osc", "Join, and let a controller or a sensor play the flock by OSC, until Ctrl-C",
           relay_osc, address)
      .examples(
          {"boidsctl osc --listen 9000", "oscsend localhost 9000 /set/cohesion.weight f 2",
           "oscsend localhost 9000 /scaled/set/noise f 0.1   # from 0 to 1, as a fader sends",
           "oscsend localhost 9000 /spawn iff 50 300 200",
           "oscsend localhost 9000 /scare ff 300 200         # also /lure, /pilot/ID, /release"})
      .option({"--listen", "[HOST:]PORT",
               "The UDP port, on loopback unless a host is given. Whoever reaches it acts as you"},
              [&address](const std::string& text) { return read_osc_address(text, address); })
      .required();
}

}  // namespace boids::ctl
