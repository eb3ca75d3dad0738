#include "client/sdk/uploads.hpp"
#include "client/viewer/ui/panel/panel.hpp"
#include "client/viewer/ui/panel/parameter_controls.hpp"
#include "client/viewer/ui/widgets.hpp"
#include "common/core/os/files.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"
#include "common/wire/messages.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float row_button_width = 68;

Result<> open_scenario(RemoteSession& remote, const std::string& path) {
  v1::Request request;
  auto& file = *request.mutable_reset()->mutable_file();
  file = TRY(sdk::scenario_file(path, remote.replica().max_message_bytes));
  file.set_name(printable(std::filesystem::path(path).filename().string()));
  remote.ask(request);
  return Done{};
}

Result<> save_scenario(RemoteSession& remote, const std::string& path) {
  return remote.save(v1::Request::kGetScenario, path, scenario_format,
                     [](const v1::Reply& reply) { return reply.scenario_file().content(); });
}

void show_files(RemoteSession& remote, Gallery& gallery, FileChooser& chooser) {
  const float width = third_of_row();
  if (accent_button("Scenarios…", {width, 0})) gallery.is_open = true;
  tooltip("The gallery of built-in scenarios");
  ImGui::SameLine();
  {
    const Disabled disabled(!remote.replica().is_admin());
    if (button("Open…", width)) {
      chooser.open({"Open a scenario file, for everyone",
                    {".toml"},
                    "",
                    std::bind_front(open_scenario, std::ref(remote))});
    }
    tooltip(remote.replica().is_admin() ? "Start a scenario from a file on this computer"
                                        : "Only an admin can replace the world");
  }
  ImGui::SameLine();
  if (button("Save…", width, "Write the rules and placed things to a file on this computer")) {
    chooser.open({"Save the rules and placed things as a scenario file",
                  {".toml"},
                  "my-flock.toml",
                  std::bind_front(save_scenario, std::ref(remote))});
  }
}

void show_edits(RemoteSession& remote) {
  const Disabled disabled(!remote.replica().may_edit());
  const float width = third_of_row();
  if (button("Undo", width, "Take back your own last edit (Ctrl+Z)"))
    remote.ask(v1::Request::kUndo);
  ImGui::SameLine();
  if (button("Redo", width, "Redo the edit that you took back (Ctrl+Y)"))
    remote.ask(v1::Request::kRedo);
  ImGui::SameLine();
  if (button("Clear things", width, "Remove every obstacle, zone, lightbulb, predator and leader"))
    remote.ask(v1::Request::kClear);
}

/// A box and its button. True when either asks to add.
bool name_row(const std::string& id, std::string& name, const char* hint, std::size_t max_bytes) {
  ImGui::SetNextItemWidth(-row_button_width - 6);
  const bool is_entered = text_box(id.c_str(), name, hint, max_bytes);
  ImGui::SameLine();
  return button(("Add" + id).c_str(), row_button_width) || is_entered;
}

void show_bookmark(RemoteSession& remote, const v1::Bookmark& bookmark) {
  const float room = free_width() - 2 * row_button_width - 6;
  const float buttons_x = ImGui::GetCursorPosX() + room;
  const std::string fault = printable(bookmark.fault());
  const std::string summary = local_time_text(bookmark.created()) + ", " +
                              printable(bookmark.scenario()) + ", " +
                              grouped(bookmark.boids(), "boid");
  label(fitted((fault.empty() ? "" : "Unreadable: ") + bookmark.name(), room - 6),
        fault.empty() ? text_colour : warning_colour);
  tooltip(printable(bookmark.name()) + "\n" + (fault.empty() ? summary : fault));
  v1::Request request;
  ImGui::PushID(bookmark.name().c_str());
  ImGui::SameLine(buttons_x);
  {
    const Disabled unreadable(!fault.empty());
    if (single_button("Restore", row_button_width))
      request.mutable_restore_bookmark()->set_name(bookmark.name());
    tooltip(fault.empty() ? "Replace the world with this one, for everyone" : fault);
  }
  ImGui::SameLine();
  if (wary_button("Delete", row_button_width))
    request.mutable_remove_bookmark()->set_name(bookmark.name());
  ImGui::PopID();
  if (request.kind_case() != v1::Request::KIND_NOT_SET) remote.ask(request);
}

/// What was typed, or else the first of STEM 1, STEM 2 and so on that none of `taken` has.
template <class Named>
std::string name_or_next(std::string_view typed, const std::string& stem, const Named& taken) {
  std::string name = printable(trimmed(typed));
  if (!name.empty()) return name;
  for (int number = 1;; ++number) {
    name = stem + std::to_string(number);
    if (std::ranges::count(taken, name, &Named::value_type::name) == 0) return name;
  }
}

}  // namespace

void WorldTab::show(RemoteSession& remote, Gallery& gallery, FileChooser& chooser) {
  const Disabled offline(!remote.client().connected());
  show_files(remote, gallery, chooser);
  show_edits(remote);
  show_species(remote);
  show_bookmarks(remote);
}

void WorldTab::show_bookmarks(RemoteSession& remote) {
  const sdk::Replica& replica = remote.replica();
  heading(replica.is_admin() ? "Bookmarks: stored copies of the whole world"
                             : "Bookmarks, which only an admin can use");
  const Disabled disabled(!replica.is_admin());
  if (name_row("##bookmark", bookmark_name_, "a name for the world as it is",
               wire::max_name_bytes)) {
    v1::Request request;
    request.mutable_add_bookmark()->set_name(
        name_or_next(bookmark_name_, "Bookmark ", replica.bookmarks.bookmarks()));
    remote.ask(request, [this](const Result<v1::Reply>& reply) {
      if (reply) bookmark_name_.clear();
    });
  }
  for (const v1::Bookmark& bookmark : replica.bookmarks.bookmarks())
    show_bookmark(remote, bookmark);
}

void WorldTab::show_species(RemoteSession& remote) {
  const sdk::Replica& replica = remote.replica();
  heading("Species");
  const Disabled disabled(!replica.may_change_rules());
  if (name_row("##species", species_name_, "a new species' name", 96)) {
    v1::Request request;
    std::string name = name_or_next(species_name_, "species-", replica.layout.species());
    std::ranges::replace(name, ' ', '-');
    request.mutable_add_species()->set_name(name);
    remote.ask(request, [this](const Result<v1::Reply>& reply) {
      if (reply) species_name_.clear();
    });
  }
  const float button_x = ImGui::GetCursorPosX() + free_width() - row_button_width;
  v1::Request request;
  for (const v1::Species& species : replica.layout.species()) {
    const std::string key = key_for("colour", species.name());
    ImGui::PushID(key.c_str());
    const v1::Value* const value = remote.value(key);
    if (const auto changed = colour_control(value != nullptr ? *value : v1::Value()))
      remote.drag(key, *changed);
    ImGui::SameLine();
    text(fitted(species.name(), button_x - 48));
    ImGui::SameLine(button_x);
    const Disabled last(replica.layout.species_size() == 1);
    if (wary_button("Remove", row_button_width))
      request.mutable_remove_species()->set_name(species.name());
    ImGui::PopID();
  }
  if (request.has_remove_species()) remote.ask(request);
}

}  // namespace boids::viewer::ui
