#include "client/viewer/live/remote_session.hpp"

#include <cstdio>
#include <utility>

#include "common/core/text.hpp"

namespace boids::viewer {
namespace {

void log_line(const std::string& text) { std::fprintf(stderr, "%s\n", text.c_str()); }

}  // namespace

std::string trouble_in_plain_words(const sdk::Client& client) {
  const std::string& trouble = client.trouble();
  const net::Address& address = client.url().address;
  if (trouble.empty()) return "Waiting for " + address.text() + "…";
  const net::CloseReason& reason = client.failure().reason;
  const bool is_given_server = client.failure().server.text() == address.text();
  if (is_given_server && reason.cause == net::CloseReason::Cause::connection_refused) {
    return "Nothing answers at " + address.text() +
           ". Check the address, and that boids-server is running there.";
  }
  if (is_given_server && reason.cause == net::CloseReason::Cause::unknown_host)
    return "No computer is called " + address.host + ". Check the spelling, and your network.";
  // A client gives up only when the server refuses it, and the server's reason needs no address.
  if (client.gave_up() && !reason.text.empty()) return "Not connected: " + reason.text + ".";
  return static_cast<char>(std::toupper(trouble.front())) + trouble.substr(1) + ".";
}

RemoteSession::RemoteSession(net::Loop& loop, const sdk::Client::Options& options, Feed& feed,
                             std::optional<Duration> delay)
    : feed_(feed),
      delay_(delay),
      plays_(options.plays),
      client_(loop, options, callbacks()),
      clock_(loop, client_) {}

sdk::Client::Callbacks RemoteSession::callbacks() {
  return {
      .on_welcome = [this] { on_welcome(); },
      .on_event =
          [this](const v1::Event& event) {
            last_news_ = Clock::now();
            sequence_ = event.sequence();
            feed_.add(event);
            if (recorder_) recorder_->add(event);
          },
      .on_snapshot =
          [this](const v1::Snapshot& snapshot) {
            if (recorder_) recorder_->add(snapshot, replica(), client_.decoder(), Clock::now());
          },
      .on_scene =
          [this](const Result<sdk::Scene*>& scene) {
            last_news_ = Clock::now();
            if (scene) {
              playback_.add(std::exchange(**scene, playback_.take_spare()), last_news_);
            } else {
              feed_.warn(scene.error().message);
            }
          },
      .on_trouble =
          [this](const std::string& trouble, bool gave_up) {
            if (std::exchange(logged_trouble_, trouble) == trouble) return;
            last_news_ = Clock::now();
            log_line(trouble + (gave_up ? "" : "; trying again"));
          },
  };
}

void RemoteSession::on_welcome() {
  logged_trouble_.clear();
  last_news_ = Clock::now();
  playback_.clear();
  clock_.restart();
  if (recorder_) recorder_->add_welcome();
  log_line("connected to " + client_.url().text());
  ask_quietly(wire::bare_request(v1::Request::kListScenarios),
              [this](const Result<v1::Reply>& reply) {
                if (reply) scenarios_ = reply->scenarios();
              });
}

const sdk::Scene& RemoteSession::scene_at(Time now) {
  if (const auto offset = clock().offset(); offset && delay_)
    playback_.keep_step(*offset + *delay_);
  return playback_.scene_at(now, replica().space());
}

void RemoteSession::ask(const v1::Request& request, sdk::Client::OnReply then) {
  send_edits();  // They came first.
  ask_quietly(request, [this, then = std::move(then)](const Result<v1::Reply>& reply) {
    report(reply);
    if (then) then(reply);
  });
}

void RemoteSession::report(const Result<v1::Reply>& reply) {
  if (!reply) feed_.warn(reply.error().message);
  if (reply && !reply->advice().empty()) feed_.warn(printable(reply->advice()));
}

void RemoteSession::ask_quietly(const v1::Request& request, sdk::Client::OnReply then) {
  client_.send(request, [this, then = std::move(then)](const Result<v1::Reply>& reply) {
    last_news_ = Clock::now();
    then(reply);
  });
}

Result<> RemoteSession::save(v1::Request::KindCase kind, const std::string& path,
                             const FileFormat& format, std::string (*part_of)(const v1::Reply&)) {
  auto opened = TRY(OutputFile::open(path, format));
  ask(kind,
      [this, part_of, file = std::shared_ptr(std::move(opened))](const Result<v1::Reply>& reply) {
        if (!reply) return;
        file->write(part_of(*reply));
        const Result<> saved = file->commit();
        saved ? feed_.tell("Saved " + printable(file->name())) : feed_.warn(saved.error().message);
      });
  return Done{};
}

void RemoteSession::step() {
  v1::Request request;
  request.mutable_step()->set_ticks(1);
  ask(request);
}

void RemoteSession::set_speed(double speed) {
  v1::Request request;
  request.mutable_configure()->set_speed(speed);
  ask(request);
}

void RemoteSession::start_recording(const std::string& path) {
  auto started = client_.connected() ? recording::Recorder::start(path, false, replica())
                                     : Error{"There is nothing to record without a connection"};
  if (!started) {
    feed_.warn(started.error().message);
    return;
  }
  recorder_ = std::move(*started);
  client_.ask_for_keyframe();  // A paused world would otherwise send no snapshot.
  feed_.tell("Recording what this window shows; R stops it");
}

void RemoteSession::stop_recording() {
  const auto recorder = std::exchange(recorder_, nullptr);
  if (const auto finished = recorder->finish(Clock::now())) {
    feed_.tell("Saved " + printable(recorder->path()));
  } else {
    feed_.warn("The recording ends early: " + finished.error().message);
  }
  last_news_ = Clock::now();
}

const v1::Value* RemoteSession::value(const std::string& key) const {
  for (const auto* values : {&unsent_edits_, &unanswered_edits_, &replica().settings}) {
    if (const auto found = values->find(key); found != values->end()) return &found->second;
  }
  return nullptr;
}

void RemoteSession::edit(const std::string& key, const v1::Value& value, std::uint64_t gesture) {
  if (gesture != unsent_gesture_) send_edits();
  unsent_gesture_ = gesture;
  unsent_edits_[key] = value;
}

void RemoteSession::update(Time now) {
  if (recorder_ && recorder_->failure()) stop_recording();
  if (unanswered_sets_ == 0 && now >= last_edit_sent_ + snapshot_interval) send_edits();
}

void RemoteSession::send_edits() {
  if (unsent_edits_.empty()) return;
  v1::Request request;
  request.set_gesture(unsent_gesture_);
  request.mutable_set()->set_suit_model(true);
  for (const auto& [key, edited] : std::exchange(unsent_edits_, {})) {
    v1::Setting& setting = *request.mutable_set()->add_settings();
    setting.set_key(key);
    *setting.mutable_value() = unanswered_edits_[key] = edited;
  }
  last_edit_sent_ = Clock::now();
  ++unanswered_sets_;
  ask_quietly(request, [this](const Result<v1::Reply>& reply) {
    if (--unanswered_sets_ == 0) unanswered_edits_.clear();
    report(reply);
  });
}

}  // namespace boids::viewer
