// Draws a scene on the canvas, in world units.

export function cssColour(rgb) {
  return `#${rgb.toString(16).padStart(6, "0")}`;
}

// Round the compass, in colours that stay apart for colour-blind eyes.
const headingColours = ["#56b4e9", "#7cc6f0", "#b4d9ea", "#f0e8a8", "#f5c860", "#f0a060", "#dc8cb4", "#9c9cec"];

function addArrow(path, { x, y, angle }, size) {
  const along = Math.cos(angle) * size;
  const across = Math.sin(angle) * size;
  path.moveTo(x + 1.5 * along, y + 1.5 * across);
  path.lineTo(x - along - 0.75 * across, y - across + 0.75 * along);
  path.lineTo(x - along + 0.75 * across, y - across - 0.75 * along);
}

function paintArrows(pen, bodies, size, colour) {
  pen.fillStyle = colour;
  // Filling gets slower than in proportion as a path grows.
  for (let first = 0; first < bodies.length; first += 64) {
    pen.beginPath();
    for (const body of bodies.slice(first, first + 64)) addArrow(pen, body, size);
    pen.fill();
  }
}

function paintBoids(pen, boids, { layout, parameters, settings }, size) {
  const isChosen = ({ type, key, defaultValue }) => type === "TYPE_COLOUR" && settings.get(key)?.text !== defaultValue.text;
  const bySpecies = layout.species.length > 1 || parameters.some(isChosen);
  const colours = bySpecies ? layout.species.map((each) => cssColour(each.colour)) : headingColours;
  const groups = colours.map(() => []);
  for (const boid of boids) groups[bySpecies ? boid.species : Math.round(boid.angle * 4 / Math.PI) & 7]?.push(boid);
  groups.forEach((group, i) => paintArrows(pen, group, size, colours[i]));
}

function paintThing(pen, { kind, at, to, radius }, pixel) {
  pen.beginPath();
  pen.fillStyle = pen.strokeStyle = "#626e96";
  if (kind === "KIND_WALL") {
    pen.lineCap = "round";
    pen.lineWidth = Math.max(2 * radius, 2 * pixel);
    pen.moveTo(at.x, at.y);
    pen.lineTo(to.x, to.y);
    pen.stroke();
    return;
  }
  if (kind === "KIND_LIGHTBULB") {
    const glow = pen.createRadialGradient(at.x, at.y, 0, at.x, at.y, radius);
    [[0, "#fff4c8"], [0.04, "#ffd25a50"], [1, "#ffd25a00"]].forEach((stop) => glow.addColorStop(...stop));
    pen.fillStyle = glow;
  }
  pen.arc(at.x, at.y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function paintCursors(pen, cursors, state, pixel) {
  pen.font = "13px system-ui, sans-serif";
  for (const { id, x, y } of cursors) {
    const member = state.members.get(id);
    if (!member || id === state.you.id) continue;
    pen.save();
    pen.transform(pixel, 0, 0, pixel, x, y);
    pen.fillStyle = cssColour(member.colour);
    pen.fill(new Path2D("M0 0 12 11 0 16z"));
    pen.fillText(member.name, 14, 26);
    pen.restore();
  }
}

export function paint(canvas, camera, state, scene) {
  const density = Math.min(devicePixelRatio, 2);
  const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * density));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d", { alpha: false });
  pen.resetTransform();
  pen.fillStyle = "#070912";
  pen.fillRect(0, 0, width, height);
  const corner = camera.toWorld({ x: 0, y: 0 });
  const scale = camera.scale * density;
  pen.setTransform(scale, 0, 0, scale, -corner.x * scale, -corner.y * scale);
  const { layout } = state;
  pen.fillStyle = "#101838";
  pen.fillRect(0, 0, layout.width, layout.height);

  const pixel = 1 / camera.scale;
  const size = Math.max(layout.boidRadius, 1.5 * pixel);
  for (const thing of state.things.values()) paintThing(pen, thing, pixel);
  paintBoids(pen, scene.boids, state, size);
  paintArrows(pen, scene.leaders, Math.max(2 * size, 5 * pixel), "#ffffff");
  paintArrows(pen, scene.predators, Math.max(3 * size, 6 * pixel), "#ff4048");
  paintCursors(pen, scene.cursors, state, pixel);
}
