#pragma once

#include <optional>
#include <string>

#include "client/sdk/client.hpp"

namespace boids::viewer {

/// A server's list of sessions, kept current, and the way to create one.
class Lobby {
 public:
  Lobby(net::Loop& loop, sdk::Client::Options options);

  const sdk::Client& client() const { return client_; }
  /// None until the first answer.
  const std::optional<v1::Sessions>& sessions() const { return sessions_; }
  const v1::Scenarios& scenarios() const { return scenarios_; }

  /// An empty scenario is the default one. It ends in created(), or in refusal().
  void create(const std::string& name, const std::string& scenario);
  bool is_creating() const { return creating_; }
  const std::string& created() const { return created_; }
  const std::string& refusal() const { return refusal_; }

 private:
  void on_welcome();
  void refresh();

  std::optional<v1::Sessions> sessions_;
  v1::Scenarios scenarios_;
  bool creating_ = false;
  std::string created_;
  std::string refusal_;
  net::Timer timer_;
  sdk::Client client_;
};

}  // namespace boids::viewer
