#include "server/gateway/gateway.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <spdlog/spdlog.h>

#include "common/core/text.hpp"
#include "common/net/address.hpp"
#include "common/net/websocket/backlog.hpp"
#include "server/gateway/connection.hpp"

namespace boids::gateway {
namespace {

constexpr Duration storing_grace = std::chrono::seconds(8);
constexpr Duration closing_grace = std::chrono::seconds(1);

std::array<std::uint64_t, 2> keys_of(const Connection& connection) {
  return {connection.holder().client, connection.holder().device};
}

}  // namespace

Gateway::Gateway(net::Loop& loop, directory::Directory& directory, store::TokenStore& tokens,
                 Settings settings)
    : loop_(loop),
      directory_(directory),
      settings_(std::move(settings)),
      access_(loop, tokens, settings_.owner_token_file,
              {.cut_off =
                   [this](const std::string& id, const Error& why) {
                     for (const auto& [number, connection] : established_) {
                       if (connection->token().id() == id) connection->end(why);
                     }
                   },
               .ids_in_use =
                   [this] {
                     std::set<std::string> ids;
                     for (const auto& [number, connection] : established_)
                       ids.insert(connection->token().id());
                     return ids;
                   }}),
      scheduler_(loop),
      grace_(loop) {}

directory::Directory::Hooks Gateway::directory_hooks() {
  return {.connections = [this] { return established_.size(); },
          .lost =
              [this](const std::string& name) {
                // Redirect them to this server, which looks up the session's new owner.
                for (const auto& connection : established()) {
                  if (connection->session_name() == name)
                    connection->redirect(settings_.advertised.server_text());
                }
              },
          .met = [this](const std::string& server) { allow_page_of(server); }};
}

/// A page that came from one server of a cluster is sent on to the others.
void Gateway::allow_page_of(const std::string& server) {
  constexpr std::size_t max_origins = 4096;
  std::set<std::string>& origins = settings_.origin_policy.allowed_origins;
  auto url = net::parse_server_url(server);
  if (!url || origins.size() >= max_origins) return;
  origins.insert(url->origin());
  if (!net::is_loopback(std::exchange(url->address.host, "localhost"))) return;
  origins.insert(url->origin());
}

Result<> Gateway::start(const directory::Launch& launch, std::unique_ptr<net::Listener> listener) {
  directory_.hooks = directory_hooks();
  TRY(directory_.start(launch));
  TRY(access_.start(settings_.advertised.server_text()));
  listener_ = std::move(listener);
  net::SocketLimits limits{max_hello_bytes, max_queued_bytes};
  limits.backlog = std::make_shared<net::Backlog>(settings_.limits.total_queued_bytes);
  listener_->start({.limits = limits,
                    .tls = settings_.tls,
                    .greeter = std::bind_front(&Gateway::greet, this),
                    .on_trouble = [this](const std::string& why) {
                      warn("cannot accept a connection: " + why);
                      if (!pending_.empty()) make_room_for_pending();
                    }});
  return Done{};
}

std::shared_ptr<net::Receiver> Gateway::greet(const net::Socket& socket,
                                              const net::RemoteEndpoint& remote) {
  if (pending_.size() >= settings_.limits.pending_connections) make_room_for_pending();
  const std::uint64_t number = ++counts_.connections;
  return pending_[number] =
             std::make_shared<Connection>(*this, number, socket, remote.address.host);
}

/// Refusing the newcomer would let a few idle sockets lock everyone out. So the address with the
/// most pending connections loses its oldest.
void Gateway::make_room_for_pending() {
  std::map<std::string_view, std::size_t> counts;
  std::size_t most = 0;
  for (const auto& [number, connection] : pending_)
    most = std::max(most, ++counts[connection->address()]);
  const std::shared_ptr<Connection> oldest = std::ranges::find_if(pending_, [&](const auto& each) {
                                               return counts[each.second->address()] == most;
                                             })->second;
  oldest->drop("it had not said hello, and others were waiting to connect");
}

Result<> Gateway::check_room_for(const Connection& connection) const {
  const Limits& limits = settings_.limits;
  const bool is_admin = connection.token().role() == v1::ROLE_ADMIN;
  const auto near = established_by_address_.find(connection.address());
  // Only at a limit does it matter which of the others are on their way out.
  if (established_.size() < limits.connections &&
      (is_admin || near == established_by_address_.end() ||
       near->second < limits.connections_per_address))
    return Done{};
  std::size_t all = 0;
  std::size_t neighbours = 0;
  for (const auto& [number, other] : established_) {
    if (other->is_ending() || connection.replaces(*other)) continue;
    ++all;
    if (other->address() == connection.address()) ++neighbours;
  }
  // A few places are kept free, so that an admin can still get in to kick someone.
  const bool is_named_admin = is_admin && !connection.token().id().empty();
  if (all >= limits.connections + (is_named_admin ? spare_admin_connections : 0))
    return Error::over_limit("the server is full: it takes " +
                             counted(limits.connections, "connection"));
  if (neighbours >= limits.connections_per_address && !is_admin) {
    return Error::over_limit("the server takes " +
                             counted(limits.connections_per_address, "connection") +
                             " from one address");
  }
  return Done{};
}

Result<> Gateway::establish(const Connection& connection) {
  TRY(check_room_for(connection));
  established_.insert(pending_.extract(connection.number()));
  ++established_by_address_[connection.address()];
  for (const std::uint64_t key : keys_of(connection)) {
    if (key != 0) keys_and_numbers_.emplace(key, connection.number());
  }
  return Done{};
}

void Gateway::forget(const Connection& connection) {
  if (established_.contains(connection.number())) {
    for (const std::uint64_t key : keys_of(connection))
      keys_and_numbers_.erase({key, connection.number()});
    if (--established_by_address_[connection.address()] == 0)
      established_by_address_.erase(connection.address());
  }
  pending_.erase(connection.number());
  established_.erase(connection.number());
  if (established_.empty() && on_empty_) std::exchange(on_empty_, nullptr)();
}

std::vector<std::shared_ptr<Connection>> Gateway::established() const {
  std::vector<std::shared_ptr<Connection>> all;
  for (const auto& [number, connection] : established_) {
    if (!connection->is_ending()) all.push_back(connection);
  }
  return all;
}

std::vector<std::shared_ptr<Connection>> Gateway::kin_of(const Connection& connection) const {
  std::vector<std::shared_ptr<Connection>> kin;
  for (const std::uint64_t key : keys_of(connection)) {
    for (auto each = keys_and_numbers_.lower_bound({key, 0});
         each != keys_and_numbers_.end() && each->first == key; ++each) {
      if (const auto& other = established_.at(each->second); !other->is_ending())
        kin.push_back(other);
    }
  }
  return kin;
}

net::HttpResponse Gateway::page(const net::HttpRequest& request, const auth::ClientOrigin& client) {
  if (request.method != "GET" && request.method != "HEAD")
    return {405, "only GET and HEAD are served\n"};
  const std::string path = settings_.paths.stripped(request.path);
  if (path == "/healthz") {
    const std::vector<std::string> troubles = directory_.troubles();
    return troubles.empty() ? net::HttpResponse{200, "ok\n"}
                            : net::HttpResponse{503, joined(troubles, "\n") + "\n"};
  }
  if (path != "/metrics") {
    return settings_.web_page.answer(request).value_or(net::HttpResponse{
        404, "there is no such page; a session needs a WebSocket or a browser\n"});
  }
  const std::string authorization = request.header("authorization");
  const bool bearer = lower_case(authorization).starts_with("bearer ");
  const auto token =
      access_.authenticate(bearer ? authorization.substr(authorization.find(' ') + 1) : "", client);
  if (!token || !token->session().empty())
    return {403, "/metrics needs a token for the whole server, as Authorization: Bearer TOKEN\n"};
  return {200, metrics_text(*this), "text/plain; version=0.0.4; charset=utf-8"};
}

void Gateway::warn(const std::string& line) {
  if (!warnings_.take(Clock::now())) {
    ++unlogged_warnings_;
    return;
  }
  const std::uint64_t unlogged = std::exchange(unlogged_warnings_, 0);
  spdlog::warn("{}{}", printable(line),
               unlogged == 0 ? "" : " (after " + counted(unlogged, "warning") + " not shown)");
}

void Gateway::shut_down(const directory::Finished& done) {
  listener_.reset();
  const auto finish = [this, done, called = std::make_shared<bool>()](const Result<>& stored) {
    if (!std::exchange(*called, true)) close_all(std::bind_front(done, stored));
  };
  grace_.start(
      storing_grace,
      std::bind_front(finish, directory::flight_not_stored({"the store did not answer in time"})));
  directory_.close(finish);
}

void Gateway::close_all(const std::function<void()>& done) {
  on_empty_ = done;
  grace_.start(established_.empty() ? Duration() : closing_grace, done);
  std::vector<std::string> others = directory_.servers();
  std::erase(others, settings_.advertised.server_text());
  for (const auto& [number, connection] : established_) {
    if (!others.empty()) connection->redirect(others[number % others.size()]);
  }
  for (const Connections* connections : {&established_, &pending_}) {
    for (const auto& [number, connection] : *connections)
      connection->end(Error::unavailable("the server is shutting down"));
  }
}

}  // namespace boids::gateway
