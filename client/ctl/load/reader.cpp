#include "client/ctl/load/reader.hpp"

#include <utility>

#include "client/sdk/credentials.hpp"
#include "common/net/owner_note.hpp"
#include "common/wire/messages.hpp"

namespace boids::ctl {

std::shared_ptr<Reader> Reader::connect(net::Loop& loop, sdk::Client::Options options) {
  auto reader = std::make_shared<Reader>(loop, std::move(options));
  reader->dial();
  return reader;
}

Reader::Reader(net::Loop& loop, sdk::Client::Options options)
    : loop_(loop), options_(std::move(options)), route_(options_.url) {}

void Reader::dial() {
  net::dial(loop_, route_.target(),
            {wire::max_server_message_bytes, wire::max_server_message_bytes}, shared_from_this(),
            options_.tls);
}

Result<> Reader::wait_until_connected() {
  while (!is_welcome_ && trouble_.empty()) loop_.run_one_until(Time::max());
  if (trouble_.empty()) return Done{};
  return Error::unavailable(trouble_);
}

void Reader::on_open(net::Socket socket, const net::RemoteEndpoint& remote) {
  socket_ = std::move(socket);
  // As in a Client, the owner's token is looked for only at the server that the user named.
  if (options_.url.token.empty() && route_.target().server_text() == options_.url.server_text())
    options_.url.token = net::owners_token(remote);
  v1::ClientMessage message;
  v1::Hello& hello = *message.mutable_hello();
  hello.set_version(wire::protocol_version);
  hello.set_session(options_.url.session);
  hello.set_token(options_.url.token);
  hello.set_client_key(sdk::random_key());
  hello.set_name(options_.name);
  hello.set_join(true);
  hello.set_spectates(true);
  hello.set_encoding(options_.encoding);
  socket_.send(wire::serialised(message));
  suspend_snapshots(true);
}

void Reader::suspend_snapshots(bool is_suspended) const {
  v1::ClientMessage message;
  v1::Input& input = *message.mutable_input();
  *input.mutable_view() = options_.view.value_or(v1::View());
  input.set_suspend_snapshots(is_suspended);
  input.set_spectates(true);
  socket_.send(wire::serialised(message));
}

void Reader::on_message(std::string_view bytes) {
  // A message has one field, whose number is in the upper bits of its first byte.
  const int kind = bytes.empty() ? 0 : static_cast<unsigned char>(bytes.front()) >> 3U;
  if (kind == v1::ServerMessage::kSnapshot) ++snapshots_;
  if (kind == v1::ServerMessage::kWelcome) is_welcome_ = true;
  if ((kind == v1::ServerMessage::kError || kind == v1::ServerMessage::kRedirect) &&
      !wire::parse(bytes, farewell_))
    farewell_.Clear();
}

void Reader::on_close(const net::CloseReason& reason) {
  const v1::ServerMessage farewell = std::exchange(farewell_, {});
  if (farewell.has_redirect() && !is_welcome_) {
    if (const Result<bool> at_once = route_.follow(farewell.redirect()); at_once && *at_once)
      return dial();
  }
  trouble_ = (is_welcome_ ? "lost the connection to " : "cannot connect to ") +
             route_.target().text() + ": " +
             (farewell.has_error() ? wire::from_wire(farewell.error()).message : reason.text);
}

}  // namespace boids::ctl
