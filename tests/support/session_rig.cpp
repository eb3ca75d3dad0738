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
  using namespace session;
  // Waiting for each write keeps a test in step with the journal's thread.
  const auto save = [this](session::Write write) {
    const auto stored = std::make_shared<std::promise<void>>();
    write.callbacks.emplace_back([stored](const Result<session::Stored>&) { stored->set_value(); });
    journal.submit(std::move(write));
    stored->get_future().wait();
  };
  auto state = directory::load_state(*store, "main");
  if (!state) abort_for_bug(state.error().message.c_str());
  orders.clear();
  reports.clear();
  const auto takes_edits = [this] { return journal.takes_edits(); };
  simulation.emplace(
      *state, workers, world_limits,
      Simulation::Hooks{.now = [this] { return now += reading_time; },
                        .room = [this] { return room_state; },
                        .report = [this](Report report) { reports.push_back(std::move(report)); },
                        .takes_edits = takes_edits,
                        .has_lease = [] { return true; },
                        .note_finished = [this] { meanwhile(); }});
  room.emplace(
      "main", *state, world_limits,
      Room::Hooks{
          .now = [this] { return now; },
          .pass_on = [this](Order order) { orders.push_back(std::move(order)); },
          .tell_simulation = [this](auto newest) { room_state = std::move(newest); },
          .charge = [](const Peer&, std::size_t) {},
          .publish = [this](PublishedState newest) { published = std::move(newest); },
          .broadcast = [this](stream::SnapshotSource frame,
                              const auto&) { snapshots.push_back(std::move(frame)); },
          .answer_step = [this](PublishedState ended, const Read&,
                                const Caller&) { finished_steps.push_back(std::move(ended)); },
          .store = save,
          .takes_edits = takes_edits});
}

std::shared_ptr<Recipient> SessionRig::join(const std::string& name) {
  auto peer = std::make_shared<Recipient>();
  peer->set_name(name);
  peer->role = v1::ROLE_ADMIN;
  peer->client_key = std::hash<std::string>()(name);
  room->join(peer);
  advance();
  return peer;
}

void SessionRig::ask(const std::shared_ptr<Recipient>& peer, const session::Command& command) {
  room->submit({peer, ++peer->last_request_id}, command);
  advance();
}

Time SessionRig::advance() {
  for (; !orders.empty(); orders.pop_front()) simulation->take(std::move(orders.front()));
  const Time next = simulation->advance();
  for (; !reports.empty(); reports.pop_front()) room->receive(std::move(reports.front()));
  return std::min(next, room->advance());
}

void SessionRig::run_for(Duration duration) {
  const Time end = now + duration;
  while (now < end) {
    const Time wanted = std::min(advance(), end) + std::chrono::microseconds(700);
    now = std::max(now, std::min(wanted, end));
  }
}

}  // namespace boids::test
