#pragma once

#include <optional>
#include <string>

#include "client/viewer/live/remote_session.hpp"

namespace boids::viewer::ui {

bool is_number(const v1::Parameter& parameter);
/// The key of one species' value of a parameter, or with no species the bare key.
std::string key_for(const std::string& parameter, const std::string& species);

/// "Separation weight".
std::string name_of(const v1::Parameter& parameter);
/// Returns a new value, or none.
std::optional<v1::Value> colour_control(const v1::Value& value);

/// Rows that each show and change one parameter, as the server describes it.
class ParameterControls {
 public:
  /// `species` is empty for all. True when the button of a formula's row is pressed.
  bool show(RemoteSession& remote, const v1::Parameter& parameter, const std::string& species);

  /// A slider and a box that change the setting `key`.
  void show_number(RemoteSession& remote, const v1::Parameter& parameter, const std::string& key,
                   const v1::Value& value, float width);

  struct Input {
    v1::Value value;  ///< Text, if what was typed is no number.
    bool is_dragged;
  };
  /// The same for any number, which the caller changes. `key` tells the rows apart.
  std::optional<Input> number_row(RemoteSession& remote, const v1::Parameter& parameter,
                                  const std::string& key, const v1::Value& value,
                                  const std::string& help, float width);

 private:
  /// The slider that is being dragged shows this, whatever comes from the server meanwhile.
  std::string held_key_;
  double held_number_ = 0;
  struct Typing {
    std::string key;
    std::string text;
  } typing_;
};

}  // namespace boids::viewer::ui
