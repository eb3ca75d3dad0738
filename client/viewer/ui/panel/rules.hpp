#pragma once

#include <string>

#include "client/viewer/ui/dialogs/gallery.hpp"
#include "client/viewer/ui/editor/formula_editor.hpp"

namespace boids::viewer::ui {

/// The Rules tab. Its controls are built from the parameters that the server describes, so it
/// knows no rule by name.
class RulesTab {
 public:
  void show(RemoteSession& remote, FormulaEditor& editor, Gallery& gallery);

 private:
  void show_filters(const sdk::Replica& replica);
  /// Those that the chosen models use and that the search finds, the usual ones first.
  std::vector<const v1::Parameter*> listed(const RemoteSession& remote) const;

  std::string species_;  ///< The controls apply to this species, or to all if it is empty.
  std::string search_;
  ParameterControls controls_;
};

}  // namespace boids::viewer::ui
