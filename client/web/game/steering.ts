// A creature is steered by a stick that floats under a thumb, by a mouse's pointer, or by keys. The last one used counts.
import { vec } from "../flock/space";
import type { Session } from "../session/session";
import type { Camera } from "../view/camera";
import { gap, type Pixel } from "../view/projection";
import { levelPoint } from "../input/picking";

/** In pixels from the stick's middle: where it starts to steer, where it asks for top speed, and its rim. */
const [deadZone, fullTilt, rim] = [3, 26, 44];
/** By their places on the keyboard, whatever its letters. */
const keys: Record<string, number[] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  KeyW: [0, -1],
  KeyS: [0, 1],
};

export class Steering {
  stick: { middle: Pixel; thumb: Pixel } | null = null;
  hasSteered = false;
  #pointer: Pixel | null = null;
  #held = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly camera: Camera,
  ) {}

  /** The thumb drags the stick along once it reaches the rim, so turning back is always a short move. */
  touch(thumb: Pixel): void {
    const { x, y } = this.stick?.middle ?? thumb;
    const part = Math.min(rim / gap({ x, y }, thumb), 1);
    this.stick = { middle: { x: thumb.x + (x - thumb.x) * part, y: thumb.y + (y - thumb.y) * part }, thumb };
    this.#pointer = null;
    this.#steer();
  }

  lift(): void {
    this.stick = null;
    this.#steer();
  }

  /** Null once it has left the picture. */
  point(pixel: Pixel | null): void {
    this.hasSteered ||= Boolean(pixel && this.#pointer);
    this.#pointer = pixel;
    this.aim(true);
  }

  /** False if the key does not steer. */
  key(code: string, isDown: boolean): boolean {
    if (!keys[code]) return false;
    if (isDown) [this.#pointer] = [null, this.#held.add(code)];
    else this.#held.delete(code);
    this.#steer();
    return true;
  }

  letGo(): void {
    if (!this.stick && !this.#held.size && !this.#pointer) return;
    this.#held.clear();
    this.#pointer = null;
    this.lift();
  }

  /** Call it in each frame, since the camera moves the world under a pointer that rests. */
  aim(isUrgent = false): void {
    const { camera } = this;
    const at = this.#pointer && camera.space.inside(levelPoint(camera, this.#pointer, camera.target));
    this.session.setInput({ cursor: at ? { at: { x: Math.round(at.x), y: Math.round(at.y) } } : undefined }, isUrgent);
  }

  #steer(): void {
    const { x, y } = this.#tilt;
    const steering = x || y ? { x: Number(x.toFixed(2)), y: Number(y.toFixed(2)) } : undefined;
    this.hasSteered ||= steering !== undefined;
    this.aim();
    this.session.setInput({ steering }, true);
  }

  get #tilt(): Pixel {
    const sum = (axis: number): number => [...this.#held].reduce((total, code) => total + keys[code]![axis], 0);
    if (!this.stick) return vec(sum(0), sum(1));
    const { middle, thumb } = this.stick;
    const reach = gap(middle, thumb);
    const factor = reach < deadZone ? 0 : 1 / Math.max(reach, fullTilt);
    return vec((thumb.x - middle.x) * factor, (thumb.y - middle.y) * factor);
  }
}
