#pragma once

#include <map>
#include <string>

#include "client/viewer/live/remote_session.hpp"

namespace boids::viewer::ui {

/// The edits that would give a parameter the scenario's value again, by key. Empty if it has that
/// value. `species` is empty for all.
std::map<std::string, v1::Value> way_back(const RemoteSession& remote,
                                          const v1::Parameter& parameter,
                                          const std::string& species);

}  // namespace boids::viewer::ui
