#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "client/sdk/client.hpp"
#include "client/sdk/playback.hpp"

namespace boids::viewer {

/// The session as this window knows it, and the way to ask it for changes.
class Remote {
 public:
  struct Notice {
    std::string text;
    bool is_error = false;
    Time time{};
    std::string topic{};  ///< A notice replaces the one before it on the same topic.
  };

  Remote(net::Loop& loop, const sdk::Client::Options& options);

  const sdk::Client& client() const { return client_; }
  const sdk::Replica& replica() const { return client_.replica(); }
  const sdk::Scene& scene_at(Time now) { return playback_.scene_at(now, replica().space()); }
  /// The latest events and refusals, newest first.
  const std::deque<Notice>& notices() const { return notices_; }

  void warn(const std::string& text) { note({text, true, Clock::now(), "warning"}); }

  /// A refusal becomes a notice. `then` is called after any answer.
  void ask(const v1::Request& request, std::function<void()> then = {});
  void toggle_pause();
  void set_cursor(const std::optional<v1::Cursor>& cursor) { client_.set_cursor(cursor); }
  void set_view(const v1::View& view) { client_.set_view(view); }

  /// Our own edit while it is on its way, and otherwise the server's value. Null if there is none.
  const v1::Value* value(const std::string& key) const;
  void edit(const std::string& key, const v1::Value& value);

  /// Call each frame. Sends the newest edits, so a drag costs one request per snapshot at most.
  void update(Time now);

 private:
  sdk::Client::Callbacks callbacks();
  void note(Notice notice);

  sdk::Playback playback_;
  std::deque<Notice> notices_;
  std::map<std::string, v1::Value> unsent_edits_;
  std::map<std::string, v1::Value> unanswered_edits_;
  Time last_edit_sent_{};

  std::string logged_trouble_;
  sdk::Client client_;
};

}  // namespace boids::viewer
