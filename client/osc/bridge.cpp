#include "client/osc/bridge.hpp"

#include <algorithm>
#include <utility>

#include "common/core/text.hpp"

namespace boids::osc {

Bridge::Bridge(net::Loop& loop, sdk::Client& client, Complain complain)
    : client_(client), complain_(std::move(complain)), timer_(loop) {
  flush();
}

void Bridge::take(std::string_view packet) {
  const auto messages = read_packet(packet);
  if (!messages) return complain(messages.error().message);
  for (const Message& message : *messages) {
    if (const auto action = action_of(message, client_.replica())) {
      keep(*action);
    } else {
      complain(in_quotes(message.address) + ": " + action.error().message);
    }
  }
}

void Bridge::keep(const Action& action) {
  if (const auto* const setting = std::get_if<v1::Setting>(&action)) {
    settings_[setting->key()] = setting->value();
  } else if (const auto* const cursor = std::get_if<std::optional<v1::Cursor>>(&action)) {
    cursor_ = *cursor;
  } else if (const auto& spawn = std::get<v1::Spawn>(action);
             spawn.count() > 0 && client_.connected()) {
    const std::uint32_t earlier = spawn_.count();
    spawn_ = spawn;
    spawn_.set_count(std::min<std::uint32_t>(earlier + spawn.count(), max_boids));
  }
}

void Bridge::flush() {
  timer_.start(snapshot_interval, [this] { flush(); });
  client_.set_cursor(cursor_);
  if (!client_.connected() || unanswered_ > 0) return;
  if (!settings_.empty()) send_settings();
  if (spawn_.count() > 0) {
    v1::Request request;
    *request.mutable_spawn() = std::exchange(spawn_, {});
    send(request);
  }
  const std::uint32_t leader = cursor_ ? cursor_->leader() : 0;
  if (std::exchange(checked_leader_, leader) != leader && leader != 0) check_leader(leader);
}

void Bridge::send(const v1::Request& request, sdk::Client::OnReply on_reply) {
  ++unanswered_;
  client_.send(request, [this, on_reply = std::move(on_reply)](const Result<v1::Reply>& reply) {
    --unanswered_;
    if (!reply) complain(reply.error().message);
    if (on_reply) on_reply(reply);
  });
}

void Bridge::send_settings() {
  v1::Request request;
  for (const auto& [key, value] : settings_) {
    v1::Setting& setting = *request.mutable_set()->add_settings();
    setting.set_key(key);
    *setting.mutable_value() = value;
  }
  send(request, [this, sent = std::exchange(settings_, {})](const auto& reply) mutable {
    // One bad value must not cost the others, so those are sent again, unless newer ones have come.
    if (!reply && sent.erase(reply.error().field) > 0) settings_.merge(sent);
  });
}

/// A cursor gets no reply, so the server would not say that there is no such leader.
void Bridge::check_leader(std::uint32_t id) {
  v1::Request request;
  request.mutable_list_things()->set_kind(v1::Thing::KIND_LEADER);
  send(request, [this, id](const Result<v1::Reply>& reply) {
    if (reply && std::ranges::count(reply->things().things(), id, &v1::Thing::id) == 0)
      complain("there is no leader with id " + std::to_string(id));
  });
}

void Bridge::complain(const std::string& text) {
  if (!complaints_.take(Clock::now())) {
    ++suppressed_complaints_;
    return;
  }
  const std::uint64_t more = std::exchange(suppressed_complaints_, 0);
  complain_(text + (more > 0 ? " (and " + counted(more, "earlier fault") + ")" : ""));
}

}  // namespace boids::osc
