#pragma once

#include <optional>
#include <set>
#include <string>

#include "common/core/result.hpp"
#include "common/core/text.hpp"

namespace boids::viewer {

/// The text of one formula in this window. It follows the session's, unless that would lose
/// something typed here.
class FormulaDraft {
 public:
  std::string text;

  /// Call with the session's formula, before each look at `text` and before answered().
  void follow(const std::string& theirs) {
    theirs_ = theirs;
    if (theirs == base_) return;
    if (trimmed(text) != theirs && !on_their_way_.contains(theirs)) {
      if (is_edited() && !trimmed(text).empty()) return;
      text = theirs;
    }
    base_ = theirs;
  }
  /// Gives up what was typed.
  void revert() { text = base_ = theirs_; }

  bool is_edited() const { return trimmed(text) != base_; }
  /// Whether someone else has changed the formula since the typing began.
  bool is_overtaken() const { return theirs_ != base_; }

  /// Returns the text to send, which answered() wants back.
  std::string send() {
    on_their_way_.emplace(trimmed(text));
    return text;
  }
  void answered(const std::string& sent, std::optional<Error> refusal) {
    on_their_way_.erase(on_their_way_.find(std::string(trimmed(sent))));
    refused_text_ = sent;
    refusal_ = std::move(refusal);
  }
  /// Null once the text has changed, since its place would then be wrong.
  const Error* refusal() const { return refusal_ && text == refused_text_ ? &*refusal_ : nullptr; }

 private:
  std::string theirs_;
  std::string base_;  ///< The session's formula that the typing started from.
  std::multiset<std::string> on_their_way_;
  std::string refused_text_;
  std::optional<Error> refusal_;
};

}  // namespace boids::viewer
