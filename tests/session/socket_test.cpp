#include "common/net/websocket/socket.hpp"

#include <future>
#include <random>
#include <thread>

#include <gmock/gmock.h>

#include "common/net/websocket/listener.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/network/tcp.hpp"

namespace boids::test {
namespace {

using namespace std::chrono_literals;

struct Inbound final : net::Receiver {
  void on_open(net::Socket socket, const net::RemoteEndpoint& /*remote*/) override {
    opened.set_value(socket);
  }
  void on_message(std::string_view message) override { messages.emplace_back(message); }
  void on_control(std::optional<std::uint32_t> number) override {
    if (number.value_or(0) != 0) ++pongs;
  }
  void on_close(const net::CloseReason& reason) override { closed = reason.text; }

  std::promise<net::Socket> opened;
  std::vector<std::string> messages;
  std::atomic<int> pongs = 0;
  std::optional<std::string> closed;
};

// Some of these go straight from this thread to the socket, and the rest through the server's loop.
// The client keeps stopping, so that the socket fills in the middle of a message.
TEST(Socket, DeliversEveryMessageWholeAndInOrderHoweverItIsWritten) {
  const net::SocketLimits limits{std::size_t{1} << 20U, std::size_t{1} << 28U};
  auto server = std::make_shared<Inbound>();
  const auto client = std::make_shared<Inbound>();
  net::Loop server_loop;
  const auto listener = net::Listener::open(server_loop, {"127.0.0.1", 0});
  (*listener)->start({limits, nullptr, [&](const auto&, const auto&) { return server; }, {}});
  net::Loop client_loop;
  net::dial(client_loop, *net::parse_url("ws://" + (*listener)->addresses()[0].text()), limits,
            client);
  const std::jthread serving([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) server_loop.run_one_until(Clock::now() + 10ms);
  });
  const auto read_until = [&](const auto& done) {
    for (const Time end = Clock::now() + 30s; !done() && !client->closed && Clock::now() < end;)
      client_loop.run_until(Clock::now() + 1ms);
  };
  auto opened = server->opened.get_future();
  read_until([&] { return opened.wait_for(0s) == std::future_status::ready; });
  const net::Socket socket = opened.get();

  std::mt19937 random(1);
  std::vector<std::string> sent;
  int pings = 0;
  for (std::size_t round = 0; round < 12; ++round) {
    for (int i = 0; i < 150; ++i) {
      const std::size_t size =
          std::array<std::size_t, 5>{0, 125, 126, random() % 16'000, 16'384}[random() % 5];
      const bool mixes = round % 2 == 1 && random() % 8 == 0;
      std::string& text = sent.emplace_back(mixes && random() % 4 == 0 ? 70'000 : size,
                                            static_cast<char>(random()));
      const auto bytes = std::make_shared<const std::string>(text);
      if (!mixes) {
        const auto ping = random() % 4 == 0 ? std::optional<std::uint32_t>(++pings) : std::nullopt;
        socket.send(std::nullopt, bytes, ping);
      } else if (random() % 2 == 0) {
        socket.send(bytes);
      } else {
        socket.send_with_next(bytes);
      }
    }
    read_until([&] { return client->messages.size() == sent.size() && server->pongs == pings; });
    ASSERT_TRUE(client->messages == sent) << round << " " << client->closed.value_or("");
    ASSERT_EQ(server->pongs, pings);
  }
}

TEST(Socket, AHandshakeThatTricklesIsEndedWhenItsTimeIsUp) {
  auto server = std::make_shared<Inbound>();
  net::Loop loop;
  const auto listener = net::Listener::open(loop, {"127.0.0.1", 0}).take();
  listener->start({.limits = {.handshake_time = 100ms},
                   .greeter = [&](const auto&, const auto&) { return server; }});
  Tcp trickler(listener->addresses()[0].port);
  trickler.write("GET / HTTP/1.1\r\nX: ");
  EXPECT_TRUE(run_until(loop, [&] {
    loop.run_until(Clock::now() + 10ms);
    return !trickler.write("x") || trickler.is_closed();
  }));
  EXPECT_EQ(server->closed, "no handshake in time");
}

}  // namespace
}  // namespace boids::test
