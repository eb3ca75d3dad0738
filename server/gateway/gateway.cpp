#include "server/gateway/gateway.hpp"

#include "common/wire/messages.hpp"
#include "server/gateway/connection.hpp"

namespace boids::gateway {

Result<net::Address> Gateway::listen(const net::Address& address) {
  auto listener =
      net::Listener::open(loop_, address, {wire::max_client_message_bytes, max_queued_bytes},
                          [this] { return greet(); });
  if (!listener) return listener.error();
  listener_ = std::move(*listener);
  return listener_->address();
}

std::shared_ptr<net::Receiver> Gateway::greet() {
  if (connections_.size() >= max_connections) return nullptr;
  do {
    ++last_id_;
  } while (last_id_ == 0 || connections_.contains(last_id_));
  auto connection = std::make_shared<Connection>(loop_, session_, last_id_, [this, id = last_id_] {
    connections_.erase(id);
    if (connections_.empty() && on_empty_) on_empty_();
  });
  connections_[last_id_] = connection;
  return connection;
}

void Gateway::shut_down(const std::function<void()>& done) {
  listener_.reset();
  on_empty_ = done;
  grace_.start(std::chrono::seconds(connections_.empty() ? 0 : 1), done);
  for (const auto& [id, weak] : connections_) {
    if (const auto connection = weak.lock()) {
      connection->close(net::CloseCode::going_away, "the server is shutting down");
    }
  }
}

}  // namespace boids::gateway
