#include "client/ctl/load/load_generator.hpp"

#include <algorithm>
#include <atomic>
#include <barrier>
#include <deque>
#include <future>
#include <list>
#include <map>

#include "client/ctl/load/reader.hpp"
#include "client/ctl/load/thumb.hpp"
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
/// A phone of 360 by 640 pixels, at 0.65 pixels a unit. The web page rounds its view to this grid.
constexpr Vec2 phone_view{554, 985};
constexpr float view_grid = 64;

struct Tally {
  bool is_decoded = true;  ///< If not, it has only the snapshots and the bytes.
  std::uint64_t snapshots = 0;
  std::uint64_t boids = 0;
  std::uint64_t bytes = 0;
  std::uint64_t ticks = 0;
  /// When each snapshot that showed a newer event was decoded, and that event.
  std::vector<std::pair<std::uint64_t, Time>> sightings{};
  std::size_t fewest_creatures = SIZE_MAX;
  std::vector<Duration> turn_times{};
};

v1::View whole_world() {
  v1::View view;
  view.set_pixels_per_unit(1);
  return view;
}

sdk::Client::Options options_of(const Load& load, std::size_t number) {
  sdk::Client::Options options = load.client;
  options.name = "load " + std::to_string(number + 1);
  options.join = true;
  options.plays = load.plays;
  options.encoding = v1::ENCODING_COMPACT;
  options.view = whole_world();
  return options;
}

/// Those that do are spread evenly, and include the last, which the server serves last.
bool decodes(const Load& load, std::size_t number) {
  const std::size_t decoders = std::min(load.decoders, load.viewers);
  return (number + 1) * decoders / load.viewers > number * decoders / load.viewers;
}

class LoadViewer {
 public:
  LoadViewer(net::Loop& loop, const Load& load, std::size_t number)
      : window_(load.window),
        number_(number),
        client(loop, options_of(load, number),
               {.on_scene = [this](const Result<sdk::Scene*>& scene) { count(scene); }}) {
    if (load.plays) thumb_.emplace(loop, client, tally.turn_times, number);
  }

  void begin_tally() { tally = {.bytes = client.bytes_received()}; }
  void end_tally() { tally.bytes = client.bytes_received() - tally.bytes; }

  void send_view(Time now) {
    v1::View view = whole_world();
    if (window_) {
      const Space space = client.replica().space();
      const auto share = [this](std::uint64_t salt) { return share_of(number_, salt); };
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
    tally.fewest_creatures = std::min(tally.fewest_creatures, scene.creatures.size());
    if (const sdk::Body* const creature = thumb_ ? thumb_->see(scene) : nullptr) follow(*creature);
    if (window_) send_view(Clock::now());
  }

  void follow(const sdk::Body& creature) {
    const Vec2 min = (creature.at.xy() - phone_view * 0.5F) * (1 / view_grid);
    const Vec2 max = (creature.at.xy() + phone_view * 0.5F) * (1 / view_grid);
    v1::View view = whole_world();
    *view.mutable_min() = wire::to_wire(Vec2{std::floor(min.x), std::floor(min.y)} * view_grid);
    *view.mutable_max() = wire::to_wire(Vec2{std::ceil(max.x), std::ceil(max.y)} * view_grid);
    client.set_view(view);
  }

  std::optional<float> window_;
  std::size_t number_;
  std::uint64_t tick_ = 0;
  std::uint64_t sequence_ = 0;
  std::optional<Thumb> thumb_;

 public:
  Tally tally;
  std::optional<Error> fault;
  sdk::Client client;
};

/// The viewers of one thread.
struct Audience {
  std::list<LoadViewer> decoders;
  std::vector<std::shared_ptr<Reader>> readers;

  Result<> wait_until_connected() {
    for (const auto& reader : readers) TRY(reader->wait_until_connected());
    for (LoadViewer& viewer : decoders) {
      TRY(viewer.client.wait_until_connected());
      viewer.send_view(Clock::now());
    }
    return Done{};
  }

  /// A few at a time, since each first gets a keyframe.
  void begin_reading(net::Loop& loop) const {
    for (std::size_t begun = 0; const auto& reader : readers) {
      reader->suspend_snapshots(false);
      if (++begun % connections_at_once == 0) loop.run_until(Clock::now() + snapshot_interval / 2);
    }
  }

  std::vector<Tally> measure(net::Loop& loop, Duration duration) {
    std::vector<Tally> tallies;
    tallies.reserve(readers.size() + decoders.size());
    for (const auto& reader : readers)
      tallies.push_back({.is_decoded = false,
                         .snapshots = reader->snapshots(),
                         .bytes = reader->bytes_received()});
    for (LoadViewer& viewer : decoders) viewer.begin_tally();
    loop.run_until(Clock::now() + duration);
    for (std::size_t i = 0; i < readers.size(); ++i) {
      tallies[i].snapshots = readers[i]->snapshots() - tallies[i].snapshots;
      tallies[i].bytes = readers[i]->bytes_received() - tallies[i].bytes;
    }
    for (LoadViewer& viewer : decoders) {
      viewer.end_tally();
      tallies.push_back(viewer.tally);
    }
    return tallies;
  }

