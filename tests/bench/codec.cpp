// The cost of a compact snapshot: from a world to bytes, and from bytes to boids ready to draw.
#include <fmt/format.h>

#include "client/sdk/scene.hpp"
#include "server/sim/edits/edits.hpp"
#include "server/sim/engine.hpp"
#include "server/stream/streams.hpp"
#include "tests/bench/cases.hpp"

namespace boids::bench {
namespace {

struct Tap : stream::Viewer {
  Tap() : Viewer(v1::ENCODING_COMPACT) {}
  void deliver(std::optional<std::uint32_t> /*ping_before*/, Bytes snapshot,
               std::optional<std::uint32_t> ping_after) override {
    bytes = std::move(snapshot);
    ping = ping_after.value_or(0);
  }

  Bytes bytes;
  std::uint32_t ping = 0;
};

void measure_stream(const std::string& name, sim::World world, const stream::View& view) {
  const sim::Workers workers(1);
  sim::Engine engine(workers);
  stream::Streams streams(workers);
  const auto tap = std::make_shared<Tap>();
  tap->view = view;
  const std::vector<std::shared_ptr<stream::Viewer>> viewers{tap};
  sdk::SceneDecoder decoder;
  sdk::Scene scene;
  Case encoding;
  Case decoding;
  for (std::uint64_t number = 1; number <= 60; ++number) {
    for (int i = 0; i < 3; ++i) engine.step(world);
    const stream::SnapshotSource frame{std::make_shared<sim::World>(world)};
    const Time started = Clock::now();
    streams.serve(frame, number, viewers, started);
    const Time encoded = Clock::now();
    v1::ServerMessage message;
    require(message.ParseFromString(*tap->bytes) && decoder.decode(message.snapshot(), scene),
            "a snapshot decodes");
    encoding.seconds.push_back(to_seconds(encoded - started));
    decoding.seconds.push_back(to_seconds(Clock::now() - encoded));
    tap->throttle.on_pong(tap->ping, started);
  }
  encoding.boids = decoding.boids = scene.boids.size();
  fmt::print(
      "{:<40}{:>12}{:>12.1f}{:>12.1f}{:>14.2f}\n", name, scene.boids.size(), encoding.ns_per_boid(),
      decoding.ns_per_boid(),
      8.0 * static_cast<double>(tap->bytes->size()) / static_cast<double>(scene.boids.size()));
}

}  // namespace

void measure_codec() {
  fmt::print("\n{:<40}{:>12}{:>12}{:>12}{:>14}\n", "compact snapshots", "boids sent", "encode, ns",
             "decode, ns", "bits a boid");
  const sim::World usual = warmed_up(bench_of(10'000));
  for (const float zoom : {1.0F, 0.125F, 8.0F})
    measure_stream(fmt::format("10,000 at {} pixels a unit", zoom), usual, {{}, zoom});
  for (const auto& [name, colour] :
       {std::pair("10,000 whose colours change for 1%",
                  "mod(trait + floor(tick / 300 + trait * 977) / 3, 1)"),
        {"10,000 whose colours all change", "random()"}}) {
    sim::World coloured = usual;
    require(bool(sim::set(coloured, std::vector<sim::Assignment>{{"formula.colour", colour}})),
            "the benchmark's formulas have no mistake");
    measure_stream(name, coloured, {{}, 1});
  }
  measure_stream("2,000", warmed_up(bench_of(2000)), {});
  measure_stream("500,000", warmed_up(bench_of(500'000)), {.budget = wire::max_snapshot_boids});
  measure_stream("a window on 5,000 of 100,000", warmed_up(bench_of(100'000)),
                 {{3000, 3000, 5236, 5236}});
}

}  // namespace boids::bench
