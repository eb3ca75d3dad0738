#include "client/ctl/load_generator.hpp"

#include <algorithm>
#include <atomic>
#include <barrier>
#include <deque>
#include <future>
#include <list>
#include <map>

#include "common/core/hash.hpp"
#include "common/core/os/system.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {
namespace {

constexpr Duration settling_time = std::chrono::seconds(2);
constexpr Duration longest_joining = std::chrono::seconds(60);
/// It is not a multiple of the snapshot interval, so that commands meet every phase of it.
constexpr Duration command_interval = std::chrono::milliseconds(247);
constexpr std::size_t connections_at_once = 50;
constexpr std::size_t viewers_per_thread = 2;
constexpr double seconds_per_circle = 12;

struct Tally {
  std::uint64_t snapshots = 0;
  std::uint64_t boids = 0;
  std::uint64_t bytes = 0;
  std::uint64_t ticks = 0;
  /// When each snapshot that showed a newer event was decoded, and that event.
  std::vector<std::pair<std::uint64_t, Time>> sightings;
};

class LoadViewer {
 public:
  LoadViewer(net::Loop& loop, const Load& load, std::size_t number)
      : window_(load.window),
        number_(number),
        client(loop, options_of(load, number),
               {.on_scene = [this](const Result<sdk::Scene*>& scene) { count(scene); }}) {}

  void begin_tally() { tally = {.bytes = client.bytes_received()}; }
  void end_tally() { tally.bytes = client.bytes_received() - tally.bytes; }

  void send_view(Time now) {
    v1::View view;
    view.set_pixels_per_unit(1);
    if (window_) {
      const Space space = client.replica().space();
      const auto share = [this](std::uint64_t salt) {
        return static_cast<float>(mix64(3 * number_ + salt) % 1000) / 1000;
      };
      const double turns = to_seconds(now.time_since_epoch()) / seconds_per_circle + share(2);
      const Vec2 swing =
          direction(static_cast<float>(turns - std::floor(turns) - 0.5) * 6.283F) * (*window_ / 2);
      const Vec2 corner{std::max(space.width - 2 * *window_, 0.0F) * share(0) + *window_ / 2,
                        std::max(space.height - 2 * *window_, 0.0F) * share(1) + *window_ / 2};
      *view.mutable_min() = wire::to_wire(corner + swing);
      *view.mutable_max() = wire::to_wire(corner + swing + Vec2{*window_, *window_});
    }
    client.set_view(view);
  }

 private:
  static sdk::Client::Options options_of(const Load& load, std::size_t number) {
    sdk::Client::Options options = load.client;
    options.name = "load " + std::to_string(number + 1);
    options.join = true;
    options.encoding = v1::ENCODING_COMPACT;
    return options;
  }

  void count(const Result<sdk::Scene*>& decoded) {
    if (!decoded) {
      fault = decoded.error();
      return;
    }
    const sdk::Scene& scene = **decoded;
    ++tally.snapshots;
    tally.boids += scene.boids.size();
    tally.ticks += scene.tick - std::min(std::exchange(tick_, scene.tick), scene.tick);
    if (std::exchange(sequence_, scene.sequence) != scene.sequence)
      tally.sightings.emplace_back(scene.sequence, Clock::now());
    if (window_) send_view(Clock::now());
  }

  std::optional<float> window_;
  std::size_t number_;
  std::uint64_t tick_ = 0;
  std::uint64_t sequence_ = 0;

