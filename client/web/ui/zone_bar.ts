// The Zone tool's options: what a new zone does, a word, and a picture.
import type { Member } from "../member";
import { deedOf, deeds, type Does } from "../session/zones";
import { capitalised, hasMouse } from "../words";
import { type Component, h, setAttribute, setOptions, setText } from "./dom";
import { iconButton } from "./icons";

export const deedOptions = deeds.map(({ value, name }) => [value, capitalised(name)]);

export function zoneBar(member: Member): Component {
  const { tools, zones, feed, session } = member;
  const does = h("select", { id: "zone-does", "aria-label": "What the zone does" });
  does.onchange = () => {
    tools.does = does.value as Does;
    feed.tell(deedOf(tools.does).hint, false);
  };
  const word = h("input", { id: "zone-word", "aria-label": "A word to form", autocomplete: "off", enterKeyHint: "go" });
  word.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    word.blur();
    tools.selection.choose(null);
  };
  const submit = h("button", { id: "zone-form", className: "accent" });
  const file = h("input", { id: "zone-file", type: "file", accept: "image/*", hidden: true });
  const picture = iconButton("image", "Open picture", "Its dark or opaque part becomes the zone", () => file.click());
  const another = iconButton("another", "Add another", "Keep this zone, and make the next word a new one (Esc)", () => {
    tools.selection.choose(null);
    if (hasMouse()) word.focus();
  });
  const name = h("bdi");
  const replacing = h("div", { id: "zone-replacing" }, h("small", {}, "Zone “", name, "”"), another);

  const form = (choice: string | File): Promise<boolean> => zones.form(choice).finally(() => member.noteChange());
  file.onchange = () => {
    if (file.files?.[0]) void form(file.files[0]);
    file.value = "";
  };
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    const text = word.value;
    if (!text.trim()) return word.focus();
    if (!hasMouse()) word.blur(); // The keyboard would hide the word.
    void form(text.trim()).then((isTaken) => isTaken && word.value === text && (word.value = ""));
  };
  const element = h(
    "form",
    { id: "zone-bar", className: "card", "aria-label": "Zone", hidden: true, onsubmit },
    h("div", { id: "zone-kind" }, does, picture, file),
    h("div", { id: "zone-text" }, word, submit),
    replacing,
  );
  return {
    element,
    update() {
      const wasHidden = element.hidden;
      element.hidden = tools.tool !== "zone";
      if (element.hidden) return;
      // Or the letters of the word would choose other tools.
      if (wasHidden && hasMouse() && !document.activeElement?.matches("input, textarea")) word.focus();
      const zone = zones.replaced?.zone;
      setOptions(does, deedOptions, tools.does);
      setText(submit, zone ? "Replace" : "Form it");
      setText(name, zone?.name ?? "");
      setAttribute(word, "placeholder", zone ? "Next word" : "Type a word");
      // Ctrl+Z in an empty box undoes the last edit.
      setAttribute(word, "data-shows", word.value ? "typing" : "session");
      setAttribute(element, "aria-busy", zones.pending !== null);
      replacing.hidden = !zone;
      picture.disabled = submit.disabled = !session.isOnline;
    },
  };
}
