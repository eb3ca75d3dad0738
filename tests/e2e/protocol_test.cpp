// A client that speaks the protocol by hand, and sometimes badly, to the real server.
#include <cmath>
#include <deque>
#include <random>

#include "common/wire/messages.hpp"
#include "tests/support/clients.hpp"
#include "tests/support/server.hpp"
#include "tests/support/worlds.hpp"

namespace boids::test {
namespace {

using testing::HasSubstr;

class RawClient {
 public:
  RawClient(net::Loop& loop, const Server& server) : loop_(loop) {
    net::dial(loop, *net::parse_url(server.url()), {1U << 26U, 1U << 26U}, inbox_);
    EXPECT_TRUE(run_until(loop, [this] { return inbox_->socket.has_value(); }));
  }

  void send(const std::string& bytes) const {
    inbox_->socket->send(std::make_shared<std::string>(bytes));
  }

  v1::ServerMessage exchange(const std::string& bytes) const {
    send(bytes);
    if (!run_until(loop_, [this] { return !inbox_->messages.empty() || inbox_->closed; }) ||
        inbox_->messages.empty())
      return {};
    v1::ServerMessage message = inbox_->messages.front();
    inbox_->messages.pop_front();
    return message;
  }

  v1::ServerMessage hello(std::uint32_t version = wire::protocol_version) const {
    v1::ClientMessage message;
    message.mutable_hello()->set_version(version);
    return exchange(message.SerializeAsString());
  }

  v1::Reply ask(const std::function<void(v1::Request&)>& fill) const {
    v1::ClientMessage message;
    message.mutable_request()->set_id(7);
    fill(*message.mutable_request());
    v1::Reply reply = exchange(message.SerializeAsString()).reply();
    EXPECT_EQ(reply.id(), 7);
    return reply;
  }

  bool gets_closed() const {
    return run_until(loop_, [this] { return inbox_->closed; });
  }

 private:
  struct Inbox : net::Receiver {
    void on_open(net::Socket opened, const net::RemoteEndpoint& /*remote*/) override {
      socket = opened;
    }
    void on_message(std::string_view bytes) override {
      EXPECT_TRUE(wire::parse(bytes, messages.emplace_back()));
    }
    void on_close(const net::CloseReason& /*reason*/) override { closed = true; }

    std::optional<net::Socket> socket;
    std::deque<v1::ServerMessage> messages;
    bool closed = false;
  };

  net::Loop& loop_;
  std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
};

/// A server with a bystander, who must get snapshots to the end and hear of nothing but its own
/// joining.
class Protocol : public testing::Test {
 protected:
  void TearDown() override {
    const int before = snapshots;
    EXPECT_TRUE(run_until(loop, [&] { return snapshots > before + 2; }));
    EXPECT_THAT(events, testing::ElementsAre("joined"));
    EXPECT_EQ(server.json({"status"})["boids"], 50);
  }

