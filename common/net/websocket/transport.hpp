#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <boost/asio/async_result.hpp>
#include <boost/asio/buffer.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "common/net/websocket/direct_writer.hpp"
#include "common/net/websocket/tls.hpp"

namespace boids::net {

/// A TCP stream that may have TLS on it, as one type, so that Beast is compiled once instead of
/// twice. Only for this folder, and for a loop with one thread. The names in snake case are Asio's.
class Transport {
 public:
  using Tcp = boost::asio::ip::tcp::socket;
  using Failure = boost::system::error_code;
  using executor_type = Tcp::executor_type;  // NOLINT(readability-identifier-naming)

  explicit Transport(Tcp socket);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  Tcp& tcp() { return tcp_; }
  const std::shared_ptr<DirectWriter>& direct() const { return direct_; }
  std::uint64_t bytes_read() const { return bytes_read_; }
  executor_type get_executor() { return tcp_.get_executor(); }

  /// While this is set, small writes are kept back to go with the next, in one system call and
  /// packet. Another write must follow.
  void expect_more(bool more) { more_ = more; }

  /// The TLS handshake: as a client that expects a certificate for `host`, or with none as a
  /// server.
  template <class Token>
  auto async_secure(const Tls& tls, const std::string& host, Token&& token) {
    return start(std::forward<Token>(token),
                 [this, tls, host](Completion done) { secure(tls, host, std::move(done)); });
  }
  /// Why a client's handshake failed, and what the user can do about it.
  std::string handshake_fault(const Failure& failure) const;

  template <class Buffers, class Token>
  auto async_read_some(const Buffers& buffers, Token&& token) {
    return start(std::forward<Token>(token),
                 [this, parts = first_parts<boost::asio::mutable_buffer>(buffers)](
                     Completion done) { read(parts[0], std::move(done)); });
  }

  template <class Buffers, class Token>
  auto async_write_some(const Buffers& buffers, Token&& token) {
    return start(std::forward<Token>(token),
                 [this, parts = first_parts<boost::asio::const_buffer>(buffers)](Completion done) {
                   write(parts, std::move(done));
                 });
  }

  /// Says that nothing more will be written, and reads until the other side says so too. Closing
  /// with unread input would reset the connection, and the peer could lose our last message.
  template <class Token>
  auto async_finish(Token&& token) {
    return start(std::forward<Token>(token), [this](Completion done) { finish(std::move(done)); });
  }

 private:
  struct Secured;
  template <class Buffer>
  using Parts = std::array<Buffer, 8>;
  using Completion = std::function<void(Failure, std::size_t)>;

  template <class Token, class Begin>
  static auto start(Token&& token, Begin begin) {
    return boost::asio::async_initiate<Token, void(Failure, std::size_t)>(
        [begin = std::move(begin)]<class Handler>(Handler&& handler) {
          // A handler cannot be copied, and a std::function must be.
          begin([held = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
                    Failure failure, std::size_t bytes) { std::move (*held)(failure, bytes); });
        },
        token);
  }

  template <class Buffer, class Buffers>
  static Parts<Buffer> first_parts(const Buffers& buffers) {
    Parts<Buffer> parts{};
    std::size_t count = 0;
    const auto end = boost::asio::buffer_sequence_end(buffers);
    for (auto each = boost::asio::buffer_sequence_begin(buffers);
         each != end && count < parts.size(); ++each) {
      if (const Buffer part = *each; part.size() > 0) parts[count++] = part;
    }
    return parts;
  }

  void secure(const Tls& tls, const std::string& host, Completion done);
  void read(boost::asio::mutable_buffer buffer, Completion done);
  void write(const Parts<boost::asio::const_buffer>& parts, Completion done);
  void finish(Completion done);
  void drain(Completion done);

  Tcp tcp_;
  std::shared_ptr<DirectWriter> direct_ = std::make_shared<DirectWriter>();
  std::unique_ptr<Secured> secured_;
  std::uint64_t bytes_read_ = 0;
  bool more_ = false;
  std::string kept_back_;
};

}  // namespace boids::net
