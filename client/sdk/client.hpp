#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "client/sdk/replica.hpp"
#include "client/sdk/route.hpp"
#include "client/sdk/scene.hpp"
#include "common/net/websocket/socket.hpp"

namespace boids::sdk {

/// A connection to one session. It has no thread of its own: everything, callbacks included,
/// happens on the thread that runs the loop.
///
/// A connection that breaks is made again, as the same member, and unanswered requests are
/// repeated. The server recognises them, so each applies once. In a cluster it follows its session
/// from server to server.
class Client {
 public:
  struct Options {
    /// With no token in it, the owner's is used for a server that this user runs on this machine.
    net::Url url;
    std::string name{};
    bool join = false;
    v1::Encoding encoding = v1::ENCODING_UNSPECIFIED;  ///< For snapshots.
    /// Keep trying until the server refuses us, also before it is up, and keep a personal token for
    /// the next run. An edit is made within ten seconds or not at all. Otherwise only a connection
    /// that broke without a word is retried, for a while.
    bool retry = false;
    bool lobby = false;
    net::Tls tls{};  ///< For wss://. If it is null when needed, it is made from ca_file.
    std::string ca_file{};
    std::optional<v1::View> view{};  ///< Until set_view().
    bool plays = false;              ///< Whether a member takes part in games. Until set_plays().
    /// An earlier release would ignore parts of requests, or leave out what the program shows.
    std::string oldest_server = "0.2.0";
  };

  /// Any may be empty.
  struct Callbacks {
    std::function<void()> on_welcome{};
    std::function<void(const v1::Event&)> on_event{};
    /// With on_scene, only those that could be decoded.
    std::function<void(const v1::Snapshot&)> on_snapshot{};
    /// Each snapshot, decoded. The scene lasts for the call, and may be moved from. After an error
    /// a keyframe is asked for.
    std::function<void(const Result<Scene*>&)> on_scene{};
    /// After each failure, with trouble() and gave_up(). The first may come from the constructor.
    std::function<void(const std::string& trouble, bool gave_up)> on_trouble{};
  };

  /// The parts of trouble(), for a program that words it in its own way.
  struct Failure {
    net::Address server;  ///< In a cluster, it may not be the one in url().
    net::CloseReason reason;
  };

  using OnReply = std::function<void(const Result<v1::Reply>&)>;

  /// Starts to connect.
  Client(net::Loop& loop, Options options, Callbacks callbacks);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  /// Its path and session are certain once the server has answered.
  const net::Url& url() const { return options_.url; }
  bool connected() const { return connected_; }
  /// Whether it has stopped trying.
  bool gave_up() const { return gave_up_; }
  /// Why the last attempt or connection ended. Empty while connected, and before the first ends.
  const std::string& trouble() const { return trouble_; }
  /// Valid while trouble() is not empty.
  const Failure& failure() const { return failure_; }
  /// The server's own error, if that is what the trouble is.
  const std::optional<Error>& refusal() const { return last_refusal_; }
  /// Stays as it was while the client is not connected.
  const Replica& replica() const { return replica_; }

  /// `on_reply` is called exactly once, unless the client is destroyed first. A refusal and a
  /// connection that is lost for good are both errors.
  void send(v1::Request request, OnReply on_reply);

  /// Only for a member. Each holds until it is set again, also across connections, and only a
  /// change is sent.
  void set_cursor(const std::optional<v1::Cursor>& cursor);
  void set_steering(const std::optional<Point>& steering);
  void set_plays(bool plays);
  void set_view(const v1::View& view);
  /// It comes also in a paused world.
  void ask_for_keyframe();
  /// It has what the last snapshot left, for a client with on_scene.
  const SceneDecoder& decoder() const { return decoder_; }

  /// On the present connection.
  std::uint64_t bytes_received() const { return socket_.bytes_received(); }

  /// These two run the loop until they have their answer.
  Result<> wait_until_connected();
  Result<v1::Reply> call(v1::Request request);

 private:
  class Link;

  struct Unanswered {
    Bytes message;
    OnReply on_reply;
    v1::Request::KindCase kind;
    int times_not_stored = 0;
    bool is_due = false;  ///< To be sent again.
    std::optional<Time> deadline{};
  };

  void dial();
  void change_url(net::Url url);
  void watch_for_silence(int silent_seconds, std::uint64_t bytes_before);
  bool follow(const v1::Redirect& redirect);
  net::CloseReason with_advice(net::CloseReason reason) const;
  void note_trouble(const net::CloseReason& reason);
  void settle_unanswered();
  void on_open(net::Socket socket, const net::RemoteEndpoint& remote);
  void on_message(std::string_view bytes);
  void on_welcome(const v1::Welcome& welcome);
  void on_reply(v1::Reply reply);
  void on_snapshot(const v1::Snapshot& snapshot);
  void send_input();
  void on_close(const net::CloseReason& reason);
  bool should_try_again(const std::optional<Error>& refusal);
  void repeat_due_requests();
  void note_server_time(std::uint64_t microseconds);
  void transmit(const Unanswered& request);

  net::Loop& loop_;
  Options options_;
  Callbacks callbacks_;
  std::string client_key_;
  std::string token_;
  std::string owners_token_;  ///< Found for one server, it also opens the others of a cluster.
  Route route_;
  std::shared_ptr<Link> link_;
  net::Socket socket_;
  net::Timer timer_;  ///< For the welcome, for silence, or for the next attempt.
  net::Timer repeat_timer_;
  Duration retry_delay_{};
  bool connected_ = false;
  bool gave_up_ = false;
  bool was_connected_ = false;
  /// Since when a server that has answered, by a welcome or a redirect, has been out of reach.
  std::optional<Time> lost_at_;
  std::optional<v1::Redirect> redirect_;
  std::optional<Error> refusal_;  ///< The server's closing error, which says more than the close.
  std::string trouble_;
  Failure failure_;
  std::optional<Error> last_refusal_;
  Replica replica_;
  v1::Input input_;
  std::string sent_input_;  ///< Serialised.
  SceneDecoder decoder_;

  bool awaits_keyframe_ = false;
  /// The server's clock minus ours, or a little less, in microseconds.
  std::optional<std::int64_t> clock_offset_;
  std::uint64_t last_request_id_ = 0;
  std::map<std::uint64_t, Unanswered> unanswered_;
};

}  // namespace boids::sdk
