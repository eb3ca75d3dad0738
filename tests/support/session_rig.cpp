#include "tests/support/session_rig.hpp"

#include <future>

#include <spdlog/spdlog.h>

#include "server/directory/launch.hpp"
#include "server/session/storage/recovery.hpp"

namespace boids::test {

void Recipient::send(Bytes bytes) {
  v1::ServerMessage message;
  require(message.ParseFromString(*bytes), "whatever a session sends can be parsed");
  if (message.has_welcome()) replica = sdk::Replica::from(message.welcome());
  if (message.has_reply()) replies.push_back(message.reply());
  if (!message.has_event()) return;
  events.push_back(message.event());
  replica.apply(message.event().update());
}

SessionRig::SessionRig(const sim::Scenario& scenario, session::WorldLimits limits)
    : store(std::move(*store::open_sqlite(""))), world_limits(limits) {
  spdlog::set_level(spdlog::level::warn);
  require(bool(directory::create_state(*store, "main", {session::Stage::start(scenario, false)})),
          "a new session is stored");
  crash();
}

void SessionRig::crash() {
  // Waiting for each write keeps a test in step with the journal's thread.
  const auto save = [this](session::Write write) {
    const auto stored = std::make_shared<std::promise<void>>();
    write.callbacks.emplace_back([stored](const Result<session::Stored>&) { stored->set_value(); });
    journal.submit(std::move(write));
    stored->get_future().wait();
  };
  auto state = directory::load_state(*store, "main");
  if (!state) abort_for_bug(state.error().message.c_str());
  session.emplace(
      "main", std::move(*state), workers, world_limits,
      session::Session::Hooks{
          .now = [this] { return now += reading_time; },
          .publish = [this](session::PublishedState newest) { published = std::move(newest); },
          .broadcast = [this](stream::SnapshotSource frame,
                              const auto&) { snapshots.push_back(std::move(frame)); },
          .report = [this](session::PublishedState reported, const session::Read&,
                           const session::Caller&) { reports.push_back(std::move(reported)); },
          .store = save,
          .takes_edits = [this] { return journal.takes_edits(); },
          .run_unlocked =
              [this](const std::function<void()>& work) {
                work();
                meanwhile();
              }});
}

std::shared_ptr<Recipient> SessionRig::join(const std::string& name) {
  auto peer = std::make_shared<Recipient>();
  peer->name = name;
  peer->role = v1::ROLE_ADMIN;
  peer->client_key = std::hash<std::string>()(name);
  session->join(peer);
  session->advance();
  return peer;
}

void SessionRig::ask(const std::shared_ptr<Recipient>& peer, const session::Command& command) {
  session->handle({peer, ++peer->last_request_id}, command);
  session->advance();
}

void SessionRig::run_for(Duration duration) {
  const Time end = now + duration;
  while (now < end) {
    const Time wanted = session->advance().value_or(end) + std::chrono::microseconds(700);
    now = std::max(now, std::min(wanted, end));
  }
}

}  // namespace boids::test
