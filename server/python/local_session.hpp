#pragma once

#include <memory>

#include "server/gateway/decoding/decoder.hpp"
#include "server/session/protocol/read_handler.hpp"
#include "server/session/simulation/simulation.hpp"

namespace boids::python {

/// A session for one admin in this process: the server's Simulation, with no room, no store and no
/// clock. Its world moves only in a step. One thread uses it at a time.
class LocalSession {
 public:
  /// With no boids.
  static session::State empty_state();

  LocalSession(const session::State& state, unsigned threads);

  /// Gives the ServerMessage that a server would answer with.
  Bytes ask(const v1::Request& request);
  /// After sim::Interrupted, the world is at some whole tick of the step.
  Result<> step(session::Step step);

  const session::SimulationState& state() const { return state_; }
  /// What a copy starts from.
  session::State stored() const;
  unsigned threads() const { return workers_.threads(); }

 private:
  class Script;

  session::Simulation::Hooks hooks();
  void receive(session::Report report);
  void carry_out(session::Command command);
  void answer(const session::Read& read);

  sim::Workers workers_;
  std::shared_ptr<Script> script_;
  session::Caller caller_;
  session::SimulationState state_;
  gateway::Decoder decoder_;
  session::ReadHandler reads_;
  session::Simulation simulation_;
};

}  // namespace boids::python
