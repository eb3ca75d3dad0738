// For an admin: making a link that lets others in, and closing those that are open.
import type { Token } from "boids/v1/hosting";
import type { Role } from "boids/v1/world";
import type { Session } from "../../session/session";
import { type Component, h, rowsIn, setOptions } from "../dom";
import { block, button, heading, item, labelled, line } from "../widgets";
import type { JoinCard } from "../join_card";

const roles = [
  ["ROLE_PLAY", "to play"],
  ["ROLE_WATCH", "to watch"],
  ["ROLE_ADMIN", "as admin"],
];
const listingMs = 3000;
const maxListed = 50;

function termsOf({ role, expires, label }: Token): string {
  const until = new Date(1000 * Number(expires)).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
  return [label, roles.find(([each]) => each === role)?.[1], Number(expires) && `until ${until}`]
    .filter(Boolean)
    .join(", ");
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
  };
  const show = rowsIn<Token>(list, (token) =>
    item(
      token.id === card.invite?.id ? `Join card ${card.invite.secret}` : `Invite ${token.id}`,
      termsOf(token),
      button("Close", () => session.ask({ revokeToken: { id: token.id } }).then(refresh)),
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
    ),
    update() {
      if (Date.now() > listedAt + listingMs) void refresh();
    },
  };
}
