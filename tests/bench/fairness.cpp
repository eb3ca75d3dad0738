// What one session or one client costs the others, on the real server with storage on.
#include <csignal>
#include <fstream>
#include <list>

#include <fmt/format.h>

#include "tests/bench/cases.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/network/tcp.hpp"
#include "tests/support/redis.hpp"
#include "tests/support/server.hpp"

namespace boids::bench {
namespace {

using namespace std::chrono_literals;
using test::Words;
using test::operator+;

double milliseconds_for(const std::function<void()>& work) {
  const Time began = Clock::now();
  work();
  return to_seconds(Clock::now() - began) * 1000;
}

/// Calls `act` at each interval, while the loop runs.
void repeat(net::Loop& loop, Duration interval, Duration duration,
            const std::function<void()>& act) {
  const Time end = Clock::now() + duration;
  for (Time next = Clock::now(); Clock::now() < end; loop.run_until(next += interval)) act();
}

double megabytes_written_by(const test::Process& process) {
  std::ifstream counts("/proc/" + std::to_string(process.id()) + "/io");
  double bytes = 0;
  for (std::string name; counts >> name >> bytes && name != "write_bytes:";) {
  }
  return bytes / 1e6;
}

void ignore_reply(const Result<v1::Reply>& /*reply*/) {}

/// `writer` is the process that has the disk.
void measure_beside_a_huge_session(const std::string& store, const test::Server& server,
                                   const test::Process& writer) {
  net::Loop loop;
  test::Guest member(loop, server.url());
  const auto measure = [&](const std::string& name, const std::function<void(int)>& meanwhile) {
    constexpr Duration duration = 10s;
    std::vector<double> waits;
    const double written = megabytes_written_by(writer);
    int round = 0;
    repeat(loop, 20ms, duration, [&] {
      meanwhile(round++);
      member.client.send(test::request("set { settings { key: 'noise' value { number: 0 } } }"),
                         [&waits, sent = Clock::now()](const Result<v1::Reply>& reply) {
                           require(bool(reply), "the small session takes edits");
                           waits.push_back(to_seconds(Clock::now() - sent) * 1000);
                         });
    });
    test::run_until(loop, [&] { return std::cmp_equal(waits.size(), round); });
    std::ranges::sort(waits);
    fmt::print("{:<44}{:>10.1f}{:>10.1f}{:>10.1f}{:>14.1f}\n", store + ", " + name,
               waits[waits.size() / 2], waits[waits.size() * 99 / 100], waits.back(),
               (megabytes_written_by(writer) - written) / to_seconds(duration));
  };
  measure("alone", [](int) {});
  server.json({"session", "create", "huge", "--scenario", "bench", "--set", "count=2000000",
               "--set", "world.width=44721", "--set", "world.height=44721"});
  sdk::Client eraser(loop, {.url = *net::parse_url(server.url() + "/huge")}, {});
  require(bool(eraser.wait_until_connected()), "the huge session lets us in");
  measure("beside 2,000,000 boids", [](int) {});
  measure("with ten erases a second there", [&](int round) {
    if (round % 5 != 0) return;
    eraser.send(
        test::request(fmt::format("erase {{ at {{ x: {} y: 900 }} radius: 60 }}", 25 * round)),
        ignore_reply);
  });
}

void measure_slow_ticks() {
  const test::Sandbox data;
  const test::Server server({"--data-dir", data.path(""), "--scenario", "classic"});
  net::Loop loop;
  test::Guest pest(loop, server.url());
  pest.sees_ticks(70);
  const Words heavy{"count=45000", "rays.count=48", "rays.see_boids=true", "rays.length=1000",
                    "boid.radius=0.1"};
  fmt::print("\nms until a viewer is told that an edit has made the world heavy: {:.0f}\n",
             milliseconds_for([&] {
               server.json(Words{"set"} + heavy);
               test::run_until(loop, [&] { return pest.client.replica().pace.overloaded(); });
             }));
  fmt::print("{:<44}{:>12}{:>12}{:>16}\n", "that world, 10 seconds each", "ticks", "share",
             "status, ticks/s");
  double undisturbed = 0;
  const auto measure = [&](const std::string& name, Duration interval,
                           const std::function<void()>& act) {
    server.json({"reset"});
    repeat(loop, interval, 10s, act);
    const auto status = server.json({"status"});
    const double ticks = status["tick"];
    if (undisturbed == 0) undisturbed = ticks;
    fmt::print("{:<44}{:>12}{:>12.2f}{:>16.2f}\n", name, ticks, ticks / undisturbed,
               status["ticks_per_second"].get<double>());
  };
  measure("undisturbed", 1s, [] {});
  measure("someone rejoins once a second", 1s, [&] { test::Guest(loop, server.url()).comes_in(); });
  for (const auto& [name, key] : {std::pair("someone drags a slider", "noise"),
                                  std::pair("someone's commands are refused", "nonsense")}) {
    const auto set =
        test::request(fmt::format("set {{ settings {{ key: '{}' value {{ number: 0 }} }} }}", key));
    measure(name, 50ms, [&] { pest.client.send(set, ignore_reply); });
  }
}

void send_walls(sdk::Client& client) {
  for (int i = 0; i < 250; ++i) {
    client.send(test::request(fmt::format(
                    "place {{ thing {{ kind: KIND_WALL at {{ x: {} }} to {{ x: {} y: 599 }} }} }}",
                    2 * i, 599 - 2 * i)),
                ignore_reply);
  }
}

void measure_floods() {
  const test::Sandbox data;
  const Words flags{"--data-dir", data.path(""), "--scenario", "classic"};
  test::Server server(flags);
  const auto link = [&](const std::string& role) {
    return server.url() + "#" +
           server.json({"token", "create", "--role", role})["token"].get<std::string>();
  };
  net::Loop loop;
  const auto print_waits = [&](const std::string& name) {
    fmt::print("{:<44}", name);
    for (const Words& command : {Words{"status"}, Words{"spawn", "1"}, Words{"lock", "all"}})
      fmt::print("{:>10.0f}", milliseconds_for([&] { server.json(command); }));
    fmt::print("{:>10.0f}\n",
               milliseconds_for([&] { test::Guest(loop, server.url()).comes_in(); }));
    server.json({"unlock"});
  };
  fmt::print("\n{:<44}{:>10}{:>10}{:>10}{:>10}\n", "ms to answer an admin, at 50,000 boids",
             "status", "spawn", "lock", "join");
  server.json({"set", "count=50000"});
  print_waits("undisturbed");
  {
    const net::Url url = *net::parse_url(link("watch"));
    std::list<sdk::Client> watchers;
    for (int i = 0; i < 200; ++i) {
      watchers.emplace_back(loop, sdk::Client::Options{.url = url}, sdk::Client::Callbacks{});
      require(bool(watchers.back().wait_until_connected()), "a watcher gets in");
    }
    for (sdk::Client& watcher : watchers) {
      for (int i = 0; i < 8; ++i) watcher.send(test::request("export_boids {}"), ignore_reply);
    }
    loop.run_until(Clock::now() + 100ms);
    print_waits("200 connections ask for 8 exports each");
  }
  {
    std::string costly = R"({"request":{"id":1,"set":{"settings":[{})";
    while (costly.size() < 60'000) costly += ",{}";
    const std::string watch = link("watch");
    std::list<test::Tcp> senders;
    for (int i = 0; i < 200; ++i) {
      senders.emplace_back(server.port()).upgrade("boids.v1.json");
      senders.back().write(test::Tcp::frame(R"({"hello":{"version":1,"token":")" +
                                            watch.substr(watch.find('#') + 1) + "\"}}"));
    }
    for (const test::Tcp& sender : senders) sender.write(test::Tcp::frame(costly + "]}}}"));
    print_waits("200 connections send 60 KB of JSON each");
  }
  test::Guest player(loop, link("play"));
  send_walls(player.client);
  loop.run_until(Clock::now() + 3s);
  print_waits("a player sends 250 walls across the world");

  server.json({"reset", "classic", "--paused", "--set", "count=400000"});
  send_walls(player.client);
  loop.run_until(Clock::now() + 10s);
  server.stop(SIGKILL);
  fmt::print("ms until a status, after a crash amid those walls at 400,000 boids: {:.0f}\n",
             milliseconds_for([&] {
               server.start_again(flags);
               server.json({"status"});
             }));
}

}  // namespace

void measure_neighbours() {
  fmt::print("\n{:<44}{:>10}{:>10}{:>10}{:>14}\n", "ms for a small session to acknowledge",
             "median", "99%", "longest", "written, MB/s");
  {
    const test::Sandbox data;
    const test::Server server({"--data-dir", data.path(""), "--scenario", "classic"});
    measure_beside_a_huge_session("SQLite", server, server.process());
  }
  const test::RedisServer redis;
  const test::Server server({"--redis", redis.url(), "--scenario", "classic"});
  measure_beside_a_huge_session("Redis", server, redis.process());
}

void measure_disruption() {
  measure_slow_ticks();
  measure_floods();
}

}  // namespace boids::bench
