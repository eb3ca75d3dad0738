#include "client/viewer/ui/dialogs/file_chooser.hpp"

#include <algorithm>
#include <utility>

#include "client/viewer/ui/widgets.hpp"
#include "common/core/os/files.hpp"
#include "common/core/os/system.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {

void FileChooser::open(Purpose purpose) {
  purpose_ = std::move(purpose);
  is_open_ = true;
  name_ = purpose_.new_name;
  std::error_code unknown;
  enter(folder_.empty() ? std::filesystem::current_path(unknown) : folder_);
}

void FileChooser::enter(const std::filesystem::path& folder) {
  wants_focus_ = true;
  warned_of_.clear();
  std::error_code failure;
  const std::filesystem::path real = std::filesystem::canonical(folder, failure);
  std::filesystem::directory_iterator each(real, failure);
  message_ = failure ? file_error("open", folder, failure.value()).message : "";
  if (failure) return;
  folder_ = real;
  items_ = {{false, ".."}};
  for (; each != std::filesystem::directory_iterator() && items_.size() < max_items;
       each.increment(failure)) {
    const Item item{!each->is_directory(failure), each->path().filename()};
    const bool suits =
        std::ranges::count(purpose_.extensions, lower_case(each->path().extension().string())) != 0;
    if (!item.name.starts_with('.') && (suits || !item.is_file)) items_.push_back(item);
  }
  std::sort(items_.begin() + 1, items_.end());
}

void FileChooser::accept() {
  wants_focus_ = true;
  if (name_.empty()) return;
  std::filesystem::path path =
      folder_ / (name_.starts_with("~/") ? environment("HOME") + name_.substr(1) : name_);
  std::error_code unknown;
  const bool saves = !purpose_.new_name.empty();
  if (std::filesystem::is_directory(path, unknown)) {
    name_ = purpose_.new_name;
    return enter(path);
  }
  if (saves && lower_case(path.extension().string()) != purpose_.extensions[0])
    path += purpose_.extensions[0];
  const bool exists = std::filesystem::exists(path, unknown);
  // Opening a pipe could hang the window.
  if (exists && !std::filesystem::is_regular_file(path, unknown)) {
    message_ = printable(path.string()) + " is not an ordinary file";
  } else if (saves && exists && std::exchange(warned_of_, path) != path) {
    message_ = printable(path.filename().string()) + " is there already. Save again to replace it.";
  } else {
    const Result<> used = purpose_.use(path);
    is_open_ = !used;
    message_ = used ? "" : used.error().message;
  }
}

void FileChooser::show() {
  show_dialog("files", {560, 420}, is_open_, [this] { show_content(); });
}

void FileChooser::show_content() {
  if (dialog_title(purpose_.title, "Cancel")) is_open_ = false;
  text(fitted(folder_, free_width()), dim_colour);
  const float message_height =
      message_.empty() ? 0 : size_of(message_, Font::usual, free_width()).y + 5;
  ImGui::BeginChild("items", {0, -ImGui::GetFrameHeightWithSpacing() - message_height}, true);
  bool accepts = false;
  for (const Item& item : items_) {
    if (ImGui::Selectable(("##" + item.name).c_str(), item.name == name_)) {
      accepts = !item.is_file || item.name == name_;
      name_ = item.name;
    }
    if (!ImGui::IsItemVisible()) continue;
    draw_text(
        last_item().min + Vec2{4, 2},
        item.name == ".." ? "Up one folder" : printable(item.name) + (item.is_file ? "" : "/"),
        item.is_file ? text_colour : highlight_colour);
  }
  ImGui::EndChild();
  if (!message_.empty()) text(message_, warning_colour);
  ImGui::SetNextItemWidth(-76);
  if (!ImGui::IsWindowAppearing() && std::exchange(wants_focus_, false)) focus_next_item();
  accepts = text_box("##name", name_, "a file's name, or its whole path", 4096,
                     ImGuiInputTextFlags_AutoSelectAll) ||
            accepts;
  ImGui::SameLine();
  if (accent_button(purpose_.new_name.empty() ? "Open" : "Save", {70, 0}) || accepts) accept();
}

}  // namespace boids::viewer::ui
