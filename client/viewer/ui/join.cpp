#include "client/viewer/ui/join.hpp"

#include "client/viewer/live/remote_session.hpp"
#include "client/viewer/ui/icons.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer::ui {
namespace {

constexpr std::size_t max_link_bytes = 500;

/// A wide button with a second, dimmer line if there is one, and a note on its right.
bool choice(const std::string& title, const std::string& detail, const std::string& note,
            Colour colour = field_colour) {
  const float width = free_width();
  const bool pressed = blank_button(title.c_str(), {width, detail.empty() ? 27.0F : 48.0F}, colour);
  const Vec2 at = last_item().min + Vec2{12, 6};
  const Colour quiet = mixed(colour, text_colour, 0.72F);
  const std::string shown = fitted(title, width - 24);
  draw_text(at, shown);
  const float room = width - 40 - size_of(shown).x;
  const std::string remark = room > 40 ? fitted(note, room) : "";
  draw_text(at + Vec2{width - 24 - size_of(remark).x, 0}, remark, quiet);
  draw_text(at + Vec2{0, 20}, fitted(detail, width - 24), quiet);
  return pressed;
}

std::string company_of(const v1::SessionInfo& session) {
  if (session.members().empty()) return "Nobody is here";
  std::vector<std::string> names;
  for (const v1::Member& member : session.members()) {
    if (names.size() < 20) names.push_back(member.name());
  }
  return grouped(static_cast<std::uint64_t>(session.members_size()), "member") + ": " +
         joined(names);
}

}  // namespace

JoinScreen::JoinScreen(net::Loop& loop, const Options& options, Preferences& preferences)
    : loop_(loop), options_(options), preferences_(preferences) {}

void JoinScreen::visit(const net::Url& url) {
  const auto client = options_.client_for(url, preferences_.name);
  linked_session_.clear();
  error_ = client ? "" : client.error().message;
  if (client) lobby_ = std::make_unique<Lobby>(loop_, *client);
}

std::string JoinScreen::news() const {
  if (!lobby_) return "";
  return lobby_->client().trouble() + lobby_->created() + lobby_->refusal() +
         (lobby_->sessions() ? lobby_->sessions()->SerializeAsString() : "");
}

std::optional<net::Url> JoinScreen::show() {
  const Vec2 size{540, std::min(window_size().y - 16, 500.0F)};
  const Vec2 corner = (window_size() - size) * 0.5F;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 10);
  begin_pane("join", {corner, corner + size}, {28, 20}, Overflow::scrolls);
  ImGui::PopStyleVar();
  if (lobby_ && lobby_->client().gave_up()) {
    error_ = trouble_in_plain_words(lobby_->client());
    lobby_.reset();
  }
  std::optional<net::Url> chosen;
  if (lobby_) {
    chosen = show_sessions();
  } else {
    show_servers();
  }
  ImGui::End();
  return chosen;
}

void JoinScreen::show_servers() {
  const Vec2 top = vec(ImGui::GetCursorScreenPos());
  draw_text(top, "Boids", text_colour, Font::title);
  ImGui::SetCursorScreenPos(im(top + Vec2{214, 7}));
  label("Your name", dim_colour);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  text_box("##name", preferences_.name, login_name().c_str(), wire::max_name_bytes);
  ImGui::Dummy({0, 12});

  if (choice("This computer", "A boids-server that runs here", net::Address().text(),
             accent_colour))
    visit(net::Url());
  heading("Or paste an invite's link, or type an address");
  ImGui::SetNextItemWidth(-132);
  if (std::exchange(wants_focus_, false)) focus_next_item();
  bool go = text_box("##link", link_, "ws://192.168.1.20:7986/main#K7QM-X2PD", max_link_bytes);
  ImGui::SameLine();
  if (button("Paste", 60)) link_ = printable(trimmed(ImGui::GetClipboardText()), max_link_bytes);
  ImGui::SameLine();
  go = accent_button("Join", {60, 0}) || go;
  if (!error_.empty()) text(error_, warning_colour);

  if (!preferences_.recent.empty()) heading("Recent");
  for (const std::string& recent : preferences_.recent) {
    if (const auto url = net::parse_url(recent);
        url && choice(url->server_text(), "", url->session))
      visit(*url);
  }
  if (go) follow_link();
}

