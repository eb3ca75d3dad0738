#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/sdk/replica.hpp"
#include "server/session/room/room.hpp"
#include "server/session/simulation/simulation.hpp"
#include "server/store/store.hpp"

namespace boids::test {

/// A peer that keeps what it is sent.
struct Recipient : session::Peer {
  void send(Bytes bytes) override;
  void reply(Bytes bytes) override { send(bytes); }

  bool connected() const override { return open; }
  std::optional<sim::Cursor> cursor() const override { return input; }

  bool open = true;
  std::optional<sim::Cursor> input;
  sdk::Replica replica;
  std::vector<v1::Event> events;
  std::vector<v1::Reply> replies;
  std::uint64_t last_request_id = 0;
};

/// A room and its simulation, on one thread and a clock that moves only as the caller says. Each
/// write goes through a real journal to SQLite in memory, and is waited for.
struct SessionRig {
  explicit SessionRig(const sim::Scenario& scenario, session::WorldLimits limits = {});

  /// An admin, whose client key is made from its name.
  std::shared_ptr<Recipient> join(const std::string& name);
  void ask(const std::shared_ptr<Recipient>& peer, const session::Command& command);
  /// Delivers the orders and reports that wait, and lets both do what is due. Returns when to call
  /// it next.
  Time advance();
  /// Wakes the session a little after each time that it asks for, as a real thread would.
  void run_for(Duration duration);
  /// Replaces the session with what the store has.
  void crash();
  const sim::World& world() const { return *published.stage.world; }

  Time now = Time{} + std::chrono::hours(1);
  /// Passes each time the simulation reads the clock, which it does before and after a tick.
  Duration reading_time{};
  /// Called in the midst of each tick and edit, as another thread could be.
  std::function<void()> meanwhile = [] {};
  session::PublishedState published;
  std::vector<stream::SnapshotSource> snapshots;
  std::vector<session::PublishedState> finished_steps;
  std::unique_ptr<store::Store> store;
  session::Journal journal{*store, "main", 0};
  sim::Workers workers{1};
  session::WorldLimits world_limits;
  std::deque<session::Order> orders;
  std::deque<session::Report> reports;
  std::shared_ptr<const session::RoomState> room_state;
  std::optional<session::Simulation> simulation;
  std::optional<session::Room> room;
};

}  // namespace boids::test
