#include "server/python/local_session.hpp"

#include "common/wire/messages.hpp"
#include "common/wire/request_table.hpp"
#include "server/python/coarse_clock.hpp"
#include "server/session/protocol/describe.hpp"
#include "server/sim/interruption.hpp"

namespace boids::python {

/// Keeps the answer to the request at hand.
class LocalSession::Script final : public session::Peer {
 public:
  Script() {
    role = v1::ROLE_ADMIN;
    set_name("the script");
  }

  void send(Bytes /*message*/) override {}
  void reply(Bytes message) override { answer = std::move(message); }
  bool connected() const override { return !has_given_up; }
  std::optional<sim::Cursor> cursor() const override { return std::nullopt; }

  Bytes answer;
  bool has_given_up = false;
};

session::State LocalSession::empty_state() {
  sim::Scenario nothing{.name = "empty", .settings = sim::default_settings()};
  nothing.settings.species[0].count = 0;
  return {session::Stage::start(std::move(nothing), /*paused=*/true)};
}

LocalSession::LocalSession(const session::State& state, unsigned threads)
    : workers_(threads),
      script_(std::make_shared<Script>()),
      caller_{script_},
      state_(state, Time()),
      simulation_(state, workers_, {}, hooks()) {}

session::Simulation::Hooks LocalSession::hooks() {
  static const auto nobody = std::make_shared<const session::RoomState>(
      session::RoomState{.members = std::make_shared<const session::Members>()});
  return {.now = coarse_now,
          .room = [] { return nobody; },
          .report = std::bind_front(&LocalSession::receive, this),
          .takes_edits = []() -> Result<> { return Done{}; },
          .has_lease = [] { return true; },
          .note_finished = [] {}};
}

session::State LocalSession::stored() const {
  return {.stage = state_.stage,
          .replaced = state_.replaced,
          .control = {.resting_epoch = state_.stage.world->epoch},
          .bookmarks = state_.bookmarks};
}

void LocalSession::receive(session::Report report) {
  auto* const progress = std::get_if<session::Progress>(&report);
  if (progress == nullptr) return;
  state_ = std::move(progress->state);
  if (auto* const applied = std::get_if<session::Applied>(&progress->cause)) {
    applied->reply.set_tick(state_.stage.world->tick);
    session::answer(caller_, std::move(applied->reply));
  }
}

void LocalSession::carry_out(session::Command command) {
  script_->answer.reset();
  script_->has_given_up = false;
  simulation_.take({caller_, std::move(command), std::make_shared<bool>()});
  try {
    while (state_.is_stepping) {
      sim::interruption_point();
      simulation_.advance();
    }
  } catch (const sim::Interrupted&) {
    const sim::InterruptScope uninterrupted(nullptr);
    script_->has_given_up = true;
    simulation_.advance();  // Which ends the step.
    throw;
  }
}

Result<> LocalSession::step(session::Step step) {
  carry_out(std::move(step));
  if (!script_->answer) return Done{};
  v1::ServerMessage refusal;
  require(wire::parse(*script_->answer, refusal), "our own message parses");
  return wire::from_wire(refusal.reply().error());
}

void LocalSession::answer(const session::Read& read) {
  auto room = std::make_shared<v1::Update>();
  room->mutable_pace()->set_paused(true);
  reads_.answer({.stage = state_.stage,
                 .state = std::move(room),
                 .members = std::make_shared<const session::Members>(),
                 .warnings = state_.warnings},
                caller_, read);
}

Bytes LocalSession::ask(const v1::Request& request) {
  caller_.request_id = request.id();
  caller_.gesture = request.gesture();
  auto decoded = decoder_.decode(request, max_boids);
  auto* const command = decoded ? std::get_if<session::Command>(&*decoded) : nullptr;
  if (!decoded) {
    session::refuse(caller_, decoded.error());
  } else if (command != nullptr && !session::is_for_room(*command)) {
    carry_out(std::move(*command));
    if (!script_->answer)
      answer(request.step().with_state() ? session::Read(session::GetState{})
                                         : session::GetStatus{});
  } else if (const auto* const read = std::get_if<session::Read>(&*decoded)) {
    answer(*read);
  } else if (request.has_list_scenarios()) {
    answer(session::ListScenarios{});
  } else if (std::holds_alternative<gateway::Incomplete>(*decoded)) {
    session::answer(caller_, {});
  } else {
    session::refuse(caller_, Error::forbidden(wire::request_name(request.kind_case()) +
                                              " needs a server, and a World has none"));
  }
  return std::exchange(script_->answer, nullptr);
}

}  // namespace boids::python
