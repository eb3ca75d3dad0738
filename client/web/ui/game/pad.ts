// It lies over the picture in a game, and takes the thumb, the mouse and the keys that steer.
import { claimTouches, focusedBox, pixelIn } from "../../input/gestures";
import type { Member } from "../../member";
import { h } from "../dom";

export function pad({ play, steering, pieces }: Member, stage: HTMLElement): HTMLElement {
  const [base, knob] = [h("div", { id: "stick", hidden: true }), h("div", { id: "knob", hidden: true })];
  const element = h("div", { id: "pad" }, base, knob);
  /** The pointers that have the stick and a piece. Further fingers, or a palm, do nothing. */
  const held: { stick?: number; piece?: number } = {};

  // It is not left to the next frame of the picture, so it shows along with the touch.
  const showStick = (): void => {
    const { stick } = steering;
    base.hidden = knob.hidden = !stick;
    if (!stick) return;
    base.style.translate = `${stick.middle.x}px ${stick.middle.y}px`;
    knob.style.translate = `${stick.thumb.x}px ${stick.thumb.y}px`;
  };
  const move = (event: PointerEvent): void => {
    const pixel = pixelIn(stage, event);
    if (event.pointerId === held.piece) pieces.drag(pixel);
    if (event.pointerId === held.stick) steering.touch(pixel);
    else if (event.pointerType === "mouse" && play.player) steering.point(pixel);
    showStick();
  };
  const end = ({ pointerId, pointerType, type }: PointerEvent): void => {
    if (pointerId === held.piece) void (type === "pointerup" ? pieces.release() : pieces.abort());
    if (pointerId === held.stick) steering.lift();
    if (pointerType === "mouse" && type !== "pointerup") steering.point(null);
    for (const use of ["stick", "piece"] as const) if (held[use] === pointerId) delete held[use];
    showStick();
  };
  element.onpointerdown = (event) => {
    focusedBox()?.blur();
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    if (pieces.chosen && held.piece === undefined) {
      held.piece = event.pointerId;
      pieces.press(pixelIn(stage, event));
    } else if (play.steers && event.pointerType !== "mouse") {
      held.stick ??= event.pointerId;
    }
    move(event);
  };
  // Where a browser has the first, it comes at once. The second waits for the next frame.
  for (const type of ["pointerrawupdate", "pointermove"]) element.addEventListener(type, move as EventListener);
  element.onpointerup = element.onpointercancel = element.onpointerleave = end;
  claimTouches(element);

  addEventListener("keydown", (event) => {
    const isFree = !(event.ctrlKey || event.metaKey || event.altKey || focusedBox());
    if (play.steers && isFree && steering.key(event.code, true)) event.preventDefault();
  });
  addEventListener("keyup", ({ code }) => play.steers && steering.key(code, false));
  // The release of a key would go to another window.
  addEventListener("blur", () => steering.letGo());
  return element;
}
