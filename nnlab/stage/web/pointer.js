// Turns mouse and touch on a map into gestures for Python. A live one previews; the last one counts.

/** @import { CanvasPlot, Hit } from "../../render/web/canvas_plot.js" */
/** @import { Mapping } from "../../render/web/mapping.js" */
/** @import { Gesture, Point } from "../../render/web/types.js" */
/** @import { Viewer } from "../../render/web/viewer.js" */
/** @import { Grip } from "./line_grip.js" */
/** @import { Send } from "./stage.js" */
/** @import { Toolbar } from "./toolbar.js" */
/** @import { Zoom } from "./zoom.js" */
import { element } from "../../render/web/dom.js";
import { distance } from "../../render/web/mapping.js";
import { gripAt, movedLine } from "./line_grip.js";

/**
 * @typedef {object} Drag
 * @property {string} kind A tool, or "move", "line" or "pan".
 * @property {CanvasPlot} map
 * @property {Point} start
 * @property {number} reach How near the pointer must be to a point.
 * @property {Hit | undefined} grabbed
 * @property {boolean} mayScroll A finger that has not yet rested belongs to the page.
 * @property {boolean} hasMoved
 * @property {Point[]} places What the brush has painted.
 * @property {Set<number>} rows What has been swept over.
 * @property {Grip} [grip]
 * @property {Point} [lastDab]
 * @property {Gesture} [gesture]
 */

const HOLD = 350; // A finger that moves sooner than this many milliseconds is scrolling the page.
const BRUSH_RADIUS = 18;
const DAB_SPACING = 9;
const RING_REACH = 2;
const SWEEPING_TOOLS = ["brush", "relabel", "erase"];

export class Pointer {
  /** @type {Drag | null} */
  #drag = null;
  /** @type {Map<number, Point>} Where each finger was last. */
  #fingers = new Map();

