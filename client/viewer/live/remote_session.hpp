#pragma once

#include <map>
#include <optional>
#include <string>

#include "client/recording/recorder.hpp"
#include "client/sdk/client.hpp"
#include "client/sdk/playback.hpp"
#include "client/sdk/server_clock.hpp"
#include "client/viewer/feed.hpp"
#include "common/core/os/files.hpp"
#include "common/wire/request_table.hpp"

namespace boids::viewer {

/// Why a client is not connected, for someone who has read no manual.
std::string trouble_in_plain_words(const sdk::Client& client);

/// The session as this window knows it, and the way to ask it for changes.
class RemoteSession {
 public:
  /// With `delay` it keeps step with other viewers that have the same.
  RemoteSession(net::Loop& loop, const sdk::Client::Options& options, Feed& feed,
                std::optional<Duration> delay);

  const sdk::Client& client() const { return client_; }
  const sdk::Replica& replica() const { return client_.replica(); }
  const sdk::ClockEstimate& clock() const { return clock_.estimate(); }
  const v1::Scenarios& scenarios() const { return scenarios_; }
  Feed& feed() { return feed_; }
  const sdk::Scene& scene_at(Time now);
  /// Of the latest event.
  std::uint64_t sequence() const { return sequence_; }
  /// When anything last came that could change the picture.
  Time last_news() const { return last_news_; }

  /// A refusal goes to the feed. `then` is called after any answer.
  void ask(const v1::Request& request, sdk::Client::OnReply then = {});
  void ask(v1::Request::KindCase kind, sdk::Client::OnReply then = {}) {
    ask(wire::bare_request(kind), std::move(then));
  }
  /// A refusal is left to `then`.
  void ask_quietly(const v1::Request& request, sdk::Client::OnReply then);
  /// Writes a part of the answer to a file. The feed says when it is saved.
  Result<> save(v1::Request::KindCase kind, const std::string& path, const FileFormat& format,
                std::string (*part_of)(const v1::Reply&));
  void toggle_pause() { ask(replica().pace.paused() ? v1::Request::kResume : v1::Request::kPause); }
  void step();
  void set_speed(double speed);
  void set_cursor(const std::optional<v1::Cursor>& cursor) { client_.set_cursor(cursor); }
  void set_steering(const std::optional<Point>& steering) { client_.set_steering(steering); }
  /// Whether this member wants to take part in games.
  bool plays() const { return plays_; }
  void set_plays(bool plays) { client_.set_plays(plays_ = plays); }
  void set_view(const v1::View& view) { client_.set_view(view); }

  /// Of what this window is sent. The feed says where it goes, and what went wrong.
  void start_recording(const std::string& path);
  void stop_recording();
  bool is_recording() const { return recorder_ != nullptr; }

  /// Our own edit while it is on its way, and otherwise the server's value. Null if there is none.
  const v1::Value* value(const std::string& key) const;
  /// Edits with the same `gesture` are undone together, and one with none alone.
  void edit(const std::string& key, const v1::Value& value, std::uint64_t gesture = 0);
  void drag(const std::string& key, const v1::Value& value) { edit(key, value, gesture_); }
  /// Call at each press of a mouse button.
  void begin_gesture() { ++gesture_; }
  std::uint64_t gesture() const { return gesture_; }

  /// Call often. Sends the newest edits, so a drag costs one request per snapshot at most.
  void update(Time now);

 private:
  sdk::Client::Callbacks callbacks();
  void on_welcome();
  void send_edits();
  void report(const Result<v1::Reply>& reply);

  Feed& feed_;
  std::optional<Duration> delay_;
  bool plays_;
  sdk::Playback playback_;
  v1::Scenarios scenarios_;
  std::uint64_t sequence_ = 0;
  Time last_news_{};
  std::map<std::string, v1::Value> unsent_edits_;
  std::map<std::string, v1::Value> unanswered_edits_;
  Time last_edit_sent_{};
  int unanswered_sets_ = 0;
  std::uint64_t gesture_ = 0;
  std::uint64_t unsent_gesture_ = 0;
  std::string logged_trouble_;
  std::unique_ptr<recording::Recorder> recorder_;
  sdk::Client client_;
  sdk::ServerClock clock_;
};

}  // namespace boids::viewer
