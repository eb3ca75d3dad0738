// The game's menu: this member's name and choices, and for an admin the players.
import { cssColour } from "../../draw/colours";
import type { Session } from "../../session/session";
import { counted } from "../../words";
import { type Component, h, rowsIn, setText } from "../dom";
import { nameBox } from "../name_box";
import { block, carefulButton, dialog, heading, note, swatch, TypedBox } from "../widgets";
import { actionRow, type Actions } from "./actions";

function playerRow(session: Session, id: number): Component {
  const player = () => session.replica!.players.get(id)!;
  const rename = (name: string): void => void session.ask({ rename: { member: player().member, name } });
  const name = new TypedBox({ className: "grow", maxLength: 40, dir: "auto", "aria-label": "Rename" }, rename);
  const remove = carefulButton("Remove", () => session.ask({ removePlayer: { player: id } }));
  const [dot, state] = [swatch(""), h("small")];
  return {
    element: h("li", { className: "line", "data-row": String(id) }, dot, name.element, state, remove),
    update() {
      const { member, colour, away } = player();
      remove.hidden = member === session.replica!.you.id;
      dot.style.background = cssColour(colour);
      name.show(player().name);
      setText(state, remove.hidden ? "you" : away ? "away" : "");
    },
  };
}

export function gameMenu(session: Session, actions: Actions): Component & { element: HTMLDialogElement } {
  const name = nameBox(session, "menu-name");
  const rows = [
    actionRow(actions, ["Play", "Just watch", "Mute", "Sound on", "Leave"]),
    actionRow(actions, ["Other game", "Join card", "Save results", "Tools"]),
  ];
  const [count, list] = [heading(""), h("ul", { id: "players" })];
  const showPlayers = rowsIn<number>(list, (id) => playerRow(session, id));
  const forAdmins = block(count, note("To rename a player, type over the name."), list);
  const element = dialog("Menu", "game-menu", name.element, ...rows.map((row) => row.element), forAdmins);
  for (const row of rows) row.element.onclick = ({ target }) => target !== row.element && element.close();
  return {
    element,
    update() {
      if (!element.open) return;
      const { isAdmin, players } = session.replica!;
      const people = isAdmin ? [...players.values()].filter((each) => each.member) : [];
      for (const part of [name, ...rows]) part.update();
      forAdmins.hidden = !people.length;
      setText(count, counted(people.length, "player"));
      showPlayers(people.map((each) => each.id));
    },
  };
}