void JoinScreen::follow_link() {
  wants_focus_ = true;
  auto url = trimmed(link_).empty() ? net::parse_url("127.0.0.1", "") : net::parse_url(link_, "");
  if (!url) {
    error_ = url.error().message;
    return;
  }
  const bool names_session = !url->session.empty();
  url->default_session = net::Url().session;
  if (!names_session) url->session = url->default_session;
  // Always go through the lobby, so that a mistyped code leads back to the box that holds it.
  visit(*url);
  if (names_session) linked_session_ = url->text();
}

std::optional<net::Url> JoinScreen::show_sessions() {
  net::Url url = lobby_->client().url();
  if (icon_button(Icon::back, "Choose another server")) {
    lobby_.reset();
    return std::nullopt;
  }
  ImGui::SameLine(0, 10);
  label(fitted("Sessions on " + url.server_text(), free_width()));
  ImGui::Spacing();
  if (const sdk::Client& client = lobby_->client(); !client.connected() || !lobby_->sessions()) {
    text(trouble_in_plain_words(client), client.trouble().empty() ? dim_colour : warning_colour);
    if (!client.trouble().empty()) text("Trying again…", dim_colour);
    return std::nullopt;
  }

  // They differ if what looked like a session has turned out to be the server's path.
  if (linked_session_ == url.text()) return url;

  std::string chosen = lobby_->created();
  const bool takes_usual =
      ImGui::IsKeyPressed(key_of(ImGuiKey_Enter), false) && !ImGui::IsAnyItemActive();
  ImGui::BeginChild("sessions", {0, -100});
  for (const v1::SessionInfo& session : lobby_->sessions()->sessions()) {
    const bool usual = session.name() == url.session || lobby_->sessions()->sessions_size() == 1;
    const std::string note = session.scenario() + ", " + grouped(session.boids(), "boid") +
                             (session.paused() ? ", paused" : "");
    if (choice(session.name(), company_of(session), note, usual ? accent_colour : field_colour) ||
        (usual && takes_usual))
      chosen = session.name();
  }
  ImGui::EndChild();
  show_creation();
  if (chosen.empty()) return std::nullopt;
  url.session = chosen;
  return url;
}

void JoinScreen::show_creation() {
  const bool allowed = lobby_->client().replica().is_admin();
  heading(allowed ? "Or start a new session" : "Only an admin can start a new session");
  const Disabled disabled(!allowed || lobby_->is_creating());
  ImGui::SetNextItemWidth(190);
  bool go = text_box("##session", new_name_, "its name", net::max_session_name_bytes);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-86);
  std::vector<std::string> names;
  std::vector<std::string> descriptions;
  for (const auto& scenario : lobby_->scenarios().scenarios()) {
    names.push_back(scenario.name());
    descriptions.push_back(scenario.description());
  }
  if (new_scenario_.empty() && !names.empty()) new_scenario_ = names[0];
  if (const auto chosen = combo("##scenario", new_scenario_, names, descriptions))
    new_scenario_ = names[*chosen];
  ImGui::SameLine();
  go = button("Create", 80) || go;
  if (go) {
    // Turn what was typed, such as "Year 9", into a valid session name.
    std::string name = lower_case(trimmed(new_name_));
    std::ranges::replace(name, ' ', '-');
    lobby_->create(name, new_scenario_);
  }
  if (!lobby_->refusal().empty()) text(lobby_->refusal(), warning_colour);
}

}  // namespace boids::viewer::ui