 public:
  Tally tally;
  std::optional<Error> fault;
  sdk::Client client;
};

/// The threads wait for each other twice: when their viewers are connected, and when they have
/// stopped measuring. If any could not connect, all give up after the first.
Result<std::vector<Tally>> run_viewers(const Load& load, std::size_t first, std::size_t end,
                                       std::barrier<>& meeting, std::atomic<bool>& failed) {
  net::Loop loop;
  std::list<LoadViewer> viewers;
  Result<> connected = Done{};
  for (std::size_t number = first; number < end && connected; ++number) {
    viewers.emplace_back(loop, load, number);
    if (viewers.size() % connections_at_once != 0 && number + 1 != end) continue;
    for (LoadViewer& viewer : viewers) {
      if (connected) connected = viewer.client.wait_until_connected();
      if (connected) viewer.send_view(Clock::now());
    }
  }
  // Every viewer hears of every other's joining, and that rush is not what is being measured.
  const auto have_met = [&] {
    return std::ranges::all_of(viewers, [&](const LoadViewer& each) {
      return each.client.replica().members.size() >= load.viewers;
    });
  };
  for (const Time limit = Clock::now() + longest_joining;
       connected && !failed && !have_met() && Clock::now() < limit;)
    loop.run_until(Clock::now() + snapshot_interval);
  if (!connected) failed = true;
  const auto meet = [&] {
    const auto met = std::async(std::launch::async, [&] { meeting.arrive_and_wait(); });
    while (met.wait_for(Duration()) != std::future_status::ready)
      loop.run_until(Clock::now() + std::chrono::milliseconds(5));
  };
  meet();
  TRY(connected);
  if (failed) return std::vector<Tally>();
  loop.run_until(Clock::now() + settling_time);
  for (LoadViewer& viewer : viewers) viewer.begin_tally();
  loop.run_until(Clock::now() + load.duration);
  std::vector<Tally> tallies;
  for (LoadViewer& viewer : viewers) {
    viewer.end_tally();
    tallies.push_back(viewer.tally);
  }
  meet();
  for (const LoadViewer& viewer : viewers) {
    if (viewer.fault) return *viewer.fault;
    if (!viewer.client.trouble().empty()) return Error{viewer.client.trouble()};
  }
  return tallies;
}

/// Sends commands while the viewers measure, and returns when each was sent, by its event.
std::map<std::uint64_t, Time> run_commands(const Load& load, std::barrier<>& meeting,
                                           const std::atomic<bool>& failed) {
  meeting.arrive_and_wait();
  if (failed) return {};
  net::Loop loop;
  sdk::Client::Options options = load.client;
  options.join = true;
  std::deque<Time> unannounced;
  std::map<std::uint64_t, Time> sent;
  std::optional<sdk::Client> client;
  client.emplace(loop, options, sdk::Client::Callbacks{.on_event = [&](const v1::Event& event) {
                   if (event.by().id() != client->replica().you.id() || unannounced.empty()) return;
                   sent[event.sequence()] = unannounced.front();
                   unannounced.pop_front();
                 }});
  const Time begin = Clock::now() + settling_time + command_interval;
  const Time end = begin + load.duration - 3 * command_interval;
  for (Time due = begin; loop.run_until(due),
            due < end && client->connected() && client->replica().may_change_rules();
       due += command_interval) {
    v1::Request request;
    v1::Setting& setting = *request.mutable_set()->add_settings();
    setting.set_key("measure.cell");
    *setting.mutable_value() = client->replica().settings.at(setting.key());
    unannounced.push_back(Clock::now());
    client->send(request, [&](const Result<v1::Reply>& reply) {
      if (!reply && !unannounced.empty()) unannounced.pop_front();
    });
  }
  meeting.arrive_and_wait();
  return sent;
}

LoadReport report_of(const std::vector<Tally>& tallies,
                     const std::map<std::uint64_t, Time>& commands, Duration duration, Time ended) {
  Tally total;
  std::vector<Duration> latencies;
  for (const Tally& tally : tallies) {
    total.snapshots += tally.snapshots;
    total.boids += tally.boids;
    total.bytes += tally.bytes;
    total.ticks += tally.ticks;
    for (const auto& [sequence, sent] : commands) {
      const auto seen = std::ranges::lower_bound(tally.sightings, sequence, {},
                                                 [](const auto& each) { return each.first; });
      latencies.push_back((seen != tally.sightings.end() ? seen->second : ended) - sent);
    }
  }
  const auto ratio = [](std::uint64_t a, std::uint64_t b) {
    return b == 0 ? 0 : static_cast<double>(a) / static_cast<double>(b);
  };
  LoadReport report{
      static_cast<double>(std::ranges::min_element(tallies, {}, &Tally::snapshots)->snapshots) /
          to_seconds(duration),
      ratio(total.boids, total.snapshots), ratio(8 * total.bytes, total.boids), std::nullopt,
      ratio(total.ticks, tallies.size()) / to_seconds(duration)};
  std::ranges::sort(latencies);
  if (!latencies.empty())
    report.command_p99_ms = 1000 * to_seconds(latencies[latencies.size() * 99 / 100]);
  return report;
}

}  // namespace

Result<LoadReport> run_load(const Load& load) {
  raise_file_limit();
  const std::size_t threads =
      std::clamp<std::size_t>(load.viewers / viewers_per_thread, 1, usable_cores());
  std::barrier<> meeting(static_cast<std::ptrdiff_t>(threads) + 1);
  std::atomic<bool> failed = false;
  std::vector<std::future<Result<std::vector<Tally>>>> parts;
  parts.reserve(threads);
  for (std::size_t i = 0; i < threads; ++i)
    parts.push_back(std::async(std::launch::async, run_viewers, load, load.viewers * i / threads,
                               load.viewers * (i + 1) / threads, std::ref(meeting),
                               std::ref(failed)));
  const std::map<std::uint64_t, Time> commands = run_commands(load, meeting, failed);
  const Time ended = Clock::now();
  std::vector<Tally> tallies;
  for (auto& part : parts) {
    const auto some = TRY(part.get());
    tallies.insert(tallies.end(), some.begin(), some.end());
  }
  return report_of(tallies, commands, load.duration, ended);
}

}  // namespace boids::ctl
