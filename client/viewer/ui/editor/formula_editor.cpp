#include "client/viewer/ui/editor/formula_editor.hpp"

#include <algorithm>
#include <utility>

#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float sliders_width = 250;
constexpr float status_height = 32;

bool is_formula(const v1::Parameter& parameter) {
  return parameter.type() == v1::Parameter::TYPE_FORMULA;
}

std::string as_shown(const std::string& formula) { return joined(printable_lines(formula), "\n"); }

}  // namespace

void FormulaEditor::open(const std::string& parameter, const std::string& species) {
  is_open = true;
  parameter_ = parameter;
  species_ = species;
  boxes_[key()].focus_at(draft_at(key()).text.size());
  remote_.ask_quietly(wire::bare_request(v1::Request::kGetFormulaHelp),
                      [this](const Result<v1::Reply>& reply) {
                        if (reply) help_ = reply->formula_help();
                      });
}

void FormulaEditor::toggle() {
  if (std::exchange(is_open, false)) return;
  if (!draft_at(key()).text.empty()) return open(parameter_, species_);
  const sdk::Replica& replica = remote_.replica();
  std::vector<std::string> owners{species_, ""};
  for (const v1::Species& species : replica.layout.species()) owners.push_back(species.name());
  for (const v1::Parameter& each : replica.parameters) {
    if (!is_formula(each)) continue;
    if (parameter_.empty()) parameter_ = each.key();
    for (const std::string& owner : owners) {
      if (!draft_at(key_for(each.key(), owner)).text.empty()) return open(each.key(), owner);
    }
  }
  open(parameter_, species_);
}

FormulaDraft& FormulaEditor::draft_at(const std::string& key) {
  const v1::Value* const value = remote_.value(key);
  FormulaDraft& draft = drafts_[key];
  draft.follow(value != nullptr ? as_shown(value->text()) : "");
  return draft;
}

void FormulaEditor::leave_species() {
  const FormulaDraft typed = drafts_[key()];
  species_.clear();
  if (!typed.is_edited()) return;
  draft_at(key()).text = typed.text;
  boxes_[key()].focus_at(typed.text.size());
}

void FormulaEditor::apply() {
  const std::string sent = draft_at(key()).send();
  v1::Request request;
  v1::Setting& setting = *request.mutable_set()->add_settings();
  setting.set_key(key());
  setting.mutable_value()->set_text(as_shown(sent));
  remote_.ask_quietly(request, [this, sent, sent_key = key()](const Result<v1::Reply>& reply) {
    FormulaDraft& draft = draft_at(sent_key);
    draft.answered(sent, reply ? std::nullopt : std::optional(reply.error()));
    const Error* const refusal = draft.refusal();
    if (refusal != nullptr && refusal->place && sent_key == key())
      boxes_[key()].focus_at(byte_at(sent, *refusal->place));
  });
}

void FormulaEditor::show(const Rect& area) {
  const sdk::Replica& replica = remote_.replica();
  if (!species_.empty() && !replica.can_single_out(species_)) leave_species();
  const auto shown = std::ranges::find_if(replica.parameters, [this](const v1::Parameter& each) {
    return is_formula(each) && (parameter_.empty() || each.key() == parameter_);
  });
  begin_pane("formulas", area, {8, 6});
  if (shown == replica.parameters.end()) return ImGui::End();  // No welcome has come yet.
  if (parameter_.empty()) open(shown->key(), species_);
  show_header(*shown);

  FormulaDraft& draft = draft_at(key());
  const Error* const refusal = draft.refusal();
  const Vec2 size = vec(ImGui::GetContentRegionAvail()) -
                    Vec2{sliders_width + 6, status_height + ImGui::GetFrameHeight() + 10};
  ImGui::PushID(key().c_str());
  // The box holds more than the server takes, so that a long paste gets a message and not a cut.
  bool is_applied = boxes_[key()].show(draft.text, size, 4 * static_cast<std::size_t>(shown->max()),
                                       refusal != nullptr ? refusal->place : std::nullopt);
  ImGui::PopID();
  ImGui::SameLine();
  ImGui::BeginChild("sliders", {sliders_width, size.y});
  show_sliders(*shown);
  ImGui::EndChild();
  show_status(draft);

  // Where the species differ the box starts empty, and applying that would remove all of theirs.
  const bool may_apply = replica.may_change_rules() && remote_.client().connected() &&
                         (draft.is_edited() || remote_.value(key()) != nullptr);
  {
    const Disabled disabled(!may_apply);
    is_applied = accent_button("Apply", {70, 0}) || is_applied;
    tooltip("Make it the rule for everyone (Ctrl+Enter). An empty formula turns it off.");
  }
  if (is_applied && may_apply) apply();
  ImGui::SameLine();
  {
    const Disabled disabled(!draft.is_edited());
    if (ImGui::Button("Revert", {70, 0})) draft.revert();
    tooltip("Discard your typing, and show the formula that is in force");
  }
  show_words(draft, Words::names);
  show_words(draft, Words::functions);
  show_examples();
  ImGui::End();
}

