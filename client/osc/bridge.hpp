#pragma once

#include <functional>
#include <map>

#include "client/osc/messages.hpp"
#include "client/sdk/client.hpp"
#include "common/core/token_bucket.hpp"

namespace boids::osc {

/// Passes OSC packets on to a session. However fast they come, the server hears at most once in
/// each snapshot interval: the newest value of each key, the newest cursor, and the sum of the
/// spawns.
class Bridge {
 public:
  using Complain = std::function<void(const std::string&)>;

  /// `complain` is called at most ten times at once, and then once a second.
  Bridge(net::Loop& loop, sdk::Client& client, Complain complain);

  void take(std::string_view packet);

 private:
  void keep(const Action& action);
  void flush();
  /// Complains of a refusal, and then calls `on_reply`, if there is one.
  void send(const v1::Request& request, sdk::Client::OnReply on_reply = {});
  void send_settings();
  void check_leader(std::uint32_t id);
  void complain(const std::string& text);

  sdk::Client& client_;
  Complain complain_;
  TokenBucket complaints_{1, 10};
  std::uint64_t suppressed_complaints_ = 0;
  std::map<std::string, v1::Value> settings_;
  v1::Spawn spawn_;
  std::optional<v1::Cursor> cursor_;
  int unanswered_ = 0;
  std::uint32_t checked_leader_ = 0;
  net::Timer timer_;
};

}  // namespace boids::osc
