#include "client/viewer/ui/editor/formula_editor.hpp"

#include <algorithm>
#include <utility>

#include "client/viewer/preferences/colours.hpp"
#include "client/viewer/ui/editor/formulas.hpp"
#include "common/core/text.hpp"

namespace boids::viewer::ui {
namespace {

constexpr float sliders_width = 250;
constexpr float status_height = 32;

std::string as_shown(const std::string& formula) { return joined(printable_lines(formula), "\n"); }

/// Shows what a list of colours runs through.
void draw_ramp(const std::string& list, const Rect& area) {
  std::vector<ImU32> colours;
  for (const std::string_view word : listed_words(list)) {
    if (const auto colour = parse_colour(word)) colours.push_back(im(Colour::of(*colour)));
  }
  for (std::size_t i = 1; i < colours.size(); ++i) {
    const float width = area.size().x / static_cast<float>(colours.size() - 1);
    const float right = area.min.x + width * static_cast<float>(i);
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor({right - width, area.min.y},
                                                        {right, area.max.y}, colours[i - 1],
                                                        colours[i], colours[i], colours[i - 1]);
  }
}

}  // namespace

void FormulaEditor::open(const std::string& parameter, const std::string& species) {
  is_open = true;
  parameter_ = parameter == colour_list ? colour_formula : parameter;
  species_ = species;
  // Typing for all species must not vanish behind one's own formula.
  if (species_.empty() && !is_edited(parameter_)) species_ = first_owner_of(remote_, parameter_);
  boxes_[key()].focus_at(draft_at(key()).text.size());
  remote_.ask_quietly(wire::bare_request(v1::Request::kGetFormulaHelp),
                      [this](const Result<v1::Reply>& reply) {
                        if (reply) help_ = reply->formula_help();
                      });
}

void FormulaEditor::toggle() {
  if (std::exchange(is_open, false)) return;
  if (!species_.empty() && !remote_.replica().can_single_out(species_)) leave_species();
  if (!parameter_.empty() && (is_edited(parameter_) || is_in_force(remote_, parameter_, species_)))
    return open(parameter_, species_);
  std::vector<const v1::Parameter*> formulas = formulas_of(remote_.replica());
  if (parameter_.empty() && !formulas.empty()) parameter_ = formulas.front()->key();
  // Where there is an update, it is the heart of the model.
  std::ranges::stable_partition(
      formulas, [](const v1::Parameter* each) { return each->key() == "formula.update"; });
  for (const v1::Parameter* const each : formulas) {
    if (is_in_force(remote_, each->key(), "")) return open(each->key(), "");
  }
  open(parameter_, species_);
}

FormulaDraft& FormulaEditor::draft_at(const std::string& key) {
  const v1::Value* const value = remote_.value(key);
  FormulaDraft& draft = drafts_[key];
  draft.follow(value != nullptr ? as_shown(value->text()) : "");
  return draft;
}

std::vector<std::string> FormulaEditor::keys() const {
  std::vector<std::string> all = parts_of(remote_.replica(), parameter_);
  for (std::string& part : all) part = key_for(part, species_);
  return all;
}

bool FormulaEditor::is_edited(const std::string& formula) {
  return std::ranges::any_of(parts_of(remote_.replica(), formula), [this](const std::string& part) {
    return draft_at(key_for(part, species_)).is_edited();
  });
}

bool FormulaEditor::would_level_species() {
  return std::ranges::any_of(keys(), [this](const std::string& each) {
    return remote_.value(each) == nullptr && draft_at(each).is_edited();
  });
}

void FormulaEditor::leave_species() {
  const std::string gone = std::exchange(species_, "");
  for (const std::string& part : parts_of(remote_.replica(), parameter_)) {
    if (const FormulaDraft& typed = drafts_[key_for(part, gone)]; typed.is_edited())
      draft_at(part).text = typed.text;
  }
  if (is_edited(parameter_)) boxes_[key()].focus_at(draft_at(key()).text.size());
}

void FormulaEditor::apply(const std::string& sent_key) {
  const std::string sent = draft_at(sent_key).send();
  v1::Request request;
  v1::Setting& setting = *request.mutable_set()->add_settings();
  setting.set_key(sent_key);
  setting.mutable_value()->set_text(as_shown(sent));
  remote_.ask_quietly(request, [this, sent, sent_key](const Result<v1::Reply>& reply) {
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
  begin_pane("formulas", area, {8, 6});
  if (formulas_of(replica).empty()) return ImGui::End();  // No welcome has come yet.
  if (replica.parameter_of(parameter_) == nullptr) open(formulas_of(replica).front()->key(), "");
  show_header();

  const v1::Parameter& shown = *replica.parameter_of(parameter_);
  FormulaDraft& draft = draft_at(key());
  const Error* const refusal = draft.refusal();
  const Vec2 size = vec(ImGui::GetContentRegionAvail()) -
                    Vec2{sliders_width + 6, status_height + ImGui::GetFrameHeight() + 10};
  const bool has_list = keys().size() > 1;
  ImGui::BeginGroup();
  ImGui::PushID(key().c_str());
  // The box holds more than the server takes, so that a long paste gets a message and not a cut.
  bool is_entered = boxes_[key()].show(
      draft.text, size - Vec2{0, has_list ? ImGui::GetFrameHeightWithSpacing() : 0},
      4 * static_cast<std::size_t>(shown.max()),
      refusal != nullptr ? refusal->place : std::nullopt);
  if (has_list && show_colour_list(size.x)) is_entered = true;
  ImGui::PopID();
  ImGui::EndGroup();
  ImGui::SameLine();
  ImGui::BeginChild("sliders", {sliders_width, size.y});
  show_sliders(shown);
  ImGui::EndChild();
  show_status(shown);
  show_buttons(is_entered);
  show_words(draft, Words::names);
  show_words(draft, Words::functions);
  show_examples();
  ImGui::End();
}

void FormulaEditor::show_header() {
  const sdk::Replica& replica = remote_.replica();
  const Vec2 start = vec(ImGui::GetCursorPos());
  const float close_x = start.x + free_width() - 56;
  ImGui::SetCursorPosX(close_x);
  if (button("Close", 56, "What you have typed is kept")) is_open = false;
  ImGui::SetCursorPos(im(start));
  if (replica.layout.species_size() > 1) {
    ImGui::SetNextItemWidth(130);
    species_combo(species_, replica.layout);
    tooltip("Whose formulas to show and change");
    ImGui::SameLine();
  }
  const auto make_room = [&](float width) {
    if (ImGui::GetCursorPosX() + width + 6 > close_x) ImGui::NewLine();
    return width;
  };
  std::vector<std::string> others;
  std::vector<std::string> names;
  std::vector<std::string> helps;
  std::optional<std::string> chosen;
  for (const v1::Parameter* const each : formulas_of(replica)) {
    if (each->key() == parameter_ || is_edited(each->key()) ||
        is_in_force(remote_, each->key(), species_)) {
      if (show_chip(*each, make_room(size_of(short_name_of(*each)).x + 28))) chosen = each->key();
      ImGui::SameLine(0, 3);
    } else {
      others.push_back(each->key());
      names.push_back(short_name_of(*each));
      helps.push_back(each->help());
    }
  }
  ImGui::SetNextItemWidth(make_room(68));
  const Disabled has_all(others.empty());
  if (const auto added = combo("##add", "Add", names, helps, Hints::in_lines))
    chosen = others[*added];
  if (chosen) open(*chosen, species_);
}

bool FormulaEditor::show_chip(const v1::Parameter& formula, float width) {
  const bool is_pressed = blank_button(formula.key().c_str(), {width, ImGui::GetFrameHeight()},
                                       formula.key() == parameter_ ? accent_colour : field_colour);
  tooltip(printable(formula.help()) + "\n\n" + printable(formula.key()));
  draw_text(last_item().min + Vec2{8, 4}, short_name_of(formula));
  // A dot for one that is in force, or has typing that is not.
  if (const bool is_typed_in = is_edited(formula.key());
      is_typed_in || is_in_force(remote_, formula.key(), species_)) {
    ImGui::GetWindowDrawList()->AddCircleFilled(
        {last_item().max.x - 10, last_item().middle().y}, 3,
        im(is_typed_in ? warning_colour : highlight_colour));
  }
  return is_pressed;
}

bool FormulaEditor::show_colour_list(float width) {
  constexpr float sample_width = 64;
  const float right = ImGui::GetCursorPosX() + width;
  const std::string list_key = key_for(colour_list, species_);
  std::string& typed = draft_at(list_key).text;
  label("colours");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(right - ImGui::GetCursorPosX() - sample_width - 6);
  const bool is_entered = text_box(
      "##colours", typed,
      remote_.value(list_key) != nullptr ? "#rrggbb,#rrggbb,…" : "The species differ", 200);
  tooltip(printable(remote_.replica().parameter_of(colour_list)->help()));
  ImGui::SameLine();
  ImGui::Dummy({sample_width, ImGui::GetFrameHeight()});
  draw_ramp(typed, last_item());
  return is_entered;
}

void FormulaEditor::show_sliders(const v1::Parameter& shown) {
  const Disabled locked(!remote_.replica().may_change_rules() || !remote_.client().connected());
  for (const v1::Parameter& each : remote_.replica().parameters) {
    if (each.group() == shown.group() && each.type() != v1::Parameter::TYPE_FORMULA)
      controls_.show(remote_, each, species_);
  }
}

void FormulaEditor::show_status(const v1::Parameter& shown) {
  const sdk::Replica& replica = remote_.replica();
  const auto say = [](const std::string& content, Colour colour) {
    ImGui::Dummy({free_width(), status_height});
    draw_text(last_item().min, content, colour, Font::usual, last_item().size().x);
  };
  if (!replica.may_change_rules()) return say(replica.rights().why_not_rules(), warning_colour);
  for (const std::string& each : keys()) {
    if (const Error* const refusal = draft_at(each).refusal())
      return say(refusal->message, warning_colour);
  }
  if (would_level_species()) {
    return say(
        "The species differ in this formula. Replace all gives every one of them yours, and "
        "what they have is lost.",
        warning_colour);
  }
  for (const std::string& each : keys()) {
    if (draft_at(each).is_overtaken())
      return say(
          "Someone else has changed this formula. Apply replaces theirs, and Revert shows it.",
          warning_colour);
  }
  if (remote_.value(key()) == nullptr)
    return say(
        "The species differ in this formula. Choose one above, or type one that replaces them all.",
        dim_colour);
  const std::string whom = replica.layout.species_size() < 2 ? ""
                           : species_.empty()                ? "all species"
                                                             : printable(species_) + " only";
  if (is_edited(parameter_))
    return say(
        "Not in force yet. Ctrl+Enter applies it" + (whom.empty() ? "." : " to " + whom + "."),
        dim_colour);
  say((whom.empty() ? "" : "For " + whom + ". ") + printable(shown.help()) +
          (draft_at(key()).text.empty() ? " Type one, or start from an example." : ""),
      dim_colour);
}

void FormulaEditor::show_buttons(bool is_entered) {
  // Where the species differ the box starts empty, and applying that would remove all of theirs.
  const auto is_to_send = [this](const std::string& each) {
    return draft_at(each).is_edited() ||
           (!is_edited(parameter_) && remote_.value(each) != nullptr && each == key());
  };
  std::vector<std::string> to_send;
  std::ranges::copy_if(keys(), std::back_inserter(to_send), is_to_send);
  const bool may_apply =
      remote_.replica().may_change_rules() && remote_.client().connected() && !to_send.empty();
  bool is_applied = false;
  {
    const Disabled disabled(!may_apply);
    if (would_level_species()) {
      is_applied = wary_button("Replace all", 96);
    } else {
      is_applied = accent_button("Apply", {70, 0}) || is_entered;
      tooltip("Make it the rule for everyone (Ctrl+Enter). An empty formula turns it off.");
    }
  }
  if (is_applied && may_apply) {
    for (const std::string& each : to_send) apply(each);
  }
  ImGui::SameLine();
  const Disabled disabled(!is_edited(parameter_));
  if (button("Revert", 70, "Discard your typing, and show the formula that is in force")) {
    for (const std::string& each : keys()) draft_at(each).revert();
  }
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
    if (functions || !is_number(parameter) || parameter.per_zone()) continue;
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
  draft_at(key_for(example.key(), species_)).text = as_shown(example.formula());
  open(example.key(), species_);
}

}  // namespace boids::viewer::ui