  Result<> check() const {
    for (const auto& reader : readers) {
      if (!reader->trouble().empty()) return Error{reader->trouble()};
    }
    for (const LoadViewer& viewer : decoders) {
      if (viewer.fault) return *viewer.fault;
      if (!viewer.client.trouble().empty()) return Error{viewer.client.trouble()};
    }
    return Done{};
  }
};

/// The threads wait for each other twice: when their viewers are connected, and when they have
/// stopped measuring. If any could not connect, all give up after the first.
Result<std::vector<Tally>> run_viewers(const Load& load, std::size_t first, std::size_t end,
                                       std::barrier<>& meeting, std::atomic<bool>& failed) {
  net::Loop loop;
  Audience audience;
  Result<> connected = Done{};
  for (std::size_t number = first; number < end && connected; ++number) {
    if (decodes(load, number)) {
      audience.decoders.emplace_back(loop, load, number);
    } else {
      audience.readers.push_back(Reader::connect(loop, options_of(load, number)));
    }
    if ((number + 1 - first) % connections_at_once == 0 || number + 1 == end)
      connected = audience.wait_until_connected();
  }
  // Every viewer hears of every other's joining, and that rush is not what is being measured.
  const auto have_met = [&] {
    return std::ranges::all_of(audience.decoders, [&](const LoadViewer& each) {
      return each.client.replica().members.size() >= load.viewers;
    });
  };
  for (const Time limit = Clock::now() + longest_joining;
       connected && !failed && !have_met() && Clock::now() < limit;)
    loop.run_until(Clock::now() + snapshot_interval);
  if (!connected) failed = true;
  if (!failed) audience.begin_reading(loop);
  const auto meet = [&] {
    const auto met = std::async(std::launch::async, [&] { meeting.arrive_and_wait(); });
    while (met.wait_for(Duration()) != std::future_status::ready)
      loop.run_until(Clock::now() + std::chrono::milliseconds(5));
  };
  meet();
  TRY(connected);
  if (failed) return std::vector<Tally>();
  loop.run_until(Clock::now() + settling_time);
  std::vector<Tally> tallies = audience.measure(loop, load.duration);
  meet();
  TRY(audience.check());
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

std::optional<double> percentile_ms(std::vector<Duration> times, std::size_t percent) {
  if (times.empty()) return std::nullopt;
  std::ranges::sort(times);
  return 1000 * to_seconds(times[times.size() * percent / 100]);
}

LoadReport report_of(const std::vector<Tally>& tallies,
                     const std::map<std::uint64_t, Time>& commands, Duration duration, Time ended) {
  Tally total;
  std::vector<Duration> latencies;
  std::size_t decoders = 0;
  for (const Tally& tally : tallies) {
    if (!tally.is_decoded) continue;
    ++decoders;
    total.snapshots += tally.snapshots;
    total.boids += tally.boids;
    total.bytes += tally.bytes;
    total.ticks += tally.ticks;
    total.fewest_creatures =
        std::min(total.fewest_creatures, tally.snapshots == 0 ? 0 : tally.fewest_creatures);
    total.turn_times.insert(total.turn_times.end(), tally.turn_times.begin(),
                            tally.turn_times.end());
    for (const auto& [sequence, sent] : commands) {
      const auto seen = std::ranges::lower_bound(tally.sightings, sequence, {},
                                                 [](const auto& each) { return each.first; });
      latencies.push_back((seen != tally.sightings.end() ? seen->second : ended) - sent);
    }
  }
  const auto ratio = [](std::uint64_t a, std::uint64_t b) {
    return b == 0 ? 0 : static_cast<double>(a) / static_cast<double>(b);
  };
  const auto per_second = [&](std::uint64_t count) {
    return static_cast<double>(count) / to_seconds(duration);
  };
  return {.snapshots_per_second =
              per_second(std::ranges::min_element(tallies, {}, &Tally::snapshots)->snapshots),
          .boids_per_snapshot = ratio(total.boids, total.snapshots),
          .bits_per_boid = ratio(8 * total.bytes, total.boids),
          .command_p99_ms = percentile_ms(latencies, 99),
          .ticks_per_second = ratio(total.ticks, decoders) / to_seconds(duration),
          .kbit_per_second =
              per_second(8 * std::ranges::max_element(tallies, {}, &Tally::bytes)->bytes) / 1000,
          .fewest_creatures = total.fewest_creatures,
          .turn_p95_ms = percentile_ms(total.turn_times, 95)};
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