  Server server;
  net::Loop loop;
  int snapshots = 0;
  std::vector<std::string> events;
  sdk::Client bystander{
      loop,
      {.url = *net::parse_url(server.url()), .join = true, .encoding = v1::ENCODING_PLAIN},
      {.on_event =
           [this](const v1::Event& event) {
             if (event.has_by()) events.push_back(event.summary());
           },
       .on_snapshot = [this](const v1::Snapshot&) { ++snapshots; }}};
};

TEST_F(Protocol, TheWelcomeDescribesEveryParameter) {
  const v1::Welcome welcome = RawClient(loop, server).hello().welcome();
  EXPECT_EQ(welcome.version(), 1);
  EXPECT_EQ(welcome.parameters_size(), sim::parameters().size());
  EXPECT_EQ(welcome.parameters(0).key(), "separation.weight");
  EXPECT_EQ(welcome.parameters(0).max(), 100);
  EXPECT_EQ(welcome.state().layout().width(), 600);
}

TEST_F(Protocol, AnythingButAGoodHelloIsToldWhyAndClosed) {
  const RawClient newer(loop, server);
  EXPECT_THAT(newer.hello(2).error().message(), HasSubstr("protocol version 1, not 2"));
  EXPECT_TRUE(newer.gets_closed());

  v1::ClientMessage pause;
  pause.mutable_request()->mutable_pause();
  const RawClient hasty(loop, server);
  EXPECT_THAT(hasty.exchange(pause.SerializeAsString()).error().message(),
              HasSubstr("must be a hello"));
  EXPECT_TRUE(hasty.gets_closed());
}

TEST_F(Protocol, AMalformedMessageGetsAnErrorAndTheConnectionGoesOn) {
  const RawClient client(loop, server);
  client.hello();
  EXPECT_THAT(client.exchange("{\"pause\": {}}").error().message(), HasSubstr("malformed"));
  EXPECT_THAT(client.exchange("").error().message(), HasSubstr("empty"));
  EXPECT_THAT(client.hello().error().message(), HasSubstr("only one hello"));
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    std::string bytes(random() % 40, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    const v1::ServerMessage answer = client.exchange(bytes);
    ASSERT_TRUE(answer.has_error() || answer.reply().has_error());
  }
  EXPECT_TRUE(client.ask([](auto& request) { request.mutable_get_status(); }).has_status());
}

TEST_F(Protocol, WhatProtobufLetsThroughIsStillChecked) {
  const RawClient client(loop, server);
  client.hello();
  const auto refusal = [&](const std::function<void(v1::Request&)>& fill) {
    return client.ask(fill).error().message();
  };
  EXPECT_THAT(refusal([](auto&) {}), HasSubstr("empty"));
  EXPECT_THAT(
      refusal([](auto& request) { request.mutable_set()->add_settings()->set_key("noise"); }),
      HasSubstr("has no value"));
  EXPECT_THAT(refusal([](auto& request) {
                v1::Setting& setting = *request.mutable_set()->add_settings();
                setting.set_key("noise");
                setting.mutable_value()->set_number(std::nan(""));
              }),
              HasSubstr("not 'nan'"));
  EXPECT_THAT(
      refusal([](auto& request) {
        request.mutable_place()->mutable_thing()->set_kind(static_cast<v1::Thing::Kind>(99));
      }),
      HasSubstr("kind 99"));
  EXPECT_THAT(
      refusal([](auto& request) { request.mutable_remove()->set_kind(v1::Thing::KIND_PREDATOR); }),
      HasSubstr("needs an id"));
  EXPECT_THAT(
      refusal([](auto& request) { request.mutable_import_boids()->mutable_boids()->add_x(1); }),
      HasSubstr("differ in length"));
  EXPECT_THAT(refusal([](auto& request) { request.mutable_import_boids()->set_offset(5); }),
              HasSubstr("start the import again"));
  EXPECT_THAT(refusal([](auto& request) { request.mutable_export_boids()->set_offset(5); }),
              HasSubstr("start at 0"));
  EXPECT_THAT(refusal([](auto& request) { request.mutable_reset()->set_seed(UINT64_MAX); }),
              HasSubstr("the seed must be"));
  EXPECT_THAT(
      refusal([](auto& request) {
        request.mutable_reset()->set_builtin(source_path("server/scenario/builtin/classic.toml"));
      }),
      HasSubstr("no built-in scenario"))
      << "the server opens no path that a client names";
}

TEST_F(Protocol, AnOversizedMessageEndsOnlyItsOwnConnection) {
  const RawClient client(loop, server);
  client.send(std::string(client.hello().welcome().max_message_bytes() + 1, 'x'));
  EXPECT_TRUE(client.gets_closed());
}

TEST(Releases, AClientRefusesAServerThatIsTooOldForItAndDoesNotTryAgain) {
  const Server server({"--scenario", "classic"});
  net::Loop loop;
  sdk::Client client(
      loop, {.url = *net::parse_url(server.url()), .retry = true, .oldest_server = "0.100.0"}, {});
  EXPECT_FALSE(client.wait_until_connected());
  EXPECT_TRUE(client.gave_up());
  EXPECT_THAT(client.trouble(), HasSubstr("must be upgraded to 0.100.0 or later"));
}

}  // namespace
}  // namespace boids::test
