#pragma once

#include <gmock/gmock.h>

#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"

namespace boids::test {

/// A small game of three players. A hawk reaches far, so that it scores wherever it is.
inline const Words small_game{"--scenario", "hawks",           "--set", "count=300",
                              "--set",      "game.bots=3",     "--set", "game.seconds=600",
                              "--set",      "game.reach=2000", "--set", "game.rest=30"};

/// Starts a round, and leaves it paused this many ticks after the countdown.
inline void play_for(const Server& server, int ticks) {
  server.json({"game", "start"});
  server.json({"step", std::to_string(3 * ticks_per_second + ticks)});
}

/// Its id is 0 if the guest does not play.
inline v1::Player player_of(const Guest& guest) {
  const v1::Player* const player = guest.client.replica().own_player();
  return player != nullptr ? *player : v1::Player();
}

/// That game on a server that stores it, with an invite for players.
class Arena : public testing::Test {
 protected:
  /// As a viewer does, on a computer of that name.
  std::unique_ptr<Guest> join(const std::string& computer, const std::string& name,
                              const std::string& url = "") {
    setenv("XDG_STATE_HOME", files.path(computer).c_str(), 1);
    return std::make_unique<Guest>(
        loop, sdk::Client::Options{
                  .url = *net::parse_url((url.empty() ? server.url() : url) + "#" + invite),
                  .name = name,
                  .retry = true,
                  .plays = true});
  }
  /// The same, and waits until it has a player.
  std::unique_ptr<Guest> join_in(const std::string& computer, const std::string& name,
                                 const std::string& url = "") {
    auto guest = join(computer, name, url);
    EXPECT_TRUE(run_until(loop, [&] { return player_of(*guest).id() != 0; })) << name;
    return guest;
  }

  nlohmann::json game() const { return server.json({"game", "status"}); }
  /// Its entry in the scores, or null.
  nlohmann::json listed(const std::string& name) const {
    const nlohmann::json status = game();
    for (const nlohmann::json& each : status["scores"]) {
      if (each["name"] == name) return each;
    }
    return nullptr;
  }

  Sandbox files;
  Words flags = small_game + Words{"--data-dir", files.path("data")};
  Server server{flags};
  net::Loop loop;
  std::string invite = server.json({"invite"})["token"];
};

}  // namespace boids::test
