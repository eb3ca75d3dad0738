// Wires the page together. Its address is /PATH/SESSION#TOKEN, and any part may be left out.
import { Camera } from "./camera.js";
import { CompactDecoder } from "./compact.js";
import { Connection, kept } from "./connection.js";
import { ToolController } from "./tools.js";
import { cssColour, paint } from "./painter.js";
import { Playback, sceneOf } from "./playback.js";
import { element, Rules } from "./rules.js";

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const canvas = byId("world");
const toolButtons = document.querySelectorAll("[data-tool]");
const camera = new Camera();
const decoder = new CompactDecoder();
let playback = new Playback();
let rules = null;
let painted = "";

function showBanner(text, isTrouble = false) {
  Object.assign(byId("banner"), { hidden: !text, className: isTrouble ? "trouble" : "" });
  byId("banner-text").textContent = text;
}

/** A line replaces the one before it on the same topic, so a drag is one line. */
function tell(text, topic, className = "") {
  const feed = byId("feed");
  if (feed.lastChild?.topic === topic) feed.lastChild.remove();
  if (feed.children.length === 3) feed.firstChild.remove();
  const line = feed.appendChild(element("div", { topic, className }, text));
  setTimeout(() => line.remove(), 6000);
  return line;
}

/** The boids of a drag add up, and of a slider's values only the last stays. */
function tellOfEvent({ by, summary, request, count, keys }) {
  const name = by?.name ?? "the server";
  const verb = { spawn: "spawned", erase: "erased" }[request];
  const isSlider = request === "set" || keys?.join() === "speed";
  const topic = `${by?.id} ${verb ?? (isSlider ? keys : summary)}`;
  const last = byId("feed").lastChild;
  const sum = count + (last?.topic === topic ? last.sum : 0);
  if (!verb) tell(`${name} ${summary}`, topic);
  else if (sum > 0) tell(`${name} ${verb} ${counted(sum, "boid")}`, topic).sum = sum;
}

async function ask(request) {
  const refusal = await connection.ask(request);
  if (refusal) tell(`Not done: ${refusal}.`, "refusal", "refusal");
}

function showMembers() {
  const { members, you } = connection.state;
  byId("members").replaceChildren(...[...members.values()].slice(0, 200).map(({ id, name, colour }) => {
    const dot = element("span", {}, "●");
    dot.style.color = cssColour(colour);
    return element("li", {}, dot, element("bdi", {}, name), id === you.id ? " (you)" : "");
  }));
}

function showControls() {
  byId("tool-boids").disabled = byId("tool-predator").disabled = !connection.mayEdit;
  rules.show();
}

function showState() {
  const { session, layout, pace, you } = connection.state;
  document.title = byId("title").textContent = `${session} · ${layout.scenario}`;
  if (layout.width !== camera.world.width || layout.height !== camera.world.height) camera.fit();
  camera.world = layout;
  showControls();
  if (!connection.mayEdit && controller.tool !== "pan") choose("pan");
  const watching = you.demoted ? "An admin has made you a watcher" : "Your invite is only for watching";
  const idle = you.role === "ROLE_WATCH" ? watching : "An admin has locked the session";
  if (pace.frozen) showBanner("The server has lost touch with its cluster. The flock flies on when it is back.", true);
  else if (pace.paused) showBanner("Paused");
  else if (pace.overloaded) showBanner("The server is overloaded, so the world runs in slow motion");
  else showBanner(connection.mayEdit ? "" : idle);
  painted = "";
}

function choose(tool) {
  controller.tool = tool;
  for (const button of toolButtons) button.setAttribute("aria-pressed", button.dataset.tool === tool);
  byId("hint").textContent = byId(`tool-${tool}`).title;
  if (!byId("hint").checkVisibility?.({ visibilityProperty: true })) tell(byId("hint").textContent, "hint");
}

function showPanel(shown) {
  byId("panel").hidden = !shown;
  byId("toggle-panel").setAttribute("aria-pressed", shown);
}

const listener = {
  welcome() {
    playback = new Playback();
    rules ??= new Rules(byId("rules"), connection, ask);
    showMembers();
    showState();
  },
  event(event) {
    if (!event.quiet) tellOfEvent(event);
    if (event.update.members.length || event.update.droppedMembers.length) showMembers();
    showState();
  },
  snapshot(snapshot) {
    byId("counts").textContent = `${counted(snapshot.totalBoids, "boid")}, ${counted(connection.state.members.size, "member")}`;
    try {
      const boids = decoder.decode(snapshot.compact);
      if (boids) playback.add(sceneOf(snapshot, boids), performance.now());
    } catch (error) {
      console.error(error);
      connection.askForKeyframe();
    }
  },
  trouble(text, error, isFinal) {
    const needsCode = error?.code === "CODE_UNAUTHENTICATED";
    const uninvited = "This flock needs an invite. Ask its host for the link or the code.";
    const said = needsCode && !location.hash ? uninvited : `Not connected: ${text}.`;
    if (connection.state) showControls();
    byId("members").replaceChildren();
    byId("counts").textContent = "";
    showBanner(isFinal ? said : `${said} Trying again…`, true);
    byId("gate").hidden = !needsCode;
  },
};

/** The server's URL, with a last slash, and the session. The server fills in its URLs that have a path. */
function serverAndSession() {
  const here = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${location.pathname}`;
  const isServer = document.body.dataset.serverUrls.split(" ").some((url) => url && new URL(url).href === here);
  const end = here.lastIndexOf("/") + 1;
  return isServer ? [`${here}/`, ""] : [here.slice(0, end), here.slice(end)];
}

function drawFrame() {
  requestAnimationFrame(drawFrame);
  if (!connection.state || !canvas.clientWidth || !canvas.clientHeight) return;
  Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
  const { view } = camera;
  connection.setInput({ view });
  const scene = playback.sceneAt(performance.now(), connection.state.layout);
  const viewText = JSON.stringify(view);
  if (!scene || (scene === controller.scene && viewText === painted)) return;
  [controller.scene, painted] = [scene, viewText];
  paint(canvas, camera, connection.state, scene);
}

byId("name").value = kept("name") || kept("name", `guest ${Math.floor(100 + Math.random() * 900)}`);
const connection = new Connection(...serverAndSession(), location.hash.slice(1), byId("name").value, listener);
connection.setInput({ view: { budget: camera.view.budget } });
const controller = new ToolController(canvas, camera, connection, ask);

for (const button of toolButtons) button.onclick = () => choose(button.dataset.tool);
byId("fit").onclick = () => camera.fit();
byId("toggle-panel").onclick = () => showPanel(byId("panel").hidden);
byId("name").onchange = () => connection.rename(kept("name", byId("name").value));
byId("gate").onsubmit = (event) => {
  event.preventDefault();
  location.hash = byId("code").value.split("#").at(-1).replace(/\s/g, "");
};
addEventListener("hashchange", () => location.reload());
// Nobody is looking, so the server need not send the flock. The next frame asks for it again.
document.addEventListener("visibilitychange", () => connection.setInput({ view: { budget: 1 } }));
choose("boids");
showPanel(innerWidth > 900);
drawFrame();
