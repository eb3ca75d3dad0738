// For an admin: making a link that lets others in, closing those that are open, and shutting out someone who is away.
import type { Token } from "boids/v1/hosting";
import type { Role } from "boids/v1/world";
import type { Session } from "../../session/session";
import { type Component, h, rowsIn, setOptions } from "../dom";
import { block, button, carefulButton, heading, item, labelled, line, singleButton } from "../widgets";
import type { JoinCard } from "../join_card";

const roles = [
  ["ROLE_PLAY", "to play"],
  ["ROLE_WATCH", "to watch"],
  ["ROLE_ADMIN", "as admin"],
];
const listingMs = 3000;
const maxListed = 50;

function termsOf({ role, created, expires }: Token): string {
  const time = new Date(1000 * (Number(expires) || Number(created))).toLocaleString(undefined, {
    dateStyle: "short",
    timeStyle: "short",
  });
  return `${roles.find(([each]) => each === role)?.[1]}, ${Number(expires) ? "until" : "since"} ${time}`;
}

export function invites(session: Session, card: JoinCard): Component {
  const role = h("select", {
    id: "invite-role",
    onchange: () => (card.role = role.value === "ROLE_WATCH" ? "ROLE_WATCH" : "ROLE_PLAY"),
  });
  const link = h("input", { id: "invite-link", className: "grow", readOnly: true, "aria-label": "The invite's link" });
  const copy = (): void => {
    link.select();
    // Only an encrypted or local page has navigator.clipboard, and a classroom's is often neither.
    document.execCommand("copy");
  };
  const made = Object.assign(line(link, button("Copy", copy)), { hidden: true });
  const list = h("ul", { id: "invites" });
  const away = h("ul", { id: "away" });
  const absent = h("section", { hidden: true }, heading("Away"), away);
  let listedAt = 0;
  let madeId = "";

  const refresh = async (): Promise<void> => {
    listedAt = Date.now();
    const { tokens } = await session.askQuietly({ listTokens: {} });
    if (!tokens) return;
    const open = tokens.tokens.filter(
      (each) => each.kind === "KIND_INVITE" && ["", session.replica?.session].includes(each.session),
    );
    made.hidden = !open.some((each) => each.id === madeId);
    show(open.slice(-maxListed));
    const others = await session.askQuietly({ listTokens: { away: true } });
    if (others.tokens) showAway(others.tokens.tokens);
    absent.hidden = !away.children.length;
  };
  const show = rowsIn<Token>(
    list,
    (token) =>
      item(
        token.card
          ? `Join card ${token.id === card.invite?.id ? card.invite.secret : ""}`
          : token.label || `Invite ${token.id}`,
        termsOf(token),
        singleButton("Close", () => session.ask({ revokeToken: { id: token.id } }).then(refresh)),
      ),
    (token) => JSON.stringify([token, card.invite?.id]),
  );
  const showAway = rowsIn<Token>(away, (token) =>
    token.kind === "KIND_KICK"
      ? item(
          token.label,
          "kicked",
          singleButton("Let back", () => session.ask({ revokeToken: { id: token.id } }).then(refresh)),
        )
      : item(
          token.label,
          `invited ${termsOf(token)}`,
          carefulButton("Kick", () => session.ask({ kick: { token: token.id } }).then(refresh)),
        ),
  );
  const create = async (): Promise<void> => {
    const { tokens } = await session.ask({ createToken: { kind: "KIND_INVITE", role: role.value as Role } });
    if (!tokens) return;
    ({ id: madeId, webLink: link.value } = tokens.tokens[0]);
    await refresh();
  };
  setOptions(role, roles, "ROLE_PLAY");
  return {
    element: block(
      heading("Invites"),
      labelled("Invite people", role),
      line(button("Make a link", create, "grow")),
      made,
      list,
      absent,
    ),
    update() {
      if (Date.now() > listedAt + listingMs) void refresh();
    },
  };
}
