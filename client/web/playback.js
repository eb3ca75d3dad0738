// Smooth motion from twenty snapshots a second, shown a little in the past. Times are milliseconds.

const interval = 50;

/** A scene from a snapshot and its decoded boids. Each list ascends by id. */
export function sceneOf(snapshot, boids) {
  const bodies = (list, idOf) => list.map((each) => ({
    id: idOf(each), x: each.at.x, y: each.at.y, angle: Math.atan2(each.velocity?.y ?? 0, each.velocity?.x ?? 0),
  })).sort((a, b) => a.id - b.id);
  return {
    time: Number(snapshot.timeUs) / 1000, epoch: snapshot.epoch, paused: snapshot.paused, boids,
    predators: bodies(snapshot.predators, (each) => each.id),
    leaders: bodies(snapshot.leaders, (each) => each.id),
    cursors: bodies(snapshot.cursors, (each) => each.member),
  };
}

/** By the shortest way round, if there is a period. */
function between(from, to, part, period) {
  const way = to - from;
  return from + part * (period ? way - period * Math.round(way / period) : way);
}

function blend(from, to, part, { wraps, width, height }) {
  let i = 0;
  return to.map((body) => {
    while (i < from.length && from[i].id < body.id) i++;
    const before = from[i];
    return before?.id !== body.id ? body : {
      id: body.id,
      species: body.species,
      x: between(before.x, body.x, part, wraps && width),
      y: between(before.y, body.y, part, wraps && height),
      angle: between(before.angle, body.angle, part, 2 * Math.PI),
    };
  });
}

export class Playback {
  #scenes = [];
  #lateness = []; // Of recent snapshots: our clock minus the server's.
  #shown = -Infinity;
  #shownAt = 0;

  add(scene, now) {
    const last = this.#scenes.at(-1);
    if (last && scene.time <= last.time) {
      this.#scenes[this.#scenes.length - 1] = { ...scene, time: last.time };
      return;
    }
    // Nothing moved during a pause, so the motion starts one interval before this snapshot.
    if (last?.paused) {
      const resumed = Math.max(last.time, scene.time - interval);
      if (this.#shown >= last.time) this.#shown = resumed;
      last.time = resumed;
    }
    this.#lateness = [...this.#lateness.slice(-39), now - (last?.time ?? scene.time - interval)];
    this.#scenes = [...this.#scenes.slice(-19), scene];
  }

  /** Null before the first snapshot. It runs a little fast or slow to keep its distance, never backward. */
  sceneAt(now, layout) {
    const scenes = this.#scenes;
    if (!scenes.length) return null;
    const offset = Math.min(Math.max(...this.#lateness), Math.min(...this.#lateness) + 300) + 10;
    const elapsed = now - this.#shownAt;
    const behind = now - offset - this.#shown - elapsed;
    this.#shown = behind > 1000 ? now - offset : this.#shown + elapsed * Math.min(Math.max(1 + behind / 400, 0.6), 1.5);
    this.#shown = Math.min(this.#shown, scenes.at(-1).time);
    this.#shownAt = now;
    while (scenes.length > 1 && scenes[1].time <= this.#shown) scenes.shift();
    const [from, to] = scenes;
    if (!to || this.#shown <= from.time || to.epoch !== from.epoch) return from;
    const part = (this.#shown - from.time) / (to.time - from.time);
    const lists = ["boids", "predators", "leaders", "cursors"];
    return Object.fromEntries(lists.map((list) => [list, blend(from[list], to[list], part, layout)]));
  }
}
