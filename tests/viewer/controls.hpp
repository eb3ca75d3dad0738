#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <fnmatch.h>
#include <nlohmann/json.hpp>

#include "tests/support/screen.hpp"

// Reads the list of controls that a running viewer keeps in the file BOIDS_CONTROLS.

namespace boids::test {

struct Control {
  std::string kind;
  std::string pane;
  Words names;  ///< Its label or content, whatever is written on it, and its tooltip.
  Area area;
  Area view;  ///< The part of its pane that is scrolled into sight.
  bool is_chosen = false;
  bool is_disabled = false;
};

/// Says which control a test means. Names are patterns, as in a shell: "Back to *".
struct Wanted {
  Wanted(const char* pattern) : name(pattern) {}
  Wanted(std::string pattern) : name(std::move(pattern)) {}

  Wanted in(const std::string& pane_name) const { return with(&Wanted::pane, pane_name); }
  /// In the same row as the control or text of that name.
  Wanted beside(const std::string& pattern) const { return with(&Wanted::neighbour, pattern); }
  Wanted with(std::string Wanted::* field, const std::string& value) const {
    Wanted narrower = *this;
    narrower.*field = value;
    return narrower;
  }
  std::string text() const {
    return kind + " \"" + name + "\" in " + pane +
           (neighbour.empty() ? "" : " beside " + neighbour);
  }

  std::string name;
  std::string kind = "*";
  std::string pane = "*";
  std::string neighbour;
};

/// The kinds are button, checkbox, box, code, list, line, colour, picker, handle, label, text,
/// warning and world. A game adds those that client/viewer/games gives its letterings.
inline Wanted any(const std::string& kind, const std::string& name = "*") {
  return Wanted(name).with(&Wanted::kind, kind);
}
inline Wanted tab(const std::string& name) { return any("button", name).in("tabs"); }
inline Wanted tool(const std::string& name) { return any("button", name).in("tools"); }

class ControlList {
 public:
  Environment environment() const { return {{"BOIDS_CONTROLS", files_.path("controls.json")}}; }

  /// Those that fit in the viewer's latest frame, in the order of drawing.
  std::vector<Control> all(const Wanted& wanted) {
    read();
    std::vector<Control> found;
    for (const Control& control : controls_) {
      if (fits(wanted.kind, control.kind) && fits(wanted.pane, control.pane) &&
          has_name(control, wanted.name) && has_neighbour(control, wanted.neighbour))
        found.push_back(control);
    }
    return found;
  }

  /// Where the viewer believes it to be.
  Pixel pointer() {
    read();
    return pointer_;
  }

  /// A line for each control.
  std::string text() const {
    std::string lines;
    for (const Control& control : controls_)
      lines +=
          control.pane + ": " + control.kind + " " + nlohmann::json(control.names).dump() + "\n";
    return lines;
  }

 private:
  static bool fits(const std::string& pattern, const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
  }
  static bool has_name(const Control& control, const std::string& pattern) {
    return std::ranges::any_of(control.names,
                               [&](const auto& name) { return fits(pattern, name); });
  }
  bool has_neighbour(const Control& control, const std::string& pattern) const {
    return pattern.empty() || std::ranges::any_of(controls_, [&](const Control& other) {
             return other.pane == control.pane && has_name(other, pattern) &&
                    control.area.contains({control.area.min.x, other.area.middle().y});
           });
  }

  /// A file that is only half written leaves the last list in force.
  void read() {
    std::string content = content_of(files_.path("controls.json"));
    if (content == content_ || !content.ends_with('\n')) return;
    const auto list = nlohmann::json::parse(content, nullptr, false);
    if (list.is_discarded()) return;
    content_ = std::move(content);
    const auto pixel = [&list](const nlohmann::json& points, std::size_t first) {
      const auto along = [&](std::size_t axis) {
        const double pixels = points[first + axis].get<double>() * list["scale"].get<double>();
        // A pointer that has left the window is at the lowest float.
        return list["corner"][axis].get<int>() +
               static_cast<int>(std::round(std::max(pixels, -1e6)));
      };
      return Pixel{along(0), along(1)};
    };
    pointer_ = pixel(list["pointer"], 0);
    controls_.clear();
    for (const nlohmann::json& item : list["controls"]) {
      add({item["kind"],
           item["pane"],
           {item["name"].get<std::string>()},
           {pixel(item["area"], 0), pixel(item["area"], 2)},
           {pixel(item["view"], 0), pixel(item["view"], 2)},
           item["chosen"],
           item["disabled"]});
    }
  }

  /// A tooltip names the control before it, and so does a text that is drawn on a button.
  void add(Control item) {
    std::string& name = item.names[0];
    // ImGui does not show a label from its ## on.
    if (item.kind == "button" || item.kind == "checkbox") name = name.substr(0, name.find("##"));
    if (!controls_.empty()) {
      Control& last = controls_.back();
      const bool is_on_it = item.kind == "text" && last.area.contains(item.area.middle()) &&
                            (last.kind == "button" || last.kind == "tooltip");
      if (last.pane == item.pane &&
          (is_on_it || (item.kind == "tooltip" && item.area == last.area)))
        return last.names.push_back(name);
    }
    controls_.push_back(std::move(item));
  }

  Sandbox files_;
  std::string content_;
  Pixel pointer_;
  std::vector<Control> controls_;
};

}  // namespace boids::test
