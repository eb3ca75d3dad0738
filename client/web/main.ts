// Starts the page. Its address is /PATH/SESSION?LOOKS#CODE, and any part may be left out.
import { Painter } from "./draw/painter";
import { FrameLoop } from "./frame_loop";
import { Member } from "./member";
import { type Address, addressOf, hrefOf } from "./session/address";
import { load, save } from "./session/storage";
import "./style/controls.css";
import "./style/panel.css";
import "./style/layout.css";
import "./style/editing.css";
import "./style/screens.css";
import "./style/game.css";
import "./style/boards.css";
import { Page } from "./ui/page";
import { Stage } from "./ui/stage";
import { readLooks, usualLooks } from "./view/looks";

const serverUrls = document.body.dataset.serverUrls!.split(" ").filter(Boolean);
const query = new URLSearchParams(location.search);
const isDisplay = query.has("embed");
const looks = { ...usualLooks, border: !isDisplay, cursors: !isDisplay };
if (!isDisplay) readLooks(load("looks"), looks);
const mistakes = readLooks(location.search, looks).map((each) => `In the address, ${each}`);
if (!isDisplay && !load("name")) save("name", `guest ${Math.floor(100 + Math.random() * 900)}`);

/** Takes the code out of the address bar and the history, where the next person could read it. A display keeps its own. */
function takeAddress(): Address {
  const taken = addressOf(location.href, serverUrls);
  if (taken.code && !isDisplay) history.replaceState(null, "", hrefOf({ ...taken, code: "" }, location.search));
  return taken;
}

const address = takeAddress();
const stage = new Stage();
const name = isDisplay ? (query.get("name") ?? "display") : load("name");
const member = new Member(address, name, looks, new Painter(stage.canvases), isDisplay);
const page = new Page(member, stage, serverUrls, mistakes);
document.body.replaceChildren(page.element);

// A frame in another page may also be scrolled out of sight.
let isOnScreen = true;
const noteVisibility = (): void => member.setVisible(isOnScreen && !document.hidden);
document.addEventListener("visibilitychange", noteVisibility);
if (isDisplay) {
  new IntersectionObserver((entries) => {
    isOnScreen = entries[entries.length - 1].isIntersecting;
    noteVisibility();
  }).observe(stage.element);
}
addEventListener("online", () => member.session.hurry());
addEventListener("hashchange", () => member.enter(takeAddress()));
// Forget my invites signs out every tab. No event reaches one that is frozen, or in the cache behind Back.
const checkSignOut = (): unknown => !isDisplay && member.session.mustSignOut && member.signOut();
addEventListener("storage", checkSignOut);
setInterval(checkSignOut, 250);
noteVisibility();
member.enter(address);
page.update(performance.now()); // Or every part would show until the first frame.

const loop = new FrameLoop((now) => {
  page.update(now);
  return member.drawFrame(now, stage.element.clientWidth, stage.element.clientHeight);
});
member.wake = () => loop.wake();
