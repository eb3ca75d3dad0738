#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "common/core/result.hpp"

namespace boids::viewer::ui {

/// A dialog in which a file on this machine is picked, or named for saving.
class FileChooser {
 public:
  /// A folder's list ends here. Any other file can still be typed.
  static constexpr std::size_t max_items = 2000;

  struct Purpose {
    std::string title;
    std::vector<std::string> extensions;  ///< Of the files to list. Saving adds the first.
    std::string new_name;                 ///< Empty unless it is for saving.
    /// An error is shown in the dialog, which stays open.
    std::function<Result<>(const std::string& path)> use;
  };

  void open(Purpose purpose);
  /// Call each frame.
  void show();

 private:
  struct Item {
    bool is_file;
    std::string name;
    friend auto operator<=>(const Item&, const Item&) = default;
  };

  void enter(const std::filesystem::path& folder);
  void show_content();
  void accept();

  bool is_open_ = false;
  bool wants_focus_ = false;
  Purpose purpose_;
  std::filesystem::path folder_;
  std::vector<Item> items_;
  std::string name_;
  std::string message_;
  std::filesystem::path warned_of_;  ///< The file that the user knows saving would replace.
};

}  // namespace boids::viewer::ui
