#pragma once

#include <string>

#include "client/viewer/ui/editor/formula_editor.hpp"

namespace boids::viewer::ui {

/// The Rules tab. Its controls are built from the parameters that the server describes, so it
/// knows no rule by name.
class RulesTab {
 public:
  void show(RemoteSession& remote, FormulaEditor& editor);

 private:
  std::string species_;  ///< That the controls apply to; empty for all.
  ParameterControls controls_;
};

}  // namespace boids::viewer::ui
