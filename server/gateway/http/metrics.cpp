#include <algorithm>

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "server/gateway/gateway.hpp"

namespace boids::gateway {
namespace {

class Families {
 public:
  using Labels = std::vector<prometheus::ClientMetric::Label>;

  /// A name that ends in _total is a counter's.
  template <class Number>
  void add(const std::string& name, const std::string& help, Number value,
           const Labels& labels = {}) {
    auto family = std::ranges::find(families_, name, &prometheus::MetricFamily::name);
    if (family == families_.end()) {
      const auto type = name.ends_with("_total") ? prometheus::MetricType::Counter
                                                 : prometheus::MetricType::Gauge;
      family = families_.insert(family, {name, help, type, {}});
    }
    prometheus::ClientMetric& metric = family->metric.emplace_back();
    metric.label = labels;
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
  }

  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  std::vector<prometheus::MetricFamily> families_;
};

void add_session(const session::Runner& runner, Families& out) {
  const session::PublishedState record = runner.latest();
  const Families::Labels labels{{"session", runner.name()}};
  out.add("boids_session_boids", "Boids in the world.", record.stage.world->boid_count(), labels);
  out.add("boids_session_members", "Members connected.", record.members->size(), labels);
  out.add("boids_session_ticks_per_second", "Over the last second; 0 while paused.",
          record.ticks_per_second, labels);
  out.add("boids_session_tick_seconds", "The mean cost of a tick over the last second.",
          record.ms_per_tick / 1000, labels);
  out.add("boids_session_overloaded", "1 while the world runs in slow motion.",
          record.state->pace().overloaded(), labels);
  out.add("boids_session_frozen", "1 while the world stands still for want of a lease.",
          record.state->pace().frozen(), labels);
  out.add("boids_session_store_failing", "1 while edits are refused because they cannot be stored.",
          runner.store_is_failing(), labels);
  const auto add_measure = [&](const std::string& name, double value) {
    out.add("boids_session_measure", "The mean of a state variable, or a zone's count.", value,
            {labels[0], {"measure", name}});
  };
  for (const sim::VariableValue& mean : record.means) add_measure("mean_" + mean.name, mean.value);
  for (const sim::ZoneCount& zone : record.zones) {
    add_measure("in_" + zone.name, zone.inside);
    add_measure("entered_" + zone.name, static_cast<double>(zone.entered));
  }
}

}  // namespace

std::string metrics_text(Gateway& gateway) {
  Families out;
  const Gateway::Counts& counts = gateway.counts();
  out.add("boids_connections", "Connections that have said their hello.",
          gateway.established().size());
  out.add("boids_pending_connections", "Connections that have not said their hello yet.",
          gateway.pending_count());
  out.add("boids_accepted_connections_total", "Connections accepted.", counts.connections);
  out.add("boids_requests_total", "Requests received.", counts.requests);
  for (const auto& [code, count] : counts.refusals) {
    const std::string name = v1::Error::Code_Name(code);
    out.add("boids_refusals_total",
            "Connections and messages refused before they reached a session.", count,
            {{"code", lower_case(name.substr(name.find('_') + 1))}});
  }
  out.add("boids_tokens", "Keys, invites and personal tokens.", gateway.access().keyring().size());
  const auto awake = gateway.directory().awake();
  out.add("boids_sessions", "Sessions, awake or asleep.", gateway.directory().session_count());
  out.add("boids_awake_sessions", "Sessions that are in memory.", awake.size());
  for (const auto& runner : awake) add_session(*runner, out);
  if (const auto resident = resident_bytes())
    out.add("process_resident_memory_bytes", "Resident memory.", *resident);
  return out.text();
}

}  // namespace boids::gateway
