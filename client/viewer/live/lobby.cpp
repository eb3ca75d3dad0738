#include "client/viewer/live/lobby.hpp"

#include "common/core/text.hpp"
#include "common/wire/request_table.hpp"

namespace boids::viewer {
namespace {

sdk::Client::Options for_the_lobby(sdk::Client::Options options) {
  options.lobby = true;
  options.join = false;
  return options;
}

}  // namespace

Lobby::Lobby(net::Loop& loop, sdk::Client::Options options)
    : timer_(loop),
      client_(loop, for_the_lobby(std::move(options)), {.on_welcome = [this] { on_welcome(); }}) {}

void Lobby::on_welcome() {
  client_.send(wire::bare_request(v1::Request::kListScenarios),
               [this](const Result<v1::Reply>& reply) {
                 if (reply) scenarios_ = reply->scenarios();
               });
  refresh();
}

void Lobby::refresh() {
  client_.send(wire::bare_request(v1::Request::kListSessions),
               [this](const Result<v1::Reply>& reply) {
                 if (reply) sessions_ = reply->sessions();
                 if (client_.connected())
                   timer_.start(std::chrono::seconds(1), [this] { refresh(); });
               });
}

void Lobby::create(const std::string& name, const std::string& scenario) {
  if (name.empty()) {
    refusal_ = "Type a name for the new session first";
    return;
  }
  v1::Request request;
  request.mutable_create_session()->set_name(printable(name));
  if (!scenario.empty()) request.mutable_create_session()->mutable_start()->set_builtin(scenario);
  creating_ = true;
  client_.send(request, [this, name](const Result<v1::Reply>& reply) {
    creating_ = false;
    if (reply) created_ = name;
    refusal_ = reply ? "" : reply.error().message;
  });
}

}  // namespace boids::viewer
