// Zooming and panning. The old picture stretches at once, and Python draws the new window meanwhile.

/** @import { CanvasPlot } from "../../render/web/canvas_plot.js" */
/** @import { Limits, Point } from "../../render/web/types.js" */
/** @import { Viewer } from "../../render/web/viewer.js" */
/** @import { Send } from "./stage.js" */
import { Mapping } from "../../render/web/mapping.js";

const CALM_AFTER = 160; // Milliseconds without a turn of the wheel.
const LARGEST = 1e90;
const LEAST_EXTENT = 1e-11; // Relative to the numbers. Below it, neighbouring pixels would be equal.

/**
 * @param {number} low
 * @param {number} high
 */
function canBeDrawn(low, high) {
  return high - low > LEAST_EXTENT * Math.abs(low) + 1 / LARGEST && Math.abs(low) < LARGEST;
}

export class Zoom {
  /** @type {number | null} */
  #timer = null;

  /**
   * @param {Viewer} viewer
   * @param {Send} send
   */
  constructor(viewer, send) {
    this.viewer = viewer;
    this.send = send;
    viewer.body.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  get isActive() {
    return this.#timer !== null;
  }

  get #isAllowed() {
    return this.viewer.picture?.tools === "edit";
  }

  /**
   * Brings the place under `from` to `to`, and scales the window by the factor.
   * @param {CanvasPlot} map
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   */
  move({ mapping }, from, to, factor) {
    if (!this.#isAllowed || !mapping || !(factor > 0 && factor < Infinity)) return;
    // Several moves can come before the next painting, so they start from the limits that it will have.
    const present = new Mapping(mapping.box, this.viewer.shared.zoom ?? mapping.limits);
    const [heldX, heldY] = present.place(from);
    const [targetX, targetY] = present.place(to);
    const [left, right] = present.limits.slice(0, 2).map((limit) => heldX + (limit - targetX) * factor);
    const [bottom, top] = present.limits.slice(2).map((limit) => heldY + (limit - targetY) * factor);
    if (!canBeDrawn(left, right) || !canBeDrawn(bottom, top)) return;
    /** @type {Limits} */
    const limits = [left, right, bottom, top];
    this.viewer.shared.zoom = limits;
    this.viewer.redraw();
    this.send({ type: "window", limits }, true);
  }

  finish() {
    this.#timer = null;
    const limits = this.viewer.shared.zoom;
    this.send(limits ? { type: "window", limits } : { type: "nothing" });
  }

  /**
   * @param {number} factor
   * @param {CanvasPlot} map
   * @param {Point} [around]
   */
  by(factor, map = this.viewer.maps[0], around = map?.mapping?.centre) {
    if (!around) return;
    clearTimeout(this.#timer ?? undefined);
    this.#timer = setTimeout(() => this.finish(), CALM_AFTER);
    this.move(map, around, around, factor);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    const map = this.viewer.plotUnder(event);
    if (!this.#isAllowed || map?.plot.kind !== "Map" || !map.mapping?.contains(map.pointOf(event))) return;
    event.preventDefault();
    let speed = 0.002;
    if (event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL) speed = 0.05;
    else if (event.ctrlKey) speed = 0.01; // A pinch on a touchpad.
    this.by(Math.exp(Math.max(-0.4, Math.min(0.4, event.deltaY * speed))), map, map.pointOf(event));
  }
}
