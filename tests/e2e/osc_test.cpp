// boidsctl osc, between the real oscsend and the real server.
#include <csignal>

#include <gmock/gmock.h>

#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

class Osc : public testing::Test {
 protected:
  Osc() { server.json({"pause"}); }

  void send(const Words& message) const {
    EXPECT_EQ(run(Words{"oscsend", "127.0.0.1", port} + message).code, 0);
  }
  /// `packets` is a Python expression that yields bytes.
  void send_raw(const std::string& packets) const {
    const Finished sent = run({python(), "-c",
                               "import socket, struct, time\nout = "
                               "socket.socket(type=socket.SOCK_DGRAM)\nfor packet in " +
                                   packets + ":\n out.sendto(packet, ('127.0.0.1', " + port +
                                   ")); time.sleep(0.0005)"});
    EXPECT_EQ(sent.err, "");
  }
  bool comes_to(const std::string& key, const nlohmann::json& value) const {
    return eventually([&] { return server.json({"get"})[key] == value; });
  }
  bool complains(const std::string& words) const {
    return eventually([&] { return bridge.err().find(words) != std::string::npos; });
  }
  Process start_bridge() const {
    needs("liblo");
    return Process(server.ctl_command({"--json", "osc", "--listen", "0"}));
  }

  Server server;
  Process bridge = start_bridge();
  nlohmann::json listening = nlohmann::json::parse(bridge.first_line());
  std::string port = listening["port"].dump();
  net::Loop loop;
};

TEST_F(Osc, ReachesAZoneThatIsPlacedLater) {
  send({"/set/zone/strength", "f", "0"});
  EXPECT_TRUE(complains("there is no parameter 'zone.strength'"));
  server.json({"zone", "add", "title", "--does", "gather", "--text", "A"});
  EXPECT_TRUE(eventually([&] {
    send({"/set/zone/title/strength", "f", "-2"});
    return server.json({"get"})["zone.title.strength"] == -2;
  }));
}

TEST_F(Osc, MessagesSetSpawnAndHoldACursor) {
  EXPECT_EQ(listening["host"], "127.0.0.1");
  send({"/set/cohesion.weight", "f", "2.5"});
  send({"/scaled/set/separation/weight", "f", "0.5"});
  send({"/set", "ss", "model", "zonal"});
  send({"/set/alignment.enabled", "f", "0"});
  EXPECT_TRUE(comes_to("alignment.enabled", false));
  const nlohmann::json all = server.json({"get"});
  EXPECT_EQ(std::tuple(all["cohesion.weight"], all["separation.weight"], all["model"]),
            std::tuple(2.5, 2.5, "zonal"));
  send({"/spawn", "iff", "7", "100", "100"});
  EXPECT_TRUE(comes_to("count", 57));

  Guest guest(loop, server.url());
  send({"/scaled/lure", "ff", "0.25", "7"});
  ASSERT_TRUE(run_until(loop, [&] { return guest.snapshot.cursors_size() == 1; }));
  const v1::Cursor cursor = guest.snapshot.cursors(0);
  EXPECT_EQ(std::tuple(cursor.mode(), cursor.at().x(), cursor.at().y()),
            std::tuple(v1::Cursor::MODE_LURE, 150, 600));
  send({"/release"});
  EXPECT_TRUE(run_until(loop, [&] { return guest.snapshot.cursors_size() == 0; }));
}

TEST_F(Osc, AFastStreamIsThinnedToTheNewest) {
  Guest guest(loop, server.url());
  const Time start = Clock::now();
  send_raw(R"((b'/set/flee.radius\0\0\0\0,i\0\0' + struct.pack('>i', i) for i in range(1000)))");
  send({"/set/flee.radius", "i", "1234"});
  ASSERT_TRUE(run_until(
      loop, [&] { return guest.client.replica().settings.at("flee.radius").number() == 1234; }));
  EXPECT_LE(guest.events.size(), (Clock::now() - start) / snapshot_interval + 3);
}

TEST_F(Osc, BadInputIsNamedAndCostsNothingElse) {
  const nlohmann::json hash = server.json({"status"})["state_hash"];
  send_raw(
      R"([b'hello', b'/spawn\0\0,i\0\0\0', b'#bundle\0' + bytes(8) + b'\0\0\0\x10/spawn\0\0,i\0\0\0\0\0\1\0\0\0\x40'])");
  send({"/set/nosie", "f", "1"});
  send({"/set/noise", "f", "nan"});
  send({"/scare", "s", "here"});
  send({"/set/model", "i", "99"});
  send({"/pilot/99", "ff", "1", "1"});
  ASSERT_TRUE(complains("no leader with id 99"));
  send({"/dance"});
  ASSERT_TRUE(complains("the addresses are"));
  EXPECT_THAT(bridge.err(),
              testing::AllOf(HasSubstr("5 bytes is not well-formed OSC"),
                             HasSubstr("13 bytes is not"), HasSubstr("40 bytes is not"),
                             HasSubstr("did you mean 'noise'"), HasSubstr("finite number"),
                             HasSubstr("a place is"), HasSubstr("from 0 to 5, not 99")));
  EXPECT_EQ(server.json({"status"})["state_hash"], hash);

  send_raw(
      R"([b'#bundle\0' + bytes(8) + b'\0\0\0\x14/set/noise\0\0,i\0\0\0\0\0\x63' + b'\0\0\0\x14/set/count\0\0,i\0\0\0\0\0\3'])");
  EXPECT_TRUE(comes_to("count", 3));
  EXPECT_TRUE(complains("noise must"));
  expect_failure(server.ctl({"osc", "--listen", port}), 1, "in use");
  expect_failure(server.ctl({"osc", "--listen", "localhost"}), 2, "such as 9000");
}

TEST_F(Osc, ItOutlastsARestartOfItsServer) {
  server.stop(SIGKILL);
  ASSERT_TRUE(complains("trying again"));
  send({"/set/noise", "f", "0.5"});
  server.start_again({"--scenario", "classic"});
  EXPECT_TRUE(comes_to("noise", 0.5));
}

}  // namespace
}  // namespace boids::test
