#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "common/core/token_bucket.hpp"
#include "common/net/websocket/listener.hpp"
#include "common/wire/messages.hpp"
#include "server/directory/directory.hpp"
#include "server/gateway/decoding/decoder.hpp"
#include "server/gateway/http/origin_policy.hpp"
#include "server/gateway/http/server_paths.hpp"
#include "server/gateway/http/web_page.hpp"
#include "server/gateway/limits.hpp"
#include "server/gateway/requests/tracer.hpp"
#include "server/gateway/scheduler.hpp"

namespace boids::gateway {

class Connection;

/// The listener and its connections, and what they share. Belongs to the network thread.
class Gateway {
 public:
  struct Settings {
    Limits limits{};
    OriginPolicy origin_policy{};
    net::Tls tls{};
    /// How others reach this server.
    net::Url advertised;
    /// What links hold: the advertised URL, or a load balancer's.
    net::Url linked;
    ServerPaths paths{};  ///< Of the advertised and the linked URL.
    std::string owner_token_file{};
    WebPage web_page{};
  };

  /// Since the server started.
  struct Counts {
    std::uint64_t connections = 0;
    std::uint64_t requests = 0;
    std::map<v1::Error::Code, std::uint64_t> refusals;
  };

  Gateway(net::Loop& loop, directory::Directory& directory, store::TokenStore& tokens,
          Settings settings);

  /// Starts the directory too.
  Result<> start(const directory::Launch& launch, std::unique_ptr<net::Listener> listener);

  /// Stops listening, has every session stored, and tells each client why it is being disconnected,
  /// or where to go. Then calls `done` with how the storing went.
  void shut_down(const directory::Finished& done);

  // The rest is for this folder.

  net::Loop& loop() { return loop_; }
  directory::Directory& directory() { return directory_; }
  auth::Access& access() { return access_; }
  Scheduler& scheduler() { return scheduler_; }
  Tracer& tracer() { return tracer_; }
  const Settings& settings() const { return settings_; }
  const Counts& counts() const { return counts_; }
  bool shutting_down() const { return listener_ == nullptr; }

  /// The answer to anything but a WebSocket upgrade.
  net::HttpResponse page(const net::HttpRequest& request, const auth::ClientOrigin& client);

  /// Moves a connection that has said its hello from the pending ones to the established.
  Result<> establish(const Connection& connection);
  void forget(const Connection& connection);
  std::size_t pending_count() const { return pending_.size(); }
  /// A copy, so that a caller may close them.
  std::vector<std::shared_ptr<Connection>> established() const;
  /// Those of them that have the client key or the device key of this one, perhaps twice.
  std::vector<std::shared_ptr<Connection>> kin_of(const Connection& connection) const;

  void count_request() { ++counts_.requests; }
  void count_refusal(const Error& error) { ++counts_.refusals[wire::to_wire(error).code()]; }
  /// At most a few lines a second, so that strangers cannot fill the log.
  void warn(const std::string& line);

 private:
  using Connections = std::map<std::uint64_t, std::shared_ptr<Connection>>;

  std::shared_ptr<net::Receiver> greet(const net::Socket& socket,
                                       const net::RemoteEndpoint& remote);
  void make_room_for_pending();
  Result<> check_room_for(const Connection& connection) const;
  directory::Directory::Hooks directory_hooks();
  void allow_page_of(const std::string& server);
  void close_all(const std::function<void()>& done);

  net::Loop& loop_;
  directory::Directory& directory_;
  Settings settings_;
  auth::Access access_;
  Scheduler scheduler_;
  std::unique_ptr<net::Listener> listener_;
  Connections pending_;
  Connections established_;
  // So that a newcomer need not be compared with each of a crowd.
  std::set<std::pair<std::uint64_t, std::uint64_t>> keys_and_numbers_;
  std::map<std::string, std::size_t> established_by_address_;
  Counts counts_;
  TokenBucket warnings_{2, 30};
  std::uint64_t unlogged_warnings_ = 0;
  std::function<void()> on_empty_;
  net::Timer grace_;
  Tracer tracer_{loop_};
};

/// Carries out a request that concerns the server, for a caller who has permission, and replies.
void serve_hosting(Gateway& gateway, const Connection& from, const session::Caller& caller,
                   const HostingRequest& request);

/// The page /metrics, in Prometheus's text format. docs/hosting.md lists the names.
std::string metrics_text(Gateway& gateway);

}  // namespace boids::gateway