void FormulaEditor::show_header(const v1::Parameter& shown) {
  const float close_x = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - 56;
  for (const v1::Parameter& each : remote_.replica().parameters) {
    if (!is_formula(each)) continue;
    if (blank_button(each.key().c_str(), {84, ImGui::GetFrameHeight()},
                     &each == &shown ? accent_colour : field_colour))
      open(each.key(), species_);
    tooltip(printable(each.help()) + "\n\n" + printable(each.key()));
    const std::string name = printable(each.key().substr(each.key().find('.') + 1));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    draw_text(list, last_item().min + Vec2{8, 4}, name, text_colour);
    // A dot for one that is in force, or has typing that is not.
    const std::string own_key = key_for(each.key(), species_);
    if (const FormulaDraft& draft = draft_at(own_key);
        draft.is_edited() || !draft.text.empty() || remote_.value(own_key) == nullptr) {
      list.AddCircleFilled({last_item().max.x - 10, last_item().middle().y}, 3,
                           im(draft.is_edited() ? warning_colour : highlight_colour));
    }
    ImGui::SameLine(0, 3);
  }
  if (remote_.replica().layout.species_size() > 1) {
    ImGui::SetNextItemWidth(130);
    species_combo(species_, remote_.replica().layout);
    tooltip("Whose formulas to show and change");
  }
  ImGui::SameLine(close_x);
  if (ImGui::Button("Close", {56, 0})) is_open = false;
  tooltip("What you have typed is kept");
}

void FormulaEditor::show_sliders(const v1::Parameter& shown) {
  const Disabled locked(!remote_.replica().may_change_rules() || !remote_.client().connected());
  for (const v1::Parameter& each : remote_.replica().parameters) {
    if (each.group() == shown.group() && !is_formula(each)) controls_.show(remote_, each, species_);
  }
}

void FormulaEditor::show_status(const FormulaDraft& draft) {
  const sdk::Replica& replica = remote_.replica();
  const auto say = [](const std::string& content, Colour colour) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, status_height});
    draw_text(*ImGui::GetWindowDrawList(), last_item().min, content, colour, Font::usual,
              last_item().size().x);
  };
  if (!replica.may_change_rules()) return say(replica.rights().why_not_rules(), warning_colour);
  if (const Error* const refusal = draft.refusal()) return say(refusal->message, warning_colour);
  if (draft.is_overtaken()) {
    return say("Someone else has changed this formula. Apply replaces theirs, and Revert shows it.",
               warning_colour);
  }
  if (remote_.value(key()) == nullptr)
    return say(
        "The species differ in this formula. Choose one above, or type one that replaces them all.",
        dim_colour);
  if (draft.is_edited()) return say("Not in force yet. Ctrl+Enter applies it.", dim_colour);
  const auto shown = std::ranges::find(replica.parameters, parameter_, &v1::Parameter::key);
  say(printable(shown->help()) + (draft.text.empty() ? " Type one, or start from an example." : ""),
      dim_colour);
}

void FormulaEditor::show_words(FormulaDraft& draft, Words which) {
  const bool functions = which == Words::functions;
  std::vector<std::string> words;
  std::vector<std::string> meanings;
  for (const v1::FormulaHelp::Word& word : help_.words()) {
    if (word.usage().ends_with(')') != functions) continue;
    words.push_back(printable(word.usage()));
    meanings.push_back(word.meaning());
  }
  for (const v1::Parameter& parameter : remote_.replica().parameters) {
    if (functions || !is_number(parameter)) continue;
    words.push_back(printable(parameter.key()));
    meanings.push_back(parameter.help());
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(116);
  const auto chosen = combo(functions ? "##functions" : "##names",
                            functions ? "Functions" : "Names", words, meanings);
  if (!chosen) return;
  const std::size_t at = std::min(boxes_[key()].caret(), draft.text.size());
  draft.text.insert(at, words[*chosen]);
  // What is in a function's brackets is selected, so that typing replaces it.
  const std::size_t size = words[*chosen].size();
  const std::size_t start = functions ? words[*chosen].find('(') + 1 : size;
  boxes_[key()].focus_at(at + start, functions ? size - 1 - start : 0);
}

void FormulaEditor::show_examples() {
  std::vector<std::string> titles;
  std::vector<std::string> keys;
  for (const v1::FormulaHelp::Example& example : help_.examples()) {
    titles.push_back(example.title());
    keys.push_back("For " + example.key());
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(116);
  const auto chosen = combo("##examples", "Examples", titles, keys);
  if (!chosen) return;
  const v1::FormulaHelp::Example& example = help_.examples(static_cast<int>(*chosen));
  parameter_ = example.key();
  draft_at(key()).text = as_shown(example.formula());
  boxes_[key()].focus_at(example.formula().size());
}

}  // namespace boids::viewer::ui
