#include "tests/support/network/tcp.hpp"

#include <array>
#include <cerrno>
#include <deque>
#include <utility>
#include <vector>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/core/require.hpp"

namespace boids::test {
namespace {

sockaddr_in loopback(std::uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int new_socket() {
  const int file = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const int yes = 1;
  setsockopt(file, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  return file;
}

int connect_to(std::uint16_t port) {
  const int file = new_socket();
  const sockaddr_in address = loopback(port);
  require(connect(file, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
          "the server listens");
  return file;
}

std::uint16_t listen_anywhere(int file) {
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  require(bind(file, generic, size) == 0 && listen(file, 16) == 0 &&
              getsockname(file, generic, &size) == 0,
          "a port is free");
  return ntohs(address.sin_port);
}

/// Appends what has arrived. False if the other side has closed.
bool take(int file, std::string& into, std::size_t most = 65536) {
  std::array<char, 65536> chunk;
  const ssize_t size = recv(file, chunk.data(), std::min(most, chunk.size()), MSG_DONTWAIT);
  if (size > 0) into.append(chunk.data(), static_cast<std::size_t>(size));
  return size > 0 || (size < 0 && errno == EAGAIN);
}

bool put(int file, const std::string& bytes) {
  return send(file, bytes.data(), bytes.size(), MSG_NOSIGNAL) >= 0;
}

}  // namespace

Tcp::Tcp(std::uint16_t port) : file_(connect_to(port)) {}
Tcp::~Tcp() { close(file_); }

bool Tcp::write(const std::string& bytes) const { return put(file_, bytes); }

void Tcp::upgrade(const std::string& subprotocol) const {
  write(
      "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
      "Sec-WebSocket-Protocol: " +
      subprotocol + "\r\n\r\n");
  std::string answer;
  for (char byte = 0; !answer.ends_with("\r\n\r\n") && recv(file_, &byte, 1, 0) == 1;)
    answer += byte;
}

std::string Tcp::frame(const std::string& payload) {
  const std::size_t size = payload.size();
  const std::string length =
      size < 126 ? std::string{static_cast<char>(0x80U | size)}
                 : std::string{'\xfe', static_cast<char>(size >> 8U), static_cast<char>(size)};
  return "\x82" + length + std::string(4, '\0') + payload;  // A mask of zeros changes nothing.
}

const std::string& Tcp::received() {
  for (std::size_t before = SIZE_MAX; !closed_ && before != received_.size();) {
    before = received_.size();
    closed_ = !take(file_, received_);
  }
  return received_;
}

bool Tcp::is_closed() {
  received();
  return closed_;
}

std::uint16_t free_port() {
  const int file = new_socket();
  const std::uint16_t port = listen_anywhere(file);
  close(file);
  return port;
}

Link::Link(std::uint16_t first_server_port)
    : server_port(first_server_port),
      listener_(new_socket()),
      port_(listen_anywhere(listener_)),
      thread_([this](const std::stop_token& stop) {
        std::vector<int> left_open;
        std::vector<std::jthread> carriers;
        while (!stop.stop_requested()) {
          if (pollfd waiting{listener_, POLLIN, 0}; poll(&waiting, 1, 10) <= 0) continue;
          const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
          left_open.push_back(connect_to(server_port));
          carriers.emplace_back([this, stop, client, server = left_open.back()] {
            carry(stop, client, server);
            close(client);
          });
        }
        carriers.clear();
        for (const int file : left_open) close(file);
      }) {}

Link::~Link() {
  thread_ = {};
  close(listener_);
}

void Link::carry(const std::stop_token& stop, int client, int server) {
  struct Way {
    int from;
    int to;
    std::deque<std::pair<Time, std::string>> in_flight{};
  };
  std::array ways{Way{client, server}, Way{server, client}};
  Time free_at{};
  int last_speaker = server;
  while (!stop.stop_requested()) {
    if (cut.exchange(false)) {
      deaf = false;
      return;
    }
    const Time now = Clock::now();
    for (Way& way : ways) {
      const std::size_t rate = way.from == server ? bytes_per_second.load() : 0;
      std::string bytes;
      if ((rate == 0 || now >= free_at) && !take(way.from, bytes, rate == 0 ? SIZE_MAX : 500))
        return;
      const bool begins_turn = !bytes.empty() && std::exchange(last_speaker, way.from) != way.from;
      if (begins_turn && way.from == client && --turns_until_deaf == 0) deaf = true;
      if (bytes.size() > 200 && bytes.starts_with("\x82\x7e") && damage.exchange(false)) {
        const auto length = static_cast<std::size_t>(static_cast<unsigned char>(bytes[2]) << 8U |
                                                     static_cast<unsigned char>(bytes[3]));
        ++bytes[std::min(3 + length / 2, bytes.size() - 1)];
      }
      if (rate != 0 && !bytes.empty())
        free_at = std::max(free_at, now - std::chrono::milliseconds(2)) +
                  from_seconds(static_cast<double>(bytes.size()) / static_cast<double>(rate));
      if (!bytes.empty() && !(deaf && way.from == server))
        way.in_flight.emplace_back((rate != 0 ? free_at : now) + delay.load(), bytes);
      for (; !way.in_flight.empty() && way.in_flight.front().first <= now;
           way.in_flight.pop_front())
        put(way.to, way.in_flight.front().second);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

}  // namespace boids::test
