#include "client/viewer/remote.hpp"

#include <cstdio>
#include <utility>

#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer {
namespace {

constexpr std::size_t max_notices = 5;

void log_line(const std::string& text) { std::fprintf(stderr, "%s\n", text.c_str()); }

}  // namespace

Remote::Remote(net::Loop& loop, const sdk::Client::Options& options)
    : client_(loop, options, callbacks()) {}

sdk::Client::Callbacks Remote::callbacks() {
  return {
      .on_welcome =
          [this] {
            playback_.clear();

            log_line("connected to " + client_.url().text());
          },
      .on_event =
          [this](const v1::Event& event) {
            // The member, the verb and the first key: "ada set noise".
            std::string topic = std::to_string(event.by().id()) +
                                event.summary().substr(0, event.summary().find(' '));
            if (!event.update().settings().empty()) topic += event.update().settings(0).key();
            note({wire::event_text(event), false, Clock::now(), topic});
          },
      .on_scene =
          [this](const Result<sdk::Scene*>& scene) {
            if (scene) {
              playback_.add(std::move(**scene), Clock::now());
            } else {
              warn(scene.error().message);
            }
          },
  };
}

void Remote::note(Notice notice) {
  if (!notices_.empty() && notices_.front().topic == notice.topic) notices_.pop_front();
  if (notices_.size() == max_notices) notices_.pop_back();
  notices_.push_front(std::move(notice));
}

void Remote::ask(const v1::Request& request, std::function<void()> then) {
  client_.send(request, [this, then = std::move(then)](const Result<v1::Reply>& reply) {
    if (!reply) warn(reply.error().message);
    if (reply && !reply->advice().empty()) warn(printable(reply->advice()));
    if (then) then();
  });
}

void Remote::toggle_pause() {
  v1::Request request;
  if (replica().pace.paused()) {
    request.mutable_resume();
  } else {
    request.mutable_pause();
  }
  ask(request);
}

const v1::Value* Remote::value(const std::string& key) const {
  for (const auto* values : {&unsent_edits_, &unanswered_edits_, &replica().settings}) {
    if (const auto found = values->find(key); found != values->end()) return &found->second;
  }
  return nullptr;
}

void Remote::edit(const std::string& key, const v1::Value& value) { unsent_edits_[key] = value; }

void Remote::update(Time now) {
  if (client_.trouble() != logged_trouble_) {
    logged_trouble_ = client_.trouble();
    if (!logged_trouble_.empty())
      log_line(logged_trouble_ + (client_.gave_up() ? "" : "; trying again"));
  }
  if (unsent_edits_.empty() || !unanswered_edits_.empty() ||
      now < last_edit_sent_ + snapshot_interval)
    return;
  unanswered_edits_ = std::exchange(unsent_edits_, {});
  last_edit_sent_ = now;
  v1::Request request;
  for (const auto& [key, edited] : unanswered_edits_) {
    v1::Setting& setting = *request.mutable_set()->add_settings();
    setting.set_key(key);
    *setting.mutable_value() = edited;
  }
  ask(request, [this] { unanswered_edits_.clear(); });
}

}  // namespace boids::viewer
