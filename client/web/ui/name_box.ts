import type { Session } from "../session/session";
import { save } from "../session/storage";
import { type Component, setText } from "./dom";
import { labelled, TypedBox } from "./widgets";

export function nameBox(session: Session, id: string): Component {
  const box = new TypedBox({ id, maxLength: 40, autocomplete: "nickname" as AutoFill }, (typed) => {
    if (!typed.trim()) return;
    save("name", typed.trim());
    session.rename(typed.trim());
  });
  // Typing replaces the made-up name, and does not add to it.
  box.element.onfocus = box.element.onclick = () => box.isTyping || box.element.select();
  const element = labelled("", box.element);
  return {
    element,
    update() {
      setText(element.querySelector("span")!, session.isNamedByHost ? "Your name, from the host" : "Your name");
      box.show(session.name);
    },
  };
}