  /**
   * @param {Viewer} viewer
   * @param {Toolbar} toolbar
   * @param {Zoom} zoom
   * @param {Send} send
   */
  constructor(viewer, toolbar, zoom, send) {
    this.viewer = viewer;
    this.toolbar = toolbar;
    this.zoom = zoom;
    this.send = send;
    this.hand = element("div", null, "nn-hand");
    const { body } = viewer;
    body.addEventListener("pointerdown", (event) => this.#down(event));
    body.addEventListener("pointermove", (event) => this.#move(event));
    body.addEventListener("pointerup", (event) => this.#up(event));
    body.addEventListener("pointercancel", () => this.#cancel());
    for (const kind of ["touchstart", "touchmove", "contextmenu"]) {
      body.addEventListener(kind, (event) => this.#drag && !this.#drag.mayScroll && event.preventDefault(), { passive: false });
    }
  }

  get isActive() {
    return this.#drag !== null;
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const map = this.#drag?.map ?? this.viewer.plotUnder(event);
    if (map?.plot.kind !== "Map" || event.button) return;
    const point = map.pointOf(event);
    if (!map.mapping?.contains(point)) return;
    this.viewer.body.setPointerCapture(event.pointerId);
    this.#fingers.set(event.pointerId, point);
    if (this.#drag) {
      this.#drag = { ...this.#drag, kind: "pan", hasMoved: true, mayScroll: false };
      this.hand.remove();
      return;
    }

    const drag = this.#newDrag(map, point, event.pointerType === "touch");
    this.#drag = drag;
    if (drag.mayScroll) setTimeout(() => this.#drag === drag && this.#takeHold(drag), HOLD);
    else this.#begin(drag);
  }

  /**
   * @param {CanvasPlot} map
   * @param {Point} start
   * @param {boolean} isFinger
   * @returns {Drag}
   */
  #newDrag(map, start, isFinger) {
    const reach = isFinger ? 16 : 8;
    const isOnQuery = map.markersAt(start, reach + 4, (layer) => layer.role === "query").length > 0;
    const grabbed = isOnQuery ? undefined : map.markersAt(start, reach, (layer) => layer.rows).at(0);
    let kind = this.toolbar.edits ? this.toolbar.tool : "query";
    const grip = gripAt(map, start, reach);
    const isOnEnd = grip?.ends.length === 1;
    if (kind === "query" && this.toolbar.edits && !isOnQuery) {
      if (isOnEnd || (grip && !grabbed)) kind = "line";
      else kind = grabbed ? "move" : "pan";
    }
    const followsAtOnce = kind === "brush" || (kind === "query" && isOnQuery) || (kind === "line" && isOnEnd);
    return { kind, map, start, reach, grabbed, grip, mayScroll: isFinger && !followsAtOnce, hasMoved: false, places: [], rows: new Set() };
  }

  /** @param {Drag} drag */
  #takeHold(drag) {
    drag.mayScroll = false;
    this.#showHand(drag, drag.start, 24);
    this.#begin(drag);
  }

  /** @param {Drag} drag */
  #begin(drag) {
    if (SWEEPING_TOOLS.includes(drag.kind)) this.#stroke(drag, drag.start, drag.start);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const drag = this.#drag;
    const before = this.#fingers.get(event.pointerId);
    if (!drag || !before) return;
    const point = drag.map.pointOf(event);
    drag.hasMoved ||= distance(point, drag.start) > (drag.mayScroll ? 9 : 4);
    if (!drag.hasMoved || drag.map.plot.event) return;
    if (drag.mayScroll) return this.#cancel();
    this.#fingers.set(event.pointerId, point);
    if (drag.kind === "pan") this.#pan(drag.map, event.pointerId, before, point);
    else this.#stroke(drag, before, point);
  }

  /**
   * With a second finger, the map follows their middle and their distance.
   * @param {CanvasPlot} map
   * @param {number} finger
   * @param {Point} before
   * @param {Point} point
   */
  #pan(map, finger, before, point) {
    const other = [...this.#fingers].find(([id]) => id !== finger)?.[1];
    if (!other) return this.zoom.move(map, before, point, 1);
    /** @type {(own: Point) => Point} */
    const middle = ([x, y]) => [(x + other[0]) / 2, (y + other[1]) / 2];
    this.zoom.move(map, middle(before), middle(point), distance(before, other) / distance(point, other));
  }

  /**
   * Previews what the tool does along this piece of its path.
   * @param {Drag} drag
   * @param {Point} from
   * @param {Point} to
   */
  #stroke(drag, from, to) {
    const mapping = /** @type {Mapping} */ (drag.map.mapping);
    const point = mapping.clamp(to);
    const [x, y] = mapping.place(point);
    const { label } = this.toolbar;
    this.#showHand(drag, point, drag.kind === "brush" ? BRUSH_RADIUS : 12);

    if (drag.kind === "query") {
      drag.gesture = { type: "query", x, y };
    } else if (drag.kind === "move") {
      drag.gesture = { type: "move", row: drag.grabbed?.row, x, y };
    } else if (drag.kind === "line" && drag.grip) {
      drag.gesture = { type: "line", ends: movedLine(drag.grip, drag.start, point, mapping) };
    } else if (drag.kind === "add") {
      drag.gesture = { type: "add", places: [[x, y]], label };
    } else if (drag.kind === "brush") {
      if (drag.lastDab && distance(point, drag.lastDab) < DAB_SPACING) return;
      drag.lastDab = point;
      drag.places.push(mapping.place(randomNear(point, BRUSH_RADIUS)));
      drag.gesture = { type: "add", places: [...drag.places], label };
    } else {
      sweep(drag, from, to);
      if (!drag.rows.size) return;
      drag.gesture = { type: drag.kind === "erase" ? "delete" : "relabel", rows: [...drag.rows], label };
    }
    if (drag.kind === "query" || drag.kind === "move") {
      const row = drag.kind === "move" ? drag.grabbed?.row : undefined;
      this.viewer.shared.carried = { map: drag.map.plot.name, row, place: [x, y] };
      this.viewer.redraw();
    }
    this.send(drag.gesture, true);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const drag = this.#drag;
    if (!this.#fingers.delete(event.pointerId) || this.#fingers.size || !drag) return;
    if (drag.mayScroll) this.#begin(drag); // It was a tap.
    this.#drag = null;
    this.hand.remove();
    if (drag.kind === "pan" && drag.hasMoved) return this.zoom.finish();
    const gesture = drag.map.plot.event ?? drag.gesture ?? this.#click(drag);
    if (gesture) this.send(gesture);
  }

  /**
   * What a press means that did not move.
   * @param {Drag} drag
   * @returns {Gesture | null}
   */
  #click({ kind, map, start, reach, grabbed }) {
    const [x, y] = /** @type {Mapping} */ (map.mapping).place(start);
    if (SWEEPING_TOOLS.includes(kind)) return null;
    if (kind === "add") return { type: "add", places: [[x, y]], label: this.toolbar.label };
    if (grabbed && !this.toolbar.edits) return { type: "partner", row: grabbed.row };
    // A held-out point counts with its ring, and even if a training point lies on top of it.
    const heldOut = map.markersAt(start, reach + RING_REACH, (layer) => layer.role === "test").at(0);
    if (heldOut) return { type: "pick", row: heldOut.row };
    return { type: "query", x, y };
  }

  /** The browser has taken the pointer, as for scrolling. Whatever was previewed is dropped. */
  #cancel() {
    if (this.#drag?.gesture || this.viewer.shared.zoom) this.send({ type: "nothing" });
    this.#drag = null;
    this.#fingers.clear();
    this.hand.remove();
  }

  /**
   * A ring at the hand, which never waits for Python.
   * @param {Drag} drag
   * @param {Point} point
   * @param {number} radius
   */
  #showHand({ map }, [x, y], radius) {
    const { unit } = this.viewer.shared;
    if (this.hand.parentElement !== map.element) map.element.append(this.hand);
    const size = `${2 * radius * unit}px`;
    Object.assign(this.hand.style, { width: size, height: size, translate: `${(x - radius) * unit}px ${(y - radius) * unit}px` });
  }
}

/**
 * Evenly within the radius.
 * @param {Point} centre
 * @param {number} radius
 * @returns {Point}
 */
function randomNear([x, y], radius) {
  const angle = 2 * Math.PI * Math.random();
  const away = radius * Math.sqrt(Math.random());
  return [x + away * Math.cos(angle), y + away * Math.sin(angle)];
}

/**
 * Collects the rows along a piece of the path. A click takes only the nearest.
 * @param {Drag} drag
 * @param {Point} from
 * @param {Point} to
 */
function sweep(drag, from, to) {
  const nSteps = Math.ceil(distance(from, to) / drag.reach) || 1;
  for (let step = 1; step <= nSteps; step++) {
    const share = step / nSteps;
    /** @type {Point} */
    const point = [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
    const hits = drag.map.markersAt(point, drag.reach + 2, (layer) => layer.rows);
    for (const { row } of drag.hasMoved ? hits : hits.slice(0, 1)) drag.rows.add(/** @type {number} */ (row));
  }
}
