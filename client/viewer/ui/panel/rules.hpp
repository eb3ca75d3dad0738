#pragma once

#include <string>

#include "client/viewer/live/remote_session.hpp"

namespace boids::viewer::ui {

/// The Rules tab. Its controls are built from the parameters that the server describes, so it
/// knows no rule by name.
class RulesTab {
 public:
  void show(RemoteSession& remote);

 private:
  void show_parameter(RemoteSession& remote, const v1::Parameter& parameter);
  /// Returns a new value, or none.
  std::optional<v1::Value> number_control(const v1::Parameter& parameter, const std::string& key,
                                          const v1::Value& value, const std::string& help);

  std::string species_;  ///< That the controls apply to; empty for all.
  /// The slider that is being dragged shows this, whatever comes from the server meanwhile.
  std::string held_key_;
  double held_number_ = 0;
  struct Typing {
    std::string key;
    std::string text;
  } typing_;
};

}  // namespace boids::viewer::ui
