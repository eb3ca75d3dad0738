// What shows while the page is in no session. It says why, and always offers a way on.
import type { Member } from "../member";
import { type Address, addressOf, hrefOf, looksLikeACode, readTyped } from "../session/address";
import type { Barrier } from "../session/admission";
import { listSessions } from "../session/lobby";
import { counted } from "../words";
import { type Component, h, rowsIn, setText } from "./dom";
import { block, button, carefulButton, heading, line, note } from "./widgets";
import { nameBox } from "./name_box";

interface Offer {
  address: Address;
  detail: string;
}

const roleNames: Record<string, string> = {
  ROLE_WATCH: "as a watcher",
  ROLE_PLAY: "joined before",
  ROLE_ADMIN: "as an admin",
};
/** A quick welcome shows no screen at all. */
const graceMs = 400;

export function joinScreen(member: Member, serverUrls: string[]): Component {
  const { session } = member;
  const startedAt = Date.now();
  let listed: Offer[] = [];
  let listedFor: Barrier | null = null;
  let mistake = "";

  const enter = (address: Address): void => {
    mistake = "";
    member.enter(address);
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    const typed = readTyped(code.value, location.protocol);
    mistake = typed ? "" : "Type a code such as ABCD-2345, or paste a whole link.";
    if (!typed) return;
    const address = "code" in typed ? { ...session.address, code: typed.code } : addressOf(typed.href, serverUrls);
    if (address.server === session.address.server) enter(address);
    else location.assign(hrefOf(address));
  };
  /** Those that the token in hand covers, and those that this browser has joined. */
  const offers = (): Offer[] => {
    const isSentAway = session.barrier?.kind === "sent-away";
    // A code that was refused does not say which session it is for.
    if (isSentAway && !session.replica && session.address.code) return [];
    const closed = isSentAway && session.replica?.session;
    const joined = session.kept.bestFirst
      .filter((kept) => kept.session !== closed)
      .map((kept) => ({
        address: { ...session.address, session: kept.session, code: "" },
        detail: roleNames[kept.role] ?? "",
      }));
    const all = [...joined, ...listed];
    return all.filter((offer, i) => all.findIndex((each) => each.address.session === offer.address.session) === i);
  };
  const list = async (barrier: Barrier): Promise<void> => {
    const { address, token } = session;
    const sessions =
      barrier.kind === "needs-code"
        ? []
        : await listSessions(address.server, barrier.kind === "wrong-code" ? "" : token);
    if (barrier !== session.barrier) return;
    const code = barrier.kind === "wrong-code" ? "" : address.code;
    listed = sessions.map(({ name, scenario, members }) => ({
      address: { ...address, session: name, code },
      detail: `${scenario}, ${counted(members.length, "member")}`,
    }));
  };

  const reason = h("p", { id: "reason", role: "status" });
  const code = h("input", {
    id: "code",
    className: "grow",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: false,
  });
  const name = nameBox(session, "joining-name");
  const form = h(
    "form",
    { onsubmit: submit },
    h("label", { htmlFor: "code" }, "Code or link"),
    line(code, h("button", { className: "accent" }, "Join")),
  );
  const links = h("ul", { id: "sessions" });
  const showLinks = rowsIn<Offer>(links, ({ address, detail }) => {
    const onclick = (event: Event): void => {
      event.preventDefault();
      enter(address);
    };
    const label = [h("b", {}, address.session), " ", h("span", { className: "note" }, detail)];
    return h("li", {}, h("a", { href: hrefOf({ ...address, code: "" }), onclick }, ...label));
  });
  const sessions = h("section", {}, heading("Sessions that you can join"), links);
  const again = button("Try again", () => enter(session.address));
  const forget = carefulButton("Forget my invites", () => {
    session.kept.forgetAll();
    history.replaceState(null, "", session.address.server);
    mistake = "";
    member.signOut();
  });
  const url = /^(localhost|127\.|\[::1)/.test(location.host) ? ` --url ${location.origin.replace(/^http/, "ws")}` : "";
  const forOwners = note("Is this your own server? Run this on its machine, and open the link that it prints: ");
  forOwners.append(h("code", {}, `boidsctl${url} invite --role admin --all-sessions`));
  const element = h(
    "div",
    { id: "join" },
    block(h("h1", {}, "Boids"), reason, form, name.element, sessions, line(again, forget), forOwners),
  );

  return {
    element,
    update() {
      const { barrier, isInside, trouble } = session;
      element.hidden = isInside || (!barrier && !trouble && Date.now() < startedAt + graceMs);
      if (isInside) code.value = "";
      if (element.hidden) return;
      if (barrier && barrier !== listedFor) {
        listed = [];
        // A code that was typed where the session goes.
        if (looksLikeACode(session.address.session)) code.value ||= session.address.session.toUpperCase();
        void list(barrier);
      }
      listedFor = barrier;
      setText(reason, mistake || (barrier?.text ?? (trouble ? `${trouble} Trying again…` : "Connecting…")));
      reason.className =
        mistake || trouble || !["left", "needs-code", undefined].includes(barrier?.kind) ? "refusal" : "";
      name.update();
      showLinks(offers());
      sessions.hidden = !links.children.length;
      forOwners.hidden = barrier?.kind !== "needs-code" && barrier?.kind !== "wrong-code";
      again.hidden = barrier?.kind !== "no-session";
      forget.hidden = !session.kept.all.length;
    },
  };
}
